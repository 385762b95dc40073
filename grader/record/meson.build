record_lib = static_library('record', 'launch_log.cpp', 'launch_record.cpp', 'run.cpp', 'totals.cpp',
  dependencies: [cards_dep],
)
record_dep = declare_dependency(link_with: record_lib, dependencies: [cards_dep])

if with_tests
  test('record', executable('record_test', 'record_test.cpp', dependencies: [record_dep, gtest_dep]), suite: 'unit')
endif
