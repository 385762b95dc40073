calibration_lib = static_library('calibration', 'calibration.cpp', override_options: seldom_run, dependencies: backend_dep)
calibration_dep = declare_dependency(link_with: calibration_lib, dependencies: backend_dep)

install_subdir('program', install_dir: data_dir / 'grader/calibration')
