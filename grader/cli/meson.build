# What every group of commands builds on.
cli_lib = static_library('cli', 'command.cpp', 'options.cpp', dependencies: common_dep)
cli_dep = declare_dependency(link_with: cli_lib, dependencies: common_dep)

subdir('profile')
subdir('bench')
subdir('study')
subdir('classroom')

# CLI11 is slow to compile and runs for microseconds.
parser_lib = static_library('parser', 'parser.cpp',
  cpp_args: '-DWARPLAB_VERSION="@0@"'.format(meson.project_version()),
  override_options: 'optimization=0',
  dependencies: [cli_dep, dependency('CLI11')],
)

warplab_exe = executable('warplab', 'main.cpp',
  link_with: parser_lib,
  link_args: portable_link_args,
  dependencies: [cli_profile_dep, cli_bench_dep, cli_study_dep, cli_classroom_dep],
  install: true,
)

# Everything that the program needs at run time, for end-to-end tests to depend on.
warplab_all = [warplab_exe]
foreach helper : ['emulator_exe', 'emulator_avx2_exe', 'gpu_exe', 'standin_lib']
  if is_variable(helper)
    warplab_all += get_variable(helper)
  endif
endforeach
