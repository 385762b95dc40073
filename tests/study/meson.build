study_env = {'WARPLAB': warplab_exe.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'}
study_python = find_program('python3')

test('study-loop', study_python, args: files('loop_test.py'), env: study_env, depends: warplab_all, timeout: 600)
test('handouts', study_python,
  args: [files('handouts_test.py'), 'Text', 'Budgets', 'Puzzles', 'Primer'],
  env: study_env, depends: warplab_all, timeout: 600,
)
test('handout-steps', study_python,
  args: [files('handouts_test.py'), 'Steps'],
  env: study_env, depends: warplab_all, timeout: 900, suite: 'slow',
)
