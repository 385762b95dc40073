sass_lib = static_library('sass', 'decode_issue.cpp', 'elf_file.cpp', 'instruction.cpp', 'line_table.cpp', 'listing.cpp',
  dependencies: common_dep)
sass_dep = declare_dependency(link_with: sass_lib, dependencies: common_dep)

if with_tests
  # One of each generation that this nvcc knows.
  known_architectures = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
  sample_architectures = []
  sample_cubins = []
  foreach number : ['75', '80', '89', '90', '100', '120']
    if 'sm_' + number in known_architectures
      sample_architectures += number
      sample_cubins += custom_target(input: 'sample.ptx', output: f'sample_@number@.cubin',
        command: [nvcc, '-cubin', f'-arch=sm_@number@', '-lineinfo', '@INPUT@', '-o', '@OUTPUT@'])
    endif
  endforeach
  sass_test = executable('sass_test', 'issue_test.cpp', 'listing_test.cpp', dependencies: [sass_dep, gtest_dep],
    cpp_args: [
      '-DCUBINS="@0@"'.format(meson.current_build_dir()),
      '-DSAMPLE_PTX="@0@"'.format(meson.current_source_dir() / 'sample.ptx'),
      '-DARCHITECTURES=' + ','.join(sample_architectures),
    ])
  test('sass', sass_test, depends: sample_cubins, suite: 'unit')
endif
