foreach folder : ['cards', 'labs', 'solutions', 'handouts', 'common/warplab']
  install_subdir('..' / folder, install_dir: data_dir / folder, strip_directory: true)
endforeach

# For `%load_ext warplab`. Outside a wheel there is no one Python to install it for.
if get_option('wheel')
  import('python').find_installation().install_sources('../warplab.py', pure: true)
else
  install_data('../warplab.py', install_dir: data_dir)
endif
