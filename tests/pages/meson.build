test('pages', python,
  args: files('test_pages.py'),
  env: test_env,
  depends: warplab_all,
  suite: 'slow',
  timeout: 900,
)

test('source-view', python,
  args: files('test_source_view.py'),
  env: test_env,
  depends: warplab_all,
  suite: 'slow',
  timeout: 900,
)

test('attempts', python, args: files('test_attempts.py'), env: test_env, depends: warplab_all, timeout: 600)

test('patterns', python, args: files('test_patterns.py'), env: test_env, depends: warplab_all, timeout: 600)

test('profile-on-gpu', python,
  args: files('test_profile_on_gpu.py'),
  env: fallback_env,
  depends: [pretend_worker, warplab_all],
  timeout: 600,
)
