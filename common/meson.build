fmt_dep = dependency('fmt').partial_dependency(compile_args: true, includes: true)
md_dep = dependency('libmd', static: true)
text_deps = []
foreach name : ['icui18n', 'icuuc', 'utf8proc']
  text_deps += cpp.find_library(name, static: true)
endforeach
common_lib = static_library('common',
  'format.cpp',  # First, as it sets fmt up before anything includes that.
  'descriptor.cpp', 'encoding.cpp', 'error.cpp', 'files.cpp', 'hash.cpp', 'janitor.cpp', 'layout.cpp',
  'text.cpp', 'unicode.cpp',
  get_option('wheel') ? 'old_glibc.cpp' : [],
  cpp_args: '-DWARPLAB_VERSION="@0@"'.format(meson.project_version()),
  include_directories: root,
  dependencies: [fmt_dep, md_dep, text_deps, dl_dep],
)
common_dep = declare_dependency(link_with: common_lib, include_directories: root, dependencies: [fmt_dep, threads_dep])

# Only its headers: its pkg-config file asks for the shared library.
toml_lib = static_library('toml', 'toml_table.cpp',
  override_options: seldom_run,
  dependencies: [common_dep, dependency('tomlplusplus').partial_dependency(includes: true)],
)
toml_dep = declare_dependency(link_with: toml_lib, dependencies: common_dep)

if with_tests
  test('common',
    executable('common_test', 'files_test.cpp', 'text_test.cpp', dependencies: [common_dep, gtest_dep]),
    suite: 'unit', timeout: 120,
  )
endif
