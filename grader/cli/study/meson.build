md4c_headers_dep = dependency('md4c-html').partial_dependency(compile_args: true, includes: true)
markdown_lib = static_library('markdown', 'markdown.cpp', dependencies: [common_dep, md4c_headers_dep, dl_dep])

# The bundled handouts are rendered here, so that `read` needs no md4c where warplab is installed.
prerendered = custom_target('prerendered',
  output: 'prerendered.cpp',
  depfile: 'prerendered.d',
  command: [
    executable('prerender', 'prerender.cpp', link_with: markdown_lib, dependencies: common_dep),
    meson.project_source_root() / 'handouts', '@OUTPUT@', '@DEPFILE@',
  ],
)

study_deps = [cli_dep, course_dep, grading_dep, report_dep, runtime_dep, sandbox_dep, toolchain_dep]
cli_study_lib = static_library('cli_study',
  'changes.cpp', 'commands.cpp', 'completion.cpp', 'doctor.cpp', 'handout_page.cpp', 'hint.cpp', 'init.cpp',
  'keyboard.cpp', 'list.cpp', 'progress.cpp', 'read.cpp', 'reset.cpp', 'short_report.cpp', 'watch.cpp',
  'watched_file.cpp', 'workspace.cpp', 'editor_files.cpp', 'history.cpp', 'debug.cpp', 'first_hint.cpp',
  prerendered,
  override_options: seldom_run,
  link_with: markdown_lib,
  dependencies: [study_deps, json_dep],
)
cli_study_dep = declare_dependency(link_with: cli_study_lib, dependencies: study_deps)

install_subdir('editor', install_dir: data_dir / 'grader/cli/study')

if with_tests
  test('study', executable('study_test', 'study_test.cpp', dependencies: [cli_study_dep, gtest_dep]),
    env: {'WARPLAB_ROOT': meson.project_source_root()},
    suite: 'unit',
    timeout: 120,
  )
endif
