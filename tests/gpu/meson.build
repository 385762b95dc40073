real_gpu_test = executable('real_gpu_test', 'worker_test.cpp',
  dependencies: [host_dep, gtest_dep],
  link_args: portable_link_args,
)
test('real-gpu', real_gpu_test, depends: gpu_exe, timeout: 600, is_parallel: false)

pretend_worker = executable('pretend_worker', 'pretend_worker.cpp', dependencies: emulator_dep)
fallback_env = test_env
fallback_env.set('PRETEND_WORKER', pretend_worker.full_path())
on_a_pretend_gpu = end_to_end + {'env': fallback_env, 'depends': [pretend_worker, warplab_all]}
test('gpu-fallbacks', python, args: files('fallback_test.py'), kwargs: on_a_pretend_gpu)
test('profile-on-gpu', python, args: files('profile_test.py'), kwargs: on_a_pretend_gpu)
