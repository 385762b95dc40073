trace_lib = static_library('trace',
  'calls.cpp', 'condition.cpp', 'flow.cpp', 'formula.cpp', 'hazards.cpp', 'history.cpp', 'links.cpp', 'origin.cpp',
  'survey.cpp', 'unwritten.cpp', 'wording.cpp',
  override_options: briefly_run,
  dependencies: [names_dep, record_dep],
)
trace_dep = declare_dependency(link_with: trace_lib, dependencies: [names_dep, record_dep])
