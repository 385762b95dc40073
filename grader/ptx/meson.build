subdir('rewrites')
ptx_sources = rewrites_sources + files(
  'body_parser.cpp', 'declarations.cpp', 'flow_graph.cpp', 'lexer.cpp', 'literals.cpp', 'loop_nest.cpp',
  'matrix_form.cpp', 'module.cpp', 'parser.cpp', 'texel_lines.cpp', 'type.cpp',
  'stretches/homes.cpp', 'stretches/machine_graph.cpp', 'stretches/stretches.cpp',
)
ptx_lib = static_library('ptx', ptx_sources, dependencies: sass_dep)
ptx_dep = declare_dependency(link_with: ptx_lib, dependencies: sass_dep)

if with_tests
  test('ptx', executable('ptx_test', 'parser_test.cpp', rewrites_test_sources, dependencies: [ptx_dep, gtest_dep]),
    suite: 'unit')
endif
