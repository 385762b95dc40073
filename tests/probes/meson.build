test('probes', python, args: files('probes_test.py'), kwargs: end_to_end)
