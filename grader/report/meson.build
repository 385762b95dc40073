report_lib = static_library('report', 'page.cpp', 'progress.cpp', 'terminal.cpp', dependencies: [common_dep])
report_dep = declare_dependency(link_with: report_lib, dependencies: [common_dep])
