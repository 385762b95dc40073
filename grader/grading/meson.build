grading_lib = static_library('grading',
  'bench.cpp', 'build.cpp', 'case_queue.cpp', 'code_rules.cpp', 'elements.cpp', 'evidence.cpp', 'explain.cpp',
  'grade.cpp', 'headline.cpp', 'judge.cpp', 'kept_results.cpp', 'measure.cpp', 'mismatch.cpp', 'other_orders.cpp', 'pictures.cpp',
  'placed_case.cpp', 'ptx_hash.cpp', 'questions.cpp', 'result.cpp', 'result_bytes.cpp', 'run_case.cpp', 'speed.cpp', 'trial.cpp',
  'verify.cpp', 'doubts.cpp', 'common_factor.cpp', 'wrong_map.cpp',
  'debug.cpp', 'element_name.cpp', 'replay.cpp', 'traced_element.cpp', 'values.cpp',
  dependencies: [course_dep, diagnosis_dep, ptx_dep, trace_dep],
)
grading_dep = declare_dependency(link_with: grading_lib, dependencies: [course_dep, diagnosis_dep, ptx_dep, trace_dep])

if with_tests
  test('grading',
    executable('grading_test', 'mismatch_test.cpp', 'judge_test.cpp', 'lab_features_test.cpp',
      dependencies: [grading_dep, gtest_dep]),
    suite: 'unit', timeout: 300,
  )
endif
