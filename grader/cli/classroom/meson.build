cli_classroom_lib = static_library('cli_classroom',
  'autograde.cpp', 'class_folder.cpp', 'commands.cpp', 'course_options.cpp', 'export.cpp', 'grade.cpp',
  'grade_finish.cpp', 'grade_run.cpp', 'grade_setup.cpp', 'grade_summary.cpp', 'intake.cpp', 'term.cpp',
  override_options: seldom_run,
  dependencies: [cli_dep, classroom_dep],
)
cli_classroom_dep = declare_dependency(link_with: cli_classroom_lib, dependencies: [cli_dep, classroom_dep])
