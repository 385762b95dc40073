test('profile', python, args: [files('profile_test.py')], env: test_env, depends: warplab_all, timeout: 900)
test('profile_libraries', python,
  args: [files('libraries_test.py')], env: test_env, depends: warplab_all, suite: 'slow', timeout: 1800,
)
test('waits', python, args: files('waits_test.py'), env: test_env, depends: warplab_all, timeout: 900)
test('newer-cards', python, args: files('newer_cards_test.py'), env: test_env, depends: warplab_all, timeout: 900)
test('device hazards', python, args: files('device_hazards_test.py'), env: test_env, depends: warplab_all, timeout: 900)
test('orders', python, args: [files('orders_test.py'), 'Orders'], env: test_env, depends: warplab_all, timeout: 900)
foreach name, args : {
  'orders in a lab': [files('orders_test.py'), 'InALab'],
  'recorded programs': files('probes_test.py'),
  'refusals': files('refusals_test.py'),
  'projects': files('project_test.py'),
}
  test(name, python, args: args, env: test_env, depends: warplab_all, suite: 'slow', timeout: 1800)
endforeach
test('remarks', python, args: files('remarks_test.py'), env: test_env, depends: warplab_all, timeout: 900)
test('cuBLAS order', python, args: files('blas_order_test.py'), env: test_env, depends: warplab_all, timeout: 900)
test('repeats', python, args: files('repeats_test.py'), env: test_env, depends: warplab_all, timeout: 900)
test('quick', python, args: files('quick_test.py'), env: test_env, depends: warplab_all, timeout: 900)
