names_lib = static_library('names', 'array.cpp', 'declarations.cpp', 'kernels.cpp', 'tokens.cpp', 'types.cpp',
  override_options: briefly_run,
  dependencies: common_dep,
)
names_dep = declare_dependency(link_with: names_lib, dependencies: common_dep)

if with_tests
  test('names', executable('names_test', 'kernels_test.cpp', 'names_test.cpp', override_options: 'optimization=0',
    dependencies: [names_dep, gtest_dep]), suite: 'unit')
endif
