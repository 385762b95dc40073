test('release1', python, args: files('release1_test.py'), env: test_env, depends: warplab_all, timeout: 600)
