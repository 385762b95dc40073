study_python = find_program('python3')

test('study-loop', study_python, args: files('loop_test.py'), env: test_env, depends: warplab_all, timeout: 600)
test('whole-course', study_python, args: files('course_test.py'), env: test_env, depends: warplab_all, timeout: 600)
test('handouts', study_python,
  args: [files('handouts_test.py'), 'Text', 'Budgets', 'Puzzles', 'Primer'],
  env: test_env, depends: warplab_all, timeout: 600,
)
test('handout-steps', study_python,
  args: [files('handouts_test.py'), 'Steps'],
  env: test_env, depends: warplab_all, timeout: 1800, suite: 'slow',
)
test('one-case', study_python, args: files('one_case_test.py'), env: test_env, depends: warplab_all, timeout: 600)
test('debug', study_python, args: files('debug_test.py'), env: test_env, depends: warplab_all, timeout: 600)
