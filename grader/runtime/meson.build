runtime_lib = static_library('runtime',
  'arena.cpp', 'attributes.cpp', 'backend.cpp', 'card.cpp', 'host_failure.cpp', 'host_process.cpp', 'launch_log.cpp',
  'launch_record.cpp', 'launch_rules.cpp', 'launcher.cpp', 'ledger.cpp', 'memory.cpp', 'profile.cpp', 'program.cpp',
  'refusals.cpp', 'server.cpp', 'session.cpp', 'transfers.cpp', 'worker.cpp',
  dependencies: [device_dep, toolchain_dep, sandbox_dep, cuda_headers_dep],
)
runtime_dep = declare_dependency(link_with: runtime_lib, dependencies: [device_dep, toolchain_dep, sandbox_dep])
