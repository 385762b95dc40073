foreach name : ['grade', 'export', 'platforms']
  test(name, python, args: files(name + '_test.py'), env: test_env, depends: warplab_all, timeout: 900)
endforeach
foreach name : ['slurm', 'term']
  test(name, python, args: files(name + '_test.py'), env: test_env, depends: warplab_all, timeout: 900, suite: 'slow')
endforeach
