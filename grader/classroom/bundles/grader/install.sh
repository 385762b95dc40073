#!/bin/sh
# Installs the wheel that lies beside this script, and with it NVIDIA's compiler, into $WARPLAB_PREFIX. Builds nothing.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
prefix=${WARPLAB_PREFIX:-/opt/warplab}

if ! command -v "${WARPLAB_CXX:-g++}" >/dev/null || ! python3 -c 'import ensurepip' 2>/dev/null; then
  if [ "$(id -u)" -ne 0 ]; then
    echo "warplab needs these first: sudo apt-get install g++ python3-venv" >&2
    exit 2
  fi
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends g++ python3-venv
fi
python3 -m venv "$prefix"
"$prefix/bin/pip" install --quiet --no-cache-dir --disable-pip-version-check "$here"/warplab-*.whl
"$prefix/bin/warplab" --version
