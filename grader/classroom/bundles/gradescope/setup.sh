#!/usr/bin/env bash
# Gradescope runs this once, to build its image.
set -euo pipefail
source=${AUTOGRADER_ROOT:-/autograder}/source
sh "$source/install.sh"

# Grading the stub shows now, rather than on a student's work, that the lab runs here. It also fills the cache.
export WARPLAB_CACHE=${WARPLAB_PREFIX:-/opt/warplab}/cache
sh "$source/grade.sh" gradescope "$source/labs/@LAB@/@FILE@" --results /dev/null
