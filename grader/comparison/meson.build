comparison_lib = static_library('comparison', 'comparison.cpp', 'saved_profile.cpp', override_options: seldom_run, dependencies: [grading_dep, json_dep])
comparison_dep = declare_dependency(link_with: comparison_lib, dependencies: grading_dep)
