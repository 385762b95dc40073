# What every group of commands builds on.
cli_lib = static_library('cli', 'check.cpp', 'command.cpp', 'cores.cpp', 'destinations.cpp', 'options.cpp', 'pages.cpp',
  override_options: seldom_run,
  dependencies: [grading_dep, listing_dep, report_dep],
)
cli_dep = declare_dependency(link_with: cli_lib, dependencies: [grading_dep, listing_dep, report_dep])

subdir('profile')
subdir('bench')
subdir('study')
subdir('classroom')

# CLI11 is slow to compile and runs for microseconds.
parser_lib = static_library('parser', 'parser.cpp',
  override_options: seldom_run,
  dependencies: [cli_dep, dependency('CLI11')],
)

warplab_exe = executable('warplab',
  'calibrate_command.cpp', 'check_command.cpp', 'lab_command.cpp', 'main.cpp', 'verify_command.cpp', 'verify_runs.cpp',
  override_options: seldom_run,
  link_with: parser_lib,
  link_args: portable_link_args,
  dependencies: [calibration_dep, cli_profile_dep, cli_bench_dep, cli_study_dep, cli_classroom_dep],
  install: true,
  install_dir: program_dir,
)

# Everything that the program needs at run time, for end-to-end tests to depend on.
warplab_all = [warplab_exe]
foreach helper : ['emulator_exe', 'emulator_avx2_exe', 'gpu_exe', 'standin_lib']
  if is_variable(helper)
    warplab_all += get_variable(helper)
  endif
endforeach
