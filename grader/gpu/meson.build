# Only headers: the driver and CUPTI are loaded at run time. NVIDIA's installers keep CUPTI's apart from the rest.
cupti_headers_dep = cuda_headers_dep
with_cupti = cpp.has_header('cupti_range_profiler.h', dependencies: cuda_headers_dep)
gpu_nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: false)
if not with_cupti and gpu_nvcc.found()
  cupti_extras = import('fs').parent(gpu_nvcc.full_path()) / '..' / 'extras' / 'CUPTI' / 'include'
  with_cupti = import('fs').exists(cupti_extras / 'cupti_range_profiler.h')
  cupti_headers_dep = declare_dependency(compile_args: ['-isystem', cupti_extras], dependencies: cuda_headers_dep)
endif

gpu_lib = static_library('gpu',
  'captured_stream.cpp', 'driver.cpp', 'gpu.cpp', 'gpu_lock.cpp', 'gpu_memory.cpp', 'known_answer.cpp', 'library.cpp',
  'metrics.cpp', 'start.cpp', 'timing.cpp',
  with_cupti ? ['cupti.cpp', 'range_profiler.cpp'] : 'profiler_without_cupti.cpp',
  dependencies: [device_dep, cupti_headers_dep],
)
gpu_dep = declare_dependency(link_with: gpu_lib, dependencies: [device_dep, dl_dep])

gpu_exe = executable('warplab-gpu', 'main.cpp',
  dependencies: gpu_dep,
  link_args: portable_link_args,
  install: true,
  install_dir: helper_dir,
)

if with_tests and with_cupti
  subdir('fakes')
  gpu_test = executable('gpu_test', 'metrics_test.cpp', 'start_test.cpp',
    cpp_args: ['-DFAKE_DRIVER="@0@"'.format(fake_driver.full_path()), '-DFAKE_CUPTI="@0@"'.format(fake_cupti.full_path())],
    dependencies: [gpu_dep, cupti_headers_dep, gtest_dep],
  )
  test('gpu', gpu_test, depends: [fake_driver, fake_cupti], timeout: 300)
endif
