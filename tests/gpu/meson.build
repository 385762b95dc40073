real_gpu_test = executable('real_gpu_test', 'worker_test.cpp',
  dependencies: [runtime_dep, gtest_dep],
  link_args: portable_link_args,
)
test('real-gpu', real_gpu_test, depends: gpu_exe, timeout: 600, is_parallel: false)
