test('probes', python, args: files('probes_test.py'), env: test_env, depends: warplab_all, timeout: 900)
