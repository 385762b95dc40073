sandbox_lib = static_library('sandbox',
  'confinement.cpp', 'file_view.cpp', 'process.cpp', 'spawn.cpp', 'system_call_filter.cpp',
  override_options: briefly_run,
  dependencies: [common_dep, dependency('libseccomp', static: true)],
)
sandbox_dep = declare_dependency(link_with: sandbox_lib, dependencies: common_dep)

if with_tests
  # Static, like a submission, which rules out the sanitizers.
  test_subject = executable('test_subject', 'test_subject.cpp',
    link_args: '-static', override_options: 'b_sanitize=none', dependencies: threads_dep,
  )
  test('sandbox',
    executable('sandbox_test', 'sandbox_test.cpp', dependencies: [sandbox_dep, gtest_dep]),
    depends: test_subject, suite: 'unit', timeout: 300,
  )
endif
