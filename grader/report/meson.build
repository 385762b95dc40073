# A page carries Prism, to colour its source.
prism = []
foreach part : ['core', 'clike', 'c', 'cpp']
  file = get_option('prism') / 'components/prism-@0@.min.js'.format(part)
  if not import('fs').is_file(file)
    error(file + ' is missing. Run scripts/setup, or give -Dprism the folder of npm\'s package prismjs.')
  endif
  prism += import('fs').read(file)
endforeach
configure_file(input: 'prism.hpp.in', output: 'prism.hpp', configuration: {'PRISM': ';\n'.join(prism)})

report_lib = static_library('report',
  'bench_report.cpp', 'check_facts.cpp', 'check_html.cpp', 'check_text.cpp', 'comparison_report.cpp',
  'count_metrics.cpp', 'estimate_facts.cpp', 'estimate_html.cpp', 'estimate_metrics.cpp', 'figures.cpp',
  'html_parts.cpp', 'check_json.cpp', 'profile_json.cpp', 'json_parts.cpp', 'junit.cpp', 'metrics.cpp', 'page.cpp', 'profile_csv.cpp',
  'profile_html.cpp', 'profile_summary.cpp', 'profile_text.cpp', 'progress.cpp', 'request_figure.cpp', 'sources.cpp',
  'svg.cpp', 'table.cpp', 'template.cpp', 'terminal.cpp', 'text_parts.cpp', 'text_pictures.cpp', 'words.cpp',
  'picture_html.cpp', 'compiler_remarks.cpp', 'gcc_format.cpp', 'attempts.cpp', 'source_view.cpp',
  'debug_json.cpp', 'debug_text.cpp', 'values_view.cpp',
  override_options: briefly_run,
  dependencies: [comparison_dep, grading_dep, profiling_dep, json_dep, cpp.find_library('nettle', static: true)],
)
report_dep = declare_dependency(link_with: report_lib, dependencies: [comparison_dep, profiling_dep])

install_subdir('templates', install_dir: data_dir / 'grader/report')

if with_tests
  test('report', executable('report_test',
    'check_test.cpp', 'profile_test.cpp', 'template_test.cpp', 'terminal_test.cpp',
    override_options: 'optimization=0',
    dependencies: [report_dep, json_dep, gtest_dep],
  ), suite: 'unit')
endif
