# For loops over 32 lanes: registers are bytes read as many types, and the CPU must fuse no arithmetic on its own.
lane_args = ['-fno-strict-aliasing', '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math']
lane_options = get_option('b_sanitize') == 'none' ? ['optimization=3'] : []

# A library is one large file, in which GCC would stop inlining too soon.
inlining = cpp.get_id() == 'gcc' ? ['--param=large-unit-insns=200000'] : []

# The code that works on whole warps is built once for each of these.
instruction_sets = {'portable': []}
options_of_set = {'portable': lane_options}
if host_machine.cpu_family() == 'x86_64' and get_option('b_sanitize') == 'none'
  # Few x86 processors lack AVX2, so there the portable build is worth less of the compiler's time.
  instruction_sets = {'portable': ['-ftree-vectorize'], 'avx2': ['-march=x86-64-v3'] + inlining}
  options_of_set = {'portable': ['optimization=1'], 'avx2': lane_options}
endif

analysis_sources = files(
  'byte_set.cpp', 'finding_log.cpp', 'scene.cpp', 'shape.cpp', 'zero_pages.cpp',
  'contention/contention.cpp',
  'counts/counts.cpp', 'counts/rules.cpp', 'counts/tally.cpp',
  'fill/fill.cpp', 'fill/timetable.cpp',
  'footprints/footprints.cpp',
  'instructions/instructions.cpp',
  'journal/scribe.cpp',
  'races/clocks.cpp', 'races/conflicts.cpp', 'races/messages.cpp', 'races/ordering.cpp', 'races/races.cpp',
  'races/shadow.cpp',
  'timing/requests.cpp', 'timing/timing.cpp',
  'unwritten/unwritten.cpp',
)
analysis_tests = files(
  'audience_test.cpp',
  'contention/contention_test.cpp',
  'counts/counts_test.cpp',
  'fill/fill_test.cpp',
  'footprints/footprints_test.cpp',
  'races/conflicts_test.cpp', 'races/ordering_test.cpp', 'races/races_test.cpp',
  'unwritten/unwritten_test.cpp',
)

analysis_libs = {}
foreach name, flags : instruction_sets
  analysis_libs += {name: static_library('analysis-' + name,
    analysis_sources,
    link_with: [timing_lib, names_lib, ptx_lib],
    dependencies: common_dep, cpp_args: lane_args + flags, override_options: options_of_set[name])}
endforeach

if with_tests
  test('analysis', executable('analysis_test', analysis_tests,
    link_with: analysis_libs['portable'], dependencies: [device_dep, gtest_dep]), suite: 'unit', timeout: 300)
endif
