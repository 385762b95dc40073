# An estimate must be the same on every machine, so the processor may fuse no arithmetic.
timing_lib = static_library('timing',
  'dram.cpp', 'dram_demand.cpp', 'estimate.cpp', 'evidence.cpp', 'line_sample.cpp', 'memory_system.cpp', 'relays.cpp',
  'replay.cpp', 'units.cpp', 'warp_script.cpp', 'work_queue.cpp',
  dependencies: common_dep, cpp_args: '-ffp-contract=off',
  override_options: get_option('b_sanitize') == 'none' ? ['optimization=2'] : [],
)

if with_tests
  test('timing', executable('timing_test', 'line_sample_test.cpp', 'relays_test.cpp', 'replay_test.cpp',
    link_with: timing_lib, dependencies: [common_dep, gtest_dep]), suite: 'unit')
endif
