cards_lib = static_library('cards', 'card.cpp', 'card_file.cpp', 'occupancy.cpp', 'speeds.cpp',
  override_options: briefly_run,
  dependencies: [device_dep, toml_dep, cuda_headers_dep],
)
cards_dep = declare_dependency(link_with: cards_lib, dependencies: [device_dep, toml_dep])

if with_tests
  test('cards', executable('cards_test', 'cards_test.cpp', dependencies: [cards_dep, gtest_dep]), suite: 'unit')
endif
