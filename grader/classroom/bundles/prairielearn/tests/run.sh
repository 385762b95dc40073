#!/bin/sh
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
exec sh "$root/tests/grade.sh" prairielearn "$root/student" --results "$root/results/results.json"
