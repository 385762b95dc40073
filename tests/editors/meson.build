test('gcc-format', python, args: files('gcc_format_test.py'), env: test_env, depends: warplab_all, timeout: 600)
