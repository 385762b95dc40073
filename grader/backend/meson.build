backend_lib = static_library('backend', 'backend.cpp', 'worker.cpp',
  dependencies: [cards_dep, toolchain_dep, sandbox_dep, cuda_headers_dep],
)
backend_dep = declare_dependency(link_with: backend_lib, dependencies: [cards_dep, toolchain_dep, sandbox_dep])
