project('warplab', 'cpp',
  version: '1.2.0',
  license: 'MIT',
  meson_version: '>=0.63',
  default_options: [
    'cpp_std=c++20', 'warning_level=2', 'debug=false', 'optimization=1', 'b_staticpic=false',
    # Each library is compiled as one file, since most of a file's time goes on the standard headers.
    'unity=on', 'unity_size=100',
  ],
)

cpp = meson.get_compiler('cpp')
root = include_directories('.')
# Designated initialisers that leave members at their defaults are our idiom.
add_project_arguments('-Wno-missing-field-initializers', language: 'cpp')
if meson.version().version_compare('>=1.4') and get_option('b_sanitize') == 'none'
  # Newer Meson turns on libstdc++'s bounds checks, which keep the emulator's loops from being vectorised.
  add_project_arguments('-U_GLIBCXX_ASSERTIONS', language: 'cpp')
endif

# For code that runs for milliseconds, and so is worth less time in the compiler.
seldom_run = ['optimization=0']
briefly_run = get_option('b_sanitize') == 'none' ? ['optimization=g'] : []

# Libraries are static or header-only, so that a build can be copied to a GPU node that lacks them.
portable_link_args = get_option('b_sanitize') == 'none' ? ['-static-libstdc++', '-static-libgcc'] : []
if get_option('wheel')
  # For older systems: see common/old_glibc.cpp. Debian's static libgcc would need glibc 2.35, and g++ brings one anyway.
  # Before glibc 2.34 threads are a library of their own, which libstdc++ refers to only weakly.
  portable_link_args = ['-static-libstdc++', '-Wl,--undefined=arc4random', '-s',
    '-Wl,--push-state,--no-as-needed,-lpthread,--pop-state']
endif
threads_dep = dependency('threads')
dl_dep = cpp.find_library('dl', required: false)
json_dep = dependency('nlohmann_json').partial_dependency(compile_args: true, includes: true)

python = find_program('python3')

# Where things are installed; common/layout.hpp finds them there. Data keeps the path that it has in the checkout.
# A wheel has the same layout, as meson-python puts what is under datadir at the top of the Python environment.
prefix = get_option('wheel') ? get_option('datadir') : ''
program_dir = get_option('bindir')
helper_dir = prefix / 'libexec/warplab'
data_dir = prefix / 'share/warplab'
configure_file(
  input: 'common/checkout-path.in',
  output: 'checkout-path',
  configuration: {'CHECKOUT': meson.project_source_root()},
)

# Only the toolkit's headers: its libraries are loaded at run time. Meson's dependency('cuda') wants the libraries too,
# and does not know the layout of NVIDIA's wheels.
cuda = run_command(python, files('scripts/find_cuda.py'), get_option('wheel') ? ['--wheels'] : [], check: false)
if cuda.returncode() != 0
  error(cuda.stderr().strip())
endif
cuda_paths = cuda.stdout().strip().split('\n')
nvcc = find_program(cuda_paths[0])
# For the tests that run nvcc themselves. The header in this folder says why.
nvcc_args = ['-isystem', meson.project_source_root() / 'grader/toolchain/include']
cuda_include_args = []
foreach i : range(1, cuda_paths.length())
  cuda_include_args += '-isystem' + cuda_paths[i]
endforeach
cuda_headers_dep = declare_dependency(compile_args: cuda_include_args)

with_tests = get_option('tests')
# Any test may include CUDA's headers, which are on the compiler's own path only on some machines.
gtest_dep = with_tests ? [dependency('gtest', main: true), dependency('gmock'), cuda_headers_dep] : []
# Tests that look for nvcc themselves must find this one, which may be private to the checkout.
with_nvcc = environment()
with_nvcc.prepend('PATH', import('fs').parent(nvcc.full_path()))
with_nvcc.set('NVCC_APPEND_FLAGS', '@0@ "@1@"'.format(nvcc_args[0], nvcc_args[1]))
add_test_setup('default', env: with_nvcc, is_default: true)

# A fuzzer is an executable linked with fuzzer_dep, and a test in the suite 'fuzz' that gives it fuzz_args.
with_fuzzers = get_option('fuzzers')
if with_fuzzers
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'cpp')
endif
fuzzer_dep = declare_dependency(link_args: '-fsanitize=fuzzer')
fuzz_args = ['-max_total_time=20', '-seed=1']

subdir('common')
subdir('grader')
subdir('packaging')
if with_tests
  subdir('tests')
  subdir('benchmarks')
endif
# What ./warplab builds.
alias_target('programs', warplab_all)
