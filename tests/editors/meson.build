test('gcc-format', python, args: files('gcc_format_test.py'), env: test_env, depends: warplab_all, timeout: 600)
test('editor-files', python, args: files('editor_files_test.py'), env: test_env, depends: warplab_all, timeout: 600)
test('clangd', python, args: files('clangd_test.py'), env: test_env, depends: warplab_all, suite: 'slow', timeout: 900)
test('notebook', python,
  args: files('notebook_test.py'),
  env: test_env,
  depends: warplab_all,
  suite: 'slow',
  timeout: 900,
)
