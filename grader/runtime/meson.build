runtime_lib = static_library('runtime',
  'arena.cpp', 'attributes.cpp', 'blas/blas.cpp', 'blas/elements.cpp', 'blas/operand.cpp', 'captures.cpp',
  'event_clock.cpp', 'launch_rules.cpp', 'launcher.cpp', 'ledger.cpp', 'memory.cpp',
  'refusals.cpp', 'server.cpp', 'streams/missing_waits.cpp', 'streams/stream_order.cpp', 'streams/stream_races.cpp',
  'streams/stream_watch.cpp', 'textures/rules.cpp', 'textures/textures.cpp', 'transfers.cpp',
  dependencies: [record_dep, toolchain_dep, cuda_headers_dep, cpp.find_library('blis', static: true)],
)
runtime_dep = declare_dependency(link_with: runtime_lib, dependencies: [record_dep, toolchain_dep])

if with_tests
  test('runtime',
    executable('runtime_test', 'server_test.cpp', dependencies: [runtime_dep, backend_dep, cuda_headers_dep, gtest_dep]),
    suite: 'unit', timeout: 120,
  )
endif
if with_fuzzers
  test('server_fuzz', executable('server_fuzz', 'server_fuzz.cpp', dependencies: [runtime_dep, cuda_headers_dep, fuzzer_dep]),
    args: fuzz_args + ['-use_value_profile=1', '-len_control=0', '-max_len=512'], suite: 'fuzz', timeout: 300,
  )
endif
