foreach folder : ['cards', 'labs', 'solutions', 'handouts', 'common/warplab']
  install_subdir('..' / folder, install_dir: data_dir / folder, strip_directory: true)
endforeach

# For `%load_ext warplab`. Outside a wheel there is no one Python to install it for.
if get_option('wheel')
  import('python').find_installation().install_sources('../warplab.py', pure: true)
else
  install_data('../warplab.py', install_dir: data_dir)
endif

# A wheel is handed out, so it carries the notices of the libraries inside it, where Debian's packages give them.
if get_option('wheel')
  foreach package : [
    'libarchive-dev', 'libblis-pthread-dev', 'libbz2-dev', 'libcli11-dev', 'libcsv-dev', 'libfmt-dev', 'libicu-dev',
    'liblzma-dev', 'libmd-dev', 'libseccomp-dev', 'libtomlplusplus-dev', 'libutf8proc-dev', 'libyaml-cpp-dev',
    'libzstd-dev', 'nettle-dev', 'nlohmann-json3-dev', 'node-prismjs', 'zlib1g-dev',
  ]
    notice = '/usr/share/doc' / package / 'copyright'
    if import('fs').is_file(notice)
      configure_file(input: notice, output: package + '.txt', copy: true, install_dir: data_dir / 'notices')
    endif
  endforeach
endif
