fmt_dep = dependency('fmt').partial_dependency(compile_args: true, includes: true)
common_lib = static_library('common', 'format.cpp', include_directories: root, dependencies: fmt_dep)
common_dep = declare_dependency(link_with: common_lib, include_directories: root, dependencies: [fmt_dep, threads_dep])
