# Every stub, solution and attempt gets the score that it states. With a GPU, they all run there too.
verify = {'env': test_env, 'depends': warplab_all, 'workdir': meson.project_source_root(), 'timeout': 1800}
test('labs', warplab_exe, args: ['lab', 'verify'], suite: 'slow', priority: 1, kwargs: verify + {'timeout': 3600})
test('one lab', warplab_exe, args: ['lab', 'verify', 'transpose'], suite: 'labs', priority: 1, kwargs: verify)
test('example course', warplab_exe,
  args: ['lab', 'verify', '--labs', 'examples/course', '--jobs', '1'],
  suite: 'slow',
  kwargs: verify,
)

foreach script, suite : {
  'check': 'labs', 'authoring': 'labs', 'features': 'slow', 'mistakes': 'slow', 'limits': 'slow', 'unchanged': 'slow',
  'unsampled': 'slow',
}
  test(script, python, args: files(script + '_test.py'), suite: suite, kwargs: verify)
endforeach
