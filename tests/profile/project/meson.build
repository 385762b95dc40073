project('parts', 'c', 'cpp', 'cuda')
headers = include_directories('include')

steps = static_library('steps', 'src/left/steps.cu', 'src/right/steps.cu', include_directories: headers)
linked = static_library('linked', 'src/caller.cu', 'src/callee.cu',
  include_directories: headers,
  cuda_args: '-rdc=true',
)
executable('whole', 'src/main.cpp', 'src/sum.c',
  include_directories: headers,
  cpp_args: '-DSIZE=1024',
  link_with: [steps, linked],
)
executable('tool', 'src/tool.cu')
