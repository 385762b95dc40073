test('small-estimates', python, args: files('small_test.py'), kwargs: end_to_end)
test('accuracy', python, args: files('accuracy_test.py'), kwargs: slow_end_to_end)
