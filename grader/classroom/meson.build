# Linked statically. Of libarchive's own dependencies, just those that the formats in downloads/archive.cpp need.
archive_deps = []
foreach name : ['archive', 'z', 'bz2', 'lzma', 'zstd', 'nettle', 'yaml-cpp', 'csv']
  archive_deps += cpp.find_library(name, static: true)
endforeach

classroom_deps = [course_dep, report_dep, sandbox_dep, toml_dep]
classroom_lib = static_library('classroom',
  'downloads/archive.cpp', 'downloads/gradescope_export.cpp', 'downloads/platforms.cpp', 'downloads/selection.cpp',
  'downloads/upload.cpp',
  'exports/autograders.cpp', 'exports/bundle.cpp', 'exports/exports.cpp', 'exports/public_lab.cpp',
  'exports/similarity.cpp', 'exports/wheel.cpp',
  'gradebooks/gradebook.cpp', 'gradebooks/gradebook_column.cpp', 'gradebooks/gradebook_layout.cpp',
  'jobs/batch.cpp', 'jobs/job.cpp', 'jobs/local_pool.cpp', 'jobs/slurm.cpp', 'jobs/verdict.cpp',
  'reports/class_page.cpp', 'reports/feedback.cpp', 'reports/grades_csv.cpp', 'reports/term_page.cpp',
  'results/additions.cpp', 'results/changes.cpp', 'results/class_import.cpp', 'results/class_result.cpp',
  'results/class_store.cpp', 'results/term.cpp',
  'rules/course_file.cpp', 'rules/decisions.cpp', 'rules/lab_rules.cpp', 'rules/marks.cpp',
  'students/directory.cpp', 'students/groups.cpp', 'students/names.cpp', 'students/roster.cpp',
  'tables/moment.cpp', 'tables/sheet.cpp', 'tables/typed_table.cpp',
  # This module waits on other processes, and takes half as long to build unoptimised.
  override_options: seldom_run,
  dependencies: [classroom_deps, json_dep],
)
classroom_dep = declare_dependency(link_with: classroom_lib, dependencies: [classroom_deps, archive_deps])

install_subdir('bundles', install_dir: data_dir / 'grader/classroom')

if with_tests
  test('classroom', executable('classroom_test',
    'downloads/downloads_test.cpp', 'gradebooks/gradebook_test.cpp', 'jobs/jobs_test.cpp', 'rules/marks_test.cpp',
    'exports/public_lab_test.cpp', 'reports/class_files_test.cpp', 'students/groups_test.cpp',
    override_options: 'optimization=0',
    dependencies: [classroom_dep, gtest_dep],
  ), suite: 'unit', timeout: 300)
endif
