test('attempts', python, args: files('attempts_test.py'), kwargs: end_to_end)
test('pages', python, args: files('pages_test.py'), kwargs: slow_end_to_end)
test('source-view', python, args: files('source_view_test.py'), kwargs: slow_end_to_end)
