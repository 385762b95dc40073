test('findings', python, args: files('findings_test.py'), kwargs: end_to_end)
test('bench', python, args: [files('bench_test.py'), 'SpeedCheck', 'Commands', 'Authors'],
  kwargs: end_to_end + {'timeout': 1800})
test('slow submissions', python, args: [files('bench_test.py'), 'Slow'], kwargs: slow_end_to_end)
