foreach name, suite : {'canary': 'slow', 'leftovers': 'confinement', 'untidy': 'confinement'}
  test(name, python,
    args: files(name + '_test.py'),
    env: test_env,
    depends: warplab_all,
    suite: suite,
    timeout: 900,
  )
endforeach

foreach name, part : {'machine-limits': [['Limits'], 'confinement'], 'machine-faults': [['Cache', 'Killed'], 'slow']}
  test(name, python,
    args: [files('machine_faults_test.py'), part[0]],
    env: test_env,
    depends: warplab_all,
    suite: part[1],
    timeout: 900,
  )
endforeach
