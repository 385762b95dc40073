profiling_lib = static_library('profiling', 'profile.cpp', 'run_program.cpp',
  dependencies: [diagnosis_dep, project_dep, cuda_headers_dep],
)
profiling_dep = declare_dependency(link_with: profiling_lib, dependencies: [diagnosis_dep, project_dep])
