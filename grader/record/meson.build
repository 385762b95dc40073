record_lib = static_library('record', 'launch_log.cpp', 'launch_record.cpp',
  dependencies: [cards_dep],
)
record_dep = declare_dependency(link_with: record_lib, dependencies: [cards_dep])
