# Linked into students' programs, whatever they were compiled with: it needs only the C library and is never sanitized.
standin_lib = static_library('standin',
  'cache_policy.cpp', 'channel.cpp', 'copies.cpp', 'device.cpp', 'errors.cpp', 'events.cpp', 'guards.cpp',
  'kernels.cpp', 'memory.cpp', 'refused.cpp', 'registered.cpp', 'streams.cpp', 'symbols.cpp',
  'blas/call.cpp', 'blas/handles.cpp', 'blas/matrices.cpp', 'blas/vectors.cpp',
  'graphs/capture.cpp', 'graphs/drawing.cpp', 'graphs/executable.cpp', 'graphs/graph.cpp', 'graphs/nodes.cpp',
  'graphs/shape.cpp', 'graphs/work.cpp',
  'textures/array_copies.cpp', 'textures/arrays.cpp', 'textures/objects.cpp',
  cpp_args: ['-fno-exceptions', '-fno-rtti', '-fno-sanitize=all', '-U_GLIBCXX_ASSERTIONS'],
  dependencies: cuda_headers_dep,
  include_directories: root,
  # A program takes only the files that it uses.
  override_options: 'unity=off',
  pic: true,
  install: true,
  install_dir: helper_dir,
)

# These are compiled on the user's machine.
install_data('entry.cpp', 'entry.hpp', 'file_calls.cpp', 'properties.cpp', install_dir: data_dir / 'grader/standin')
install_subdir('include', install_dir: data_dir / 'grader/standin')
