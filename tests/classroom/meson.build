foreach name : ['grade', 'export']
  test(name, python, args: files(name + '_test.py'), env: test_env, depends: warplab_all, timeout: 900)
endforeach
test('slurm', python, args: files('slurm_test.py'), env: test_env, depends: warplab_all, timeout: 900, suite: 'slow')
