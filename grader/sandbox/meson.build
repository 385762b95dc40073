sandbox_lib = static_library('sandbox',
  'confinement.cpp', 'file_view.cpp', 'process.cpp', 'spawn.cpp', 'system_call_filter.cpp',
  dependencies: [common_dep, dependency('libseccomp', static: true)],
)
sandbox_dep = declare_dependency(link_with: sandbox_lib, dependencies: common_dep)
