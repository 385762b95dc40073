"""Reads Meson's records for .ci/run.

targets BUILD SUITE   the Ninja targets that the suite's tests need
count LOG STAGES      the closing line, from Meson's test log and the number of stages that failed
"""

import json
import re
import sys
from pathlib import Path


def print_targets(build: Path, suite: str) -> None:
    tests = json.loads((build / "meson-info/intro-tests.json").read_text())
    targets = json.loads((build / "meson-info/intro-targets.json").read_text())
    needed = {name for test in tests if f"warplab:{suite}" in test["suite"] for name in test["depends"]}
    for target in targets:
        if target["id"] in needed:
            print(Path(target["filename"][0]).relative_to(build.resolve()))


def figure(pattern: str, output: str) -> int:
    found = re.findall(pattern, output, re.MULTILINE)
    return int(found[-1]) if found else 0


def cases(result: str, output: str) -> tuple[int, int, int]:
    """Passed, failed and skipped in one of Meson's tests, which may be a whole GoogleTest or unittest program."""
    skipped = figure(r"^\[  SKIPPED \] (\d+) test", output) + figure(r"^(?:OK|FAILED) \(.*skipped=(\d+)", output)
    failed = figure(r"^\[  FAILED  \] (\d+) test", output)
    failed += figure(r"^FAILED \(.*failures=(\d+)", output) + figure(r"^FAILED \(.*errors=(\d+)", output)
    ran = figure(r"^\[=+\] (\d+) tests? from .* ran", output) + figure(r"^Ran (\d+) tests? in", output)
    if result == "SKIP":
        return 0, 0, max(ran, 1)
    if result != "OK":
        failed = max(failed, 1)
    return max(max(ran, 1) - failed - skipped, 0), failed, skipped


def print_count(log: Path, failed_stages: int) -> None:
    records = [json.loads(line) for line in log.read_text().splitlines()]
    counts = [cases(each["result"], f"{each.get('stdout', '')}\n{each.get('stderr', '')}") for each in records]
    passed, failed, skipped = (sum(count[i] for count in counts) for i in range(3))
    print(f"{passed} passed, {max(failed, failed_stages)} failed, {skipped} skipped")


if __name__ == "__main__":
    if sys.argv[1] == "targets":
        print_targets(Path(sys.argv[2]), sys.argv[3])
    else:
        print_count(Path(sys.argv[2]), int(sys.argv[3]))
