agreement_runner = executable('agreement_runner', 'runner.cpp',
  dependencies: [runtime_dep],
  link_args: portable_link_args,
)
