runtime_lib = static_library('runtime',
  'card.cpp', 'launch_log.cpp', 'launch_record.cpp',
  dependencies: [device_dep, cuda_headers_dep],
)
runtime_dep = declare_dependency(link_with: runtime_lib, dependencies: device_dep)
