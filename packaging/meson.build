foreach folder : ['labs', 'solutions', 'handouts', 'common/warplab']
  install_subdir('..' / folder, install_dir: data_dir / folder, strip_directory: true)
endforeach

if get_option('wheel')
  wheel_python.install_sources('warplab/__init__.py', 'warplab/__main__.py', subdir: 'warplab', pure: false)
endif
