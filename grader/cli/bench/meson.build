cli_bench_lib = static_library('cli_bench', 'bench.cpp', 'commands.cpp', 'compare.cpp', override_options: seldom_run, dependencies: cli_dep)
cli_bench_dep = declare_dependency(link_with: cli_bench_lib, dependencies: cli_dep)
