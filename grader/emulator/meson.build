emulator_sources = files(
  'builder.cpp', 'builder_operands.cpp', 'emulator.cpp', 'estimate_memo.cpp', 'findings.cpp', 'grid.cpp',
  'idioms.cpp', 'linker.cpp', 'memory.cpp', 'possible_writes.cpp', 'program.cpp', 'registers.cpp',
  'rehearsal.cpp', 'sampling.cpp', 'schedule.cpp', 'shortcuts.cpp', 'snapshot.cpp',
  'aliases.cpp', 'narrator.cpp',
  'ops/bulk_copy.cpp', 'ops/opcodes.cpp', 'ops/printf.cpp', 'ops/system_calls.cpp',
  'ops/surface.cpp', 'ops/texels.cpp', 'ops/texture.cpp', 'textures/filter.cpp', 'textures/taps.cpp',
)
# What works on 32 lanes at once. This much is built for each instruction set.
lane_sources = files(
  'block.cpp', 'memory_unit.cpp', 'memory_unit_lanes.cpp', 'runner.cpp', 'warp.cpp', 'warp_calls.cpp',
  'ops/addressing.cpp', 'ops/asynchronous.cpp', 'ops/atomic.cpp', 'ops/collective.cpp', 'ops/compare.cpp',
  'ops/convert.cpp', 'ops/float_arithmetic.cpp', 'ops/float_rules.cpp', 'ops/half.cpp', 'ops/integer.cpp', 'ops/lanewise.cpp',
  'ops/load_store.cpp', 'ops/logic.cpp', 'ops/mbarrier.cpp', 'ops/move.cpp', 'ops/packed.cpp', 'ops/special.cpp',
  'ops/control.cpp', 'ops/stack.cpp',
  'ops/matrix_moves.cpp', 'ops/matrix_product.cpp', 'ops/tensor_core.cpp', 'ops/tensor_core_vectors.cpp',
)

emulator_needs = [device_dep, ptx_dep]
emulator_common_lib = static_library('emulator', emulator_sources, dependencies: emulator_needs, cpp_args: lane_args)

emulator_deps = {}
emulator_exes = {}
foreach name, flags : instruction_sets
  program = name == 'portable' ? 'warplab-emulator' : 'warplab-emulator-' + name
  lanes_lib = static_library(program + '-lanes', lane_sources, dependencies: emulator_needs,
    cpp_args: lane_args + flags, override_options: options_of_set[name])
  emulator_deps += {name: declare_dependency(link_whole: lanes_lib, link_with: [emulator_common_lib, analysis_libs[name]],
    dependencies: emulator_needs)}
  emulator_exes += {name: executable(program, 'main.cpp', dependencies: emulator_deps[name],
    link_args: portable_link_args, install: true, install_dir: helper_dir)}
endforeach
emulator_dep = emulator_deps['portable']
emulator_exe = emulator_exes['portable']
emulator_avx2_exe = emulator_exes.get('avx2', [])

if with_tests
  test_cubins = []
  foreach stem : ['test_kernels', 'sync_kernels', 'tensor_kernels', 'shortcut_kernels']
    kernels_ptx = custom_target(input: stem + '.cu', output: stem + '.ptx',
      command: [nvcc, nvcc_args, '-ptx', '-arch=sm_90', '-lineinfo', '@INPUT@', '-o', '@OUTPUT@'])
    test_cubins += custom_target(input: kernels_ptx, output: stem + '.cubin',
      command: [nvcc, '-cubin', '-arch=sm_90', '-lineinfo', '@INPUT@', '-o', '@OUTPUT@'])
  endforeach
  emulator_test = executable('emulator_test',
    'execution_test.cpp', 'hazards_test.cpp', 'memory_model_test.cpp', 'orders_test.cpp', 'shortcuts_test.cpp',
    'tensor_test.cpp',
    dependencies: [emulator_dep, gtest_dep], override_options: ['optimization=0'],
    cpp_args: [
      '-DBUILT_KERNELS="@0@"'.format(meson.current_build_dir()),
      '-DKERNEL_SOURCES="@0@"'.format(meson.current_source_dir()),
    ])
  test('emulator', emulator_test, depends: test_cubins, suite: 'unit', timeout: 300)
endif

if with_fuzzers
  test('ptx fuzzer', executable('ptx_fuzzer', 'ptx_fuzzer.cpp', dependencies: [emulator_dep, fuzzer_dep]),
    args: [fuzz_args, '-max_len=2048', '-seed_inputs=' + ','.join([
      meson.current_source_dir() / 'ptx_seeds/arithmetic.ptx',
      meson.current_source_dir() / 'ptx_seeds/control.ptx',
      meson.current_source_dir() / 'ptx_seeds/memory.ptx',
    ])], suite: 'fuzz', timeout: 300)
endif
