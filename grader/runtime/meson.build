runtime_lib = static_library('runtime',
  'backend.cpp', 'card.cpp', 'launch_log.cpp', 'launch_record.cpp', 'program.cpp', 'refusals.cpp', 'worker.cpp',
  dependencies: [device_dep, toolchain_dep, sandbox_dep, cuda_headers_dep],
)
runtime_dep = declare_dependency(link_with: runtime_lib, dependencies: [device_dep, toolchain_dep, sandbox_dep])
