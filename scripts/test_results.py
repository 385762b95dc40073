"""Reads Meson's records for scripts/test and .ci/run.

targets BUILD SUITE   the Ninja targets that the suite's tests need
skips BUILD LOG       what the tests in the log skipped and why, and which of the build's tests are not in it
count LOG STAGES      the closing line, from Meson's test log and the number of stages that failed
"""

import json
import re
import sys
import textwrap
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


def reasons(result: str, output: str) -> list[tuple[str, str]]:
    """Each skipped case with its reason. unittest gives them with -v, or once tests/support is imported."""
    found = [
        (case, " ".join(reason.split()))
        for reason, case in re.findall(r"^\S+: Skipped\n((?:.*\n)*?)\[  SKIPPED \] ([^\s,]+)", output, re.MULTILINE)
    ]
    case = ""
    for line in output.splitlines():
        if named := re.match(r" *(\w+) \(\w+\.\w+", line):
            case = named[1]
        if skipped := re.search(r"\bskipped (['\"])(.*)\1$", line):
            found.append((case, skipped[2]))
    if result == "SKIP" and not found:
        last_words = output.strip().rpartition("\n")[2]
        found.append(("", re.sub(r"(?i)^skipped: ", "", last_words)))
    found += [("", "it gave no reason")] * (cases(result, output)[2] - len(found))
    # `warplab lab verify` passes on the emulator alone, and says so.
    return found + [(what, why) for what, why in re.findall(r"^(.*) were skipped: (.*)$", output, re.MULTILINE)]


def read_log(log: Path) -> list[tuple[str, str, str]]:
    """Each test's name, result and output."""
    records = [json.loads(line) for line in log.read_text().splitlines()]
    # Meson puts the project and the suite before the name.
    return [
        (re.split(r" / |:", each["name"])[-1], each["result"], f"{each.get('stdout', '')}\n{each.get('stderr', '')}")
        for each in records
    ]


def print_skips(build: Path, log: Path) -> None:
    ran = read_log(log)
    skips: dict[tuple[str, str], list[str]] = {}
    for name, result, output in ran:
        for case, reason in reasons(result, output):
            skips.setdefault((name, reason), []).append(case)
    for (name, reason), skipped in skips.items():
        print(f"Skipped in {name}: {reason}")
        if any(skipped):
            print(textwrap.indent(textwrap.fill(", ".join(dict.fromkeys(skipped)), 100), "    "))
    names = {name for name, _, _ in ran}
    left = [
        test for test in json.loads((build / "meson-info/intro-tests.json").read_text()) if test["name"] not in names
    ]
    slow = [test["name"] for test in left if "warplab:slow" in test["suite"]]
    if slow:
        print(f"Not run, as they are slow: {', '.join(slow)}. `scripts/test --suite slow` runs them.")
    if len(left) > len(slow):
        print(f"Not run, as they were not asked for: {len(left) - len(slow)} more of the tests.")


def print_count(log: Path, failed_stages: int) -> None:
    counts = [cases(result, output) for _, result, output in read_log(log)]
    passed, failed, skipped = (sum(count[i] for count in counts) for i in range(3))
    print(f"{passed} passed, {max(failed, failed_stages)} failed, {skipped} skipped")


if __name__ == "__main__":
    if sys.argv[1] == "targets":
        print_targets(Path(sys.argv[2]), sys.argv[3])
    elif sys.argv[1] == "skips":
        print_skips(Path(sys.argv[2]), Path(sys.argv[3]))
    else:
        print_count(Path(sys.argv[2]), int(sys.argv[3]))
