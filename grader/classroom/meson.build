# Linked statically, with just the libraries that the formats in archive.cpp need.
archive_deps = []
foreach name : ['archive', 'z', 'bz2', 'lzma', 'zstd', 'nettle', 'yaml']
  archive_deps += cpp.find_library(name, static: true)
endforeach

classroom_deps = [course_dep, report_dep, sandbox_dep]
classroom_lib = static_library('classroom',
  'archive.cpp', 'autograders.cpp', 'batch.cpp', 'bundle.cpp', 'class_files.cpp', 'class_page.cpp', 'class_result.cpp',
  'course_file.cpp', 'exports.cpp', 'gradebook.cpp', 'gradebook_layout.cpp', 'gradescope_export.cpp', 'job.cpp',
  'local_pool.cpp', 'platforms.cpp', 'roster.cpp', 'selection.cpp', 'sheet.cpp', 'slurm.cpp', 'upload.cpp', 'verdict.cpp',
  'wheel.cpp',
  # This module waits on other processes, and takes half as long to build unoptimised.
  override_options: 'optimization=0',
  dependencies: [classroom_deps, json_dep],
)
classroom_dep = declare_dependency(link_with: classroom_lib, dependencies: [classroom_deps, archive_deps])

install_subdir('bundles', install_dir: data_dir / 'grader/classroom')

if with_tests
  test('classroom', executable('classroom_test', 'downloads_test.cpp', 'gradebook_test.cpp', 'jobs_test.cpp',
    override_options: 'optimization=0',
    dependencies: [classroom_dep, gtest_dep],
  ), suite: 'unit', timeout: 300)
endif
