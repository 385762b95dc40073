profiling_lib = static_library('profiling', 'profile.cpp', 'run_program.cpp',
  dependencies: [host_dep, cuda_headers_dep],
)
profiling_dep = declare_dependency(link_with: profiling_lib, dependencies: [host_dep])
