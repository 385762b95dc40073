# The emulator builds these again for AVX2.
analysis_sources = files(
  'fill.cpp', 'ordering.cpp', 'races.cpp', 'rules.cpp', 'shadow.cpp', 'shape.cpp', 'tally.cpp', 'zero_pages.cpp',
)
hot_options = get_option('b_sanitize') == 'none' ? ['optimization=3'] : []
analysis_lib = static_library('analysis', analysis_sources, dependencies: common_dep, override_options: hot_options)
analysis_dep = declare_dependency(link_with: analysis_lib, dependencies: common_dep)
