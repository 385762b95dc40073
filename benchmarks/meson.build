# `meson test -C build --benchmark -v` runs these, one at a time. docs/speed.md has the figures.
benchmark('check', python,
  args: [files('check.py'), '--warplab', warplab_exe, '--nvcc', nvcc.full_path()],
  depends: warplab_all,
  timeout: 1800,
)
subdir('emulator')
