google_benchmark_dep = dependency('benchmark', required: false)
if google_benchmark_dep.found()
  workload_kernels = custom_target(input: 'kernels.cu', output: 'kernels.ptx', build_by_default: false,
    command: [nvcc, nvcc_args, '-ptx', '-arch=sm_90', '-lineinfo', '@INPUT@', '-o', '@OUTPUT@'])
  workload_cubin = custom_target(input: workload_kernels, output: 'kernels.cubin', build_by_default: false,
    command: [nvcc, '-cubin', '-arch=sm_90', '-lineinfo', '@INPUT@', '-o', '@OUTPUT@'])
  fastest = instruction_sets.has_key('avx2') ? 'avx2' : 'portable'
  opencl_dep = dependency('OpenCL', required: false)
  with_pocl = opencl_dep.found() and cpp.has_header('CL/opencl.hpp')
  pocl_args = with_pocl ? ['-DOPENCL_KERNELS="@0@"'.format(meson.current_source_dir() / 'kernels.cl')] : []
  workloads = executable('workloads', 'workloads.cpp', with_pocl ? ['pocl.cpp'] : [], build_by_default: false,
    dependencies: [emulator_deps[fastest], google_benchmark_dep, opencl_dep], override_options: lane_options,
    cpp_args: instruction_sets[fastest] + pocl_args + ['-DKERNELS="@0@"'.format(meson.current_build_dir() / 'kernels')])
  run_target('benchmark-emulator', command: [python, files('ratios.py'), workloads], depends: workload_cubin)
endif
