stb_dep = cpp.find_library('stb', static: true)
course_lib = static_library('course',
  'bytes.cpp', 'case.cpp', 'case_library.cpp', 'catalog.cpp', 'checker.cpp', 'common_checks.cpp', 'data_file.cpp',
  'demands.cpp', 'expectation.cpp', 'expression.cpp', 'lab.cpp', 'manifest.cpp', 'noise.cpp', 'one_case.cpp',
  'quantity.cpp', 'scaffold.cpp',
  dependencies: [host_dep, toolchain_dep, dl_dep, stb_dep],
)
course_dep = declare_dependency(link_with: course_lib, dependencies: [host_dep, toolchain_dep, dl_dep, stb_dep])

if with_tests
  test('course', executable('course_test', 'course_test.cpp', dependencies: [course_dep, gtest_dep]),
    suite: 'unit', timeout: 300,
  )
endif
