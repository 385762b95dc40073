course_lib = static_library('course',
  'bytes.cpp', 'case.cpp', 'catalog.cpp', 'common_checks.cpp', 'expectation.cpp', 'lab.cpp', 'manifest.cpp',
  'quantity.cpp', 'scaffold.cpp',
  dependencies: [host_dep, toolchain_dep, dl_dep],
)
course_dep = declare_dependency(link_with: course_lib, dependencies: [host_dep, toolchain_dep, dl_dep])

if with_tests
  test('course', executable('course_test', 'course_test.cpp', dependencies: [course_dep, gtest_dep]),
    suite: 'unit', timeout: 300,
  )
endif
