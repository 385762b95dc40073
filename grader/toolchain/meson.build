toolchain_lib = static_library('toolchain',
  'advice.cpp', 'cache.cpp', 'compile.cpp', 'device_link.cpp', 'host_code.cpp', 'host_lines.cpp', 'includes.cpp',
  'link.cpp', 'nvcc_output.cpp', 'source.cpp', 'tool.cpp', 'toolkit.cpp', 'workspace.cpp',
  override_options: briefly_run,
  dependencies: sandbox_dep,
)
toolchain_dep = declare_dependency(link_with: toolchain_lib, dependencies: sandbox_dep)

install_subdir('include', install_dir: data_dir / 'grader/toolchain')

if with_tests
  test('toolchain',
    executable('toolchain_test', 'compile_test.cpp', 'explain_test.cpp', dependencies: [toolchain_dep, gtest_dep]),
    suite: 'unit', timeout: 600,
  )
endif
