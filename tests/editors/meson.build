test('gcc-format', python, args: files('gcc_format_test.py'), kwargs: end_to_end)
test('editor-files', python, args: files('editor_files_test.py'), kwargs: end_to_end)
test('clangd', python, args: files('clangd_test.py'), kwargs: slow_end_to_end)
test('notebook', python, args: files('notebook_test.py'), kwargs: slow_end_to_end)
