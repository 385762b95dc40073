profiling_lib = static_library('profiling', 'profile.cpp', 'repeats.cpp', 'run_program.cpp',
  dependencies: [diagnosis_dep, project_dep, cuda_headers_dep],
)
profiling_dep = declare_dependency(link_with: profiling_lib, dependencies: [diagnosis_dep, project_dep])

if with_tests
  test('profiling', executable('profiling_test', 'repeats_test.cpp', dependencies: [profiling_dep, gtest_dep]), suite: 'unit')
endif
