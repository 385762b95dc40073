#!/bin/sh
# Usage: grade.sh PLATFORM SUBMISSION [OPTION...]
# Grades a file or a folder with the lab and the settings that lie beside this script.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
platform=$1
shift
# Where the kernel lacks Landlock the compiler runs as another user, and this keeps the seed and the cases from it.
chmod o-rwx "$here" 2>/dev/null || true
PATH=${WARPLAB_PREFIX:-/opt/warplab}/bin:${PATH:-/usr/bin:/bin}
export PATH
exec warplab autograde "$platform" "$here/labs/@LAB@" "$@" --course "$here/course.toml" @OPTIONS@
