device_lib = static_library('device',
  'channel.cpp', 'counter_table.cpp', 'describe.cpp', 'listings.cpp', 'remote.cpp', 'serve.cpp', 'transfer_buffer.cpp',
  dependencies: [names_dep, ptx_dep],
)
device_dep = declare_dependency(link_with: device_lib, dependencies: [names_dep, ptx_dep])

if with_tests
  test('device', executable('device_test', 'counter_table_test.cpp', 'remote_test.cpp', dependencies: [device_dep, gtest_dep]),
    suite: 'unit', timeout: 120)
endif

if with_fuzzers
  test('fuzz-worker-messages', executable('codec_fuzz', 'codec_fuzz.cpp', dependencies: [device_dep, fuzzer_dep]),
    args: fuzz_args,
    suite: 'fuzz',
    timeout: 300,
  )
endif
