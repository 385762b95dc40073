project_lib = static_library('project',
  'build.cpp', 'command_words.cpp', 'database.cpp', 'nvcc_flags.cpp', 'parts.cpp', 'plan.cpp', 'targets.cpp',
  override_options: seldom_run,
  dependencies: [host_dep, json_dep, cuda_headers_dep],
)
project_dep = declare_dependency(link_with: project_lib, dependencies: host_dep)

if with_tests
  test('project', executable('project_test', 'plan_test.cpp', dependencies: [project_dep, gtest_dep]), suite: 'unit')
endif
