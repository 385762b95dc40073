# Only CUDA's headers: the driver and CUPTI are loaded at run time.
gpu_lib = static_library('gpu',
  'captured_stream.cpp', 'cupti.cpp', 'driver.cpp', 'gpu.cpp', 'gpu_lock.cpp', 'gpu_memory.cpp', 'gpu_textures.cpp',
  'known_answer.cpp', 'library.cpp', 'metrics.cpp', 'profiler.cpp', 'start.cpp', 'timing.cpp',
  override_options: briefly_run,
  dependencies: [device_dep, cuda_headers_dep],
)
gpu_dep = declare_dependency(link_with: gpu_lib, dependencies: [device_dep, dl_dep])

gpu_exe = executable('warplab-gpu', 'main.cpp',
  dependencies: gpu_dep,
  link_args: portable_link_args,
  install: true,
  install_dir: helper_dir,
)

if with_tests
  subdir('fakes')
  gpu_test = executable('gpu_test', 'metrics_test.cpp', 'start_test.cpp',
    cpp_args: ['-DFAKE_DRIVER="@0@"'.format(fake_driver.full_path()), '-DFAKE_CUPTI="@0@"'.format(fake_cupti.full_path())],
    dependencies: [gpu_dep, cuda_headers_dep, gtest_dep],
  )
  test('gpu', gpu_test, depends: [fake_driver, fake_cupti], suite: 'unit', timeout: 300)
endif
