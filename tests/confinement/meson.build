foreach name, suite : {'canary': 'slow', 'leftovers': 'confinement', 'untidy': 'confinement'}
  test(name, python,
    args: files(name + '_test.py'),
    env: test_env,
    depends: warplab_all,
    suite: suite,
    timeout: 900,
  )
endforeach
