listing_lib = static_library('listing', 'disassembly.cpp', 'listing.cpp',
  override_options: seldom_run,
  dependencies: [ptx_dep, toolchain_dep],
)
listing_dep = declare_dependency(link_with: listing_lib, dependencies: [ptx_dep, toolchain_dep])
