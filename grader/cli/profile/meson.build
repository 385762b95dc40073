cli_profile_lib = static_library('cli_profile', 'commands.cpp', 'launch_progress.cpp',
  override_options: seldom_run,
  dependencies: [cli_dep, profiling_dep, report_dep],
)
cli_profile_dep = declare_dependency(link_with: cli_profile_lib, dependencies: [cli_dep, profiling_dep, report_dep])
