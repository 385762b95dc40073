rewrites_sources = files(
  'addresses.cpp', 'aggregate_atomics.cpp', 'code.cpp', 'counted_loop.cpp', 'fuse_multiplies.cpp', 'join_conditions.cpp',
  'merge_shared.cpp', 'reuse_loads.cpp', 'rewrites.cpp', 'shared_layout.cpp', 'trim_loads.cpp', 'uniformity.cpp',
  'unroll.cpp',
)
rewrites_test_sources = files('rewrites_test.cpp')
