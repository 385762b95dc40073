# The emulator builds these again for AVX2.
analysis_sources = files(
  'fill.cpp', 'ordering.cpp', 'races.cpp', 'rules.cpp', 'shadow.cpp', 'shape.cpp', 'tally.cpp', 'zero_pages.cpp',
)
