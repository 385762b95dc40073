foreach folder : ['cards', 'labs', 'solutions', 'handouts', 'common/warplab']
  install_subdir('..' / folder, install_dir: data_dir / folder, strip_directory: true)
endforeach
