emulator_sources = files(
  'block.cpp', 'builder.cpp', 'builder_operands.cpp', 'core.cpp', 'emulator.cpp', 'findings.cpp', 'grid.cpp',
  'linker.cpp', 'memory.cpp', 'memory_unit_results.cpp', 'program.cpp', 'registers.cpp', 'written_pointers.cpp',
  'ops/control.cpp', 'ops/opcodes.cpp', 'ops/printf.cpp', 'ops/system_calls.cpp',
)
# What works on 32 lanes at once. This much is built again for AVX2.
lane_sources = analysis_sources + files(
  'memory_unit.cpp', 'warp.cpp',
  'ops/addressing.cpp', 'ops/asynchronous.cpp', 'ops/atomic.cpp', 'ops/collective.cpp', 'ops/compare.cpp',
  'ops/convert.cpp', 'ops/floating.cpp', 'ops/floats.cpp', 'ops/half.cpp', 'ops/integer.cpp', 'ops/lanewise.cpp',
  'ops/load_store.cpp', 'ops/logic.cpp', 'ops/move.cpp', 'ops/special.cpp',
)

# Registers are bytes read as many types, and the CPU must fuse or reorder no arithmetic on its own.
lane_args = ['-fno-strict-aliasing', '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math']
lane_options = get_option('b_sanitize') == 'none' ? ['optimization=3'] : []
emulator_needs = [device_dep, ptx_dep]
emulator_common_lib = static_library('emulator', emulator_sources, dependencies: emulator_needs,
  cpp_args: lane_args, override_options: get_option('b_sanitize') == 'none' ? ['optimization=2'] : [])

variants = {'warplab-emulator': []}
if host_machine.cpu_family() == 'x86_64' and get_option('b_sanitize') == 'none'
  variants += {'warplab-emulator-avx2': ['-march=x86-64-v3']}
endif

foreach name, flags : variants
  lanes_lib = static_library(name + '-lanes', lane_sources, dependencies: emulator_needs,
    cpp_args: lane_args + flags, override_options: lane_options)
  variant_dep = declare_dependency(link_whole: lanes_lib, link_with: emulator_common_lib, dependencies: emulator_needs)
  worker = executable(name, 'main.cpp', dependencies: variant_dep, link_args: portable_link_args,
    install: true, install_dir: helper_dir)
  if flags == []
    emulator_dep = variant_dep
    emulator_exe = worker
  else
    emulator_avx2_exe = worker
  endif
endforeach
