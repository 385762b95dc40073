rewrites_sources = files(
  'accesses.cpp', 'code.cpp', 'combine_atomics.cpp', 'count_accesses.cpp', 'counted_loop.cpp', 'edits.cpp',
  'expand_wmma.cpp', 'fragment.cpp', 'fuse_multiplies.cpp', 'join_conditions.cpp', 'machine_code.cpp', 'placement.cpp',
  'rejoin_lanes.cpp', 'rewrites.cpp', 'shared_layout.cpp', 'structure.cpp', 'uniformity.cpp', 'unroll.cpp', 'unrolling.cpp',
  'wmma_accesses.cpp', 'wmma_products.cpp',
)
rewrites_test_sources = files('rewrites_test.cpp')
