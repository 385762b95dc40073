test('textures', python, args: [files('textures_test.py'), 'Programs'], kwargs: end_to_end)
test('textures in a lab', python, args: [files('textures_test.py'), 'InALab'], kwargs: slow_end_to_end)
