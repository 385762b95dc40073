cli_classroom_lib = static_library('cli_classroom', 'commands.cpp', dependencies: cli_dep)
cli_classroom_dep = declare_dependency(link_with: cli_classroom_lib, dependencies: cli_dep)
