diagnosis_lib = static_library('diagnosis',
  'access_patterns.cpp', 'check.cpp', 'diagnosis.cpp', 'request.cpp', 'traffic.cpp', 'waste.cpp', 'waves.cpp',
  dependencies: [grading_dep, runtime_dep],
)
diagnosis_dep = declare_dependency(link_with: diagnosis_lib, dependencies: [grading_dep, runtime_dep])
