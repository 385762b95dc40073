test('small-estimates', python, args: files('small_test.py'), env: test_env, depends: warplab_all, timeout: 600)
test('accuracy', python, args: files('accuracy_test.py'), env: test_env, depends: warplab_all, timeout: 1800,
  suite: 'slow')
