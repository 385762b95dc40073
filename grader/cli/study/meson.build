cli_study_lib = static_library('cli_study', 'commands.cpp', dependencies: cli_dep)
cli_study_dep = declare_dependency(link_with: cli_study_lib, dependencies: cli_dep)
