test('textures', python, args: [files('textures_test.py'), 'Programs'], env: test_env, depends: warplab_all,
  timeout: 900)
test('textures in a lab', python, args: [files('textures_test.py'), 'InALab'], env: test_env, depends: warplab_all,
  suite: 'slow', timeout: 1800)
