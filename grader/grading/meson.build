grading_lib = static_library('grading',
  'build.cpp', 'case_queue.cpp', 'elements.cpp', 'evidence.cpp', 'grade.cpp', 'headline.cpp', 'measure.cpp',
  'mismatch.cpp', 'ptx_hash.cpp', 'result.cpp', 'run_case.cpp', 'trial.cpp', 'verdict.cpp', 'verify.cpp',
  dependencies: course_dep,
)
grading_dep = declare_dependency(link_with: grading_lib, dependencies: course_dep)

if with_tests
  test('grading',
    executable('grading_test', 'mismatch_test.cpp', 'verdict_test.cpp', dependencies: [grading_dep, gtest_dep]),
    suite: 'unit', timeout: 300,
  )
endif
