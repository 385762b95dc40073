host_lib = static_library('host', 'host_failure.cpp', 'host_process.cpp', 'program.cpp', 'session.cpp',
  dependencies: [runtime_dep, backend_dep, cuda_headers_dep],
)
host_dep = declare_dependency(link_with: host_lib, dependencies: [runtime_dep, backend_dep])

if with_tests
  test('host',
    executable('host_test', 'session_test.cpp', 'stream_races_test.cpp', dependencies: [host_dep, cuda_headers_dep, gtest_dep]),
    depends: [standin_lib, emulator_exe],
    suite: 'unit', timeout: 600,
  )
endif
