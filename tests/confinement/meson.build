test('leftovers', python, args: files('leftovers_test.py'), suite: 'confinement', kwargs: end_to_end)
test('untidy', python, args: files('untidy_test.py'), suite: 'confinement', kwargs: end_to_end)
test('machine-limits', python, args: [files('machine_faults_test.py'), 'Limits'], suite: 'confinement',
  kwargs: end_to_end)
test('machine-faults', python, args: [files('machine_faults_test.py'), 'Cache', 'Killed'], kwargs: slow_end_to_end)
test('canary', python, args: files('canary_test.py'), kwargs: slow_end_to_end)
