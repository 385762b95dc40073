# Only its headers: its pkg-config file asks for the shared library.
toml_dep = dependency('tomlplusplus').partial_dependency(includes: true)
toml_lib = static_library('toml', 'toml_table.cpp',
  override_options: 'optimization=0',
  dependencies: [common_dep, toml_dep],
)

course_lib = static_library('course',
  'bytes.cpp', 'case.cpp', 'catalog.cpp', 'common_checks.cpp', 'expectation.cpp', 'lab.cpp', 'manifest.cpp',
  'quantity.cpp', 'scaffold.cpp',
  link_with: toml_lib,
  dependencies: [runtime_dep, toolchain_dep, dl_dep],
)
course_dep = declare_dependency(link_with: [course_lib, toml_lib], dependencies: [runtime_dep, toolchain_dep, dl_dep])

if with_tests
  test('course', executable('course_test', 'course_test.cpp', dependencies: [course_dep, gtest_dep]),
    suite: 'unit', timeout: 300,
  )
endif
