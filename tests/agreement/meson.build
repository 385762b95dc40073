agreement_runner = executable('agreement_runner', 'runner.cpp',
  dependencies: [host_dep],
  link_args: portable_link_args,
)

agreement_env = environment({'AGREEMENT_RUNNER': agreement_runner.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'})
foreach name, part : {'agreement': ['Quick', []], 'agreement-held-out': ['HeldOut', 'slow']}
  test(name, python,
    args: [files('agreement_test.py'), '-v', part[0]],
    env: agreement_env,
    depends: [agreement_runner, warplab_all],
    suite: part[1],
    timeout: 1200,
  )
endforeach
