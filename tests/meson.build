# For the end-to-end tests, which import tests/support.
test_env = environment({'PYTHONPATH': meson.current_source_dir(), 'PYTHONDONTWRITEBYTECODE': '1'})
test_env.set('WARPLAB', warplab_exe.full_path())
test_env.set('WARPLAB_NVCC', nvcc.full_path())
# Cold in a fresh build, and apart from the user's own.
test_env.set('WARPLAB_CACHE', meson.current_build_dir() / 'cache')

end_to_end = {'env': test_env, 'depends': warplab_all, 'timeout': 900}
slow_end_to_end = end_to_end + {'suite': 'slow', 'timeout': 1800}

subdir('labs')
subdir('probes')
subdir('agreement')
subdir('timing')
subdir('gpu')
subdir('profile')
subdir('textures')
subdir('speed')
subdir('confinement')
subdir('classroom')
subdir('release1')
subdir('study')
subdir('pages')
subdir('editors')

test('structure', python, args: files('structure_test.py'), env: test_env, suite: 'structure')
test('launcher', python, args: files('launcher_test.py'), suite: 'structure')
