test('pages', python,
  args: files('test_pages.py'),
  env: test_env,
  depends: warplab_all,
  suite: 'slow',
  timeout: 900,
)

test('patterns', python, args: files('test_patterns.py'), env: test_env, depends: warplab_all, timeout: 600)
