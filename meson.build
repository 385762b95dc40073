project('warplab', 'cpp',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['cpp_std=c++20', 'warning_level=2', 'debug=false', 'optimization=1', 'b_staticpic=false'],
)

cpp = meson.get_compiler('cpp')
root = include_directories('.')
# Designated initialisers that leave members at their defaults are our idiom.
add_project_arguments('-Wno-missing-field-initializers', language: 'cpp')

# Libraries are static or header-only, so that a build can be copied to a GPU node that lacks them.
portable_link_args = get_option('b_sanitize') == 'none' ? ['-static-libstdc++', '-static-libgcc'] : []
threads_dep = dependency('threads')
dl_dep = cpp.find_library('dl', required: false)
json_dep = dependency('nlohmann_json').partial_dependency(compile_args: true, includes: true)
cuda_headers_dep = dependency('cuda').partial_dependency(compile_args: true, includes: true).as_system()

# Where things are installed; common/layout.hpp finds them there. Data keeps the path that it has in the checkout.
program_dir = 'bin'
helper_dir = 'libexec/warplab'
data_dir = 'share/warplab'
configure_file(
  input: 'common/checkout-path.in',
  output: 'checkout-path',
  configuration: {'CHECKOUT': meson.project_source_root()},
)

python = find_program('python3')
with_tests = get_option('tests')
gtest_dep = with_tests ? [dependency('gtest', main: true), dependency('gmock')] : []

subdir('common')
subdir('grader')
if with_tests
  subdir('tests')
endif
