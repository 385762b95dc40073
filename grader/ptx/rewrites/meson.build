rewrites_sources = files('rewrites.cpp')
rewrites_test_sources = []
