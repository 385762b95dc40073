device_lib = static_library('device', 'channel.cpp', 'describe.cpp', 'remote.cpp', 'serve.cpp', dependencies: ptx_dep)
device_dep = declare_dependency(link_with: device_lib, dependencies: ptx_dep)

if with_tests
  test('device', executable('device_test', 'remote_test.cpp', dependencies: [device_dep, gtest_dep]), timeout: 120)
endif
