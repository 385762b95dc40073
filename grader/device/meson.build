device_lib = static_library('device', 'channel.cpp', 'remote.cpp', 'serve.cpp', dependencies: common_dep)
device_dep = declare_dependency(link_with: device_lib, dependencies: common_dep)

if with_tests
  test('device', executable('device_test', 'remote_test.cpp', dependencies: [device_dep, gtest_dep]), timeout: 120)
endif
