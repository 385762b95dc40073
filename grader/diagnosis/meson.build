diagnosis_lib = static_library('diagnosis',
  'access_patterns.cpp', 'diagnosis.cpp', 'instructions.cpp', 'request.cpp', 'review.cpp', 'time_cost.cpp',
  'traffic.cpp', 'waste.cpp', 'waves.cpp',
  override_options: briefly_run,
  dependencies: record_dep,
)
diagnosis_dep = declare_dependency(link_with: diagnosis_lib, dependencies: record_dep)

if with_tests
  test('diagnosis', executable('diagnosis_test', 'diagnosis_test.cpp', dependencies: [diagnosis_dep, gtest_dep]),
    suite: 'unit')
endif
