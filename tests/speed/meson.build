on_the_product = {'env': test_env, 'depends': warplab_all, 'timeout': 1800}
test('findings', python, args: files('findings_test.py'), kwargs: on_the_product)
test('bench', python, args: [files('bench_test.py'), 'SpeedCheck', 'Commands', 'Authors'], kwargs: on_the_product)
test('slow submissions', python, args: [files('bench_test.py'), 'Slow'], suite: 'slow', kwargs: on_the_product)
