#!/usr/bin/env python3
"""Grades a class of 30 and a class of 300, and compares their time and memory.

Every submission is a different file. Of each 30, one has a kernel that never ends, one hangs on the host, one crashes,
one floods its output and one does not compile. Exits 1 if a student is lost or gets the wrong score.
"""

import argparse
import contextlib
import csv
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
SOLUTIONS = CHECKOUT / "solutions/transpose"
MEBIBYTE = 1 << 20


def misbehaving(kernel: str, host: str) -> str:
    return (
        "#include <cstdio>\n"
        f"__global__ void kernel(volatile int* out) {{ {kernel} }}\n"
        f"void transpose(const int* in, int* out, int, int) {{ kernel<<<1, 32>>>(out); {host} }}\n"
    )


def thirty_submissions() -> list[tuple[str, int]]:
    """Each with the score that it should get."""
    honest = [
        ((SOLUTIONS / "transpose.cu").read_text(), 100),
        ((SOLUTIONS / "attempts/full-swizzled.cu").read_text(), 100),
        ((SOLUTIONS / "attempts/step-3-tile.cu").read_text(), 75),
        ((SOLUTIONS / "attempts/step-1-naive.cu").read_text(), 45),
        ((SOLUTIONS / "attempts/mistake-no-barrier.cu").read_text(), 0),
    ]
    broken = [
        misbehaving("for (;;) (void)*out;", ""),
        misbehaving("", "for (volatile int i = 0;; i = 0) {}"),
        misbehaving("", "*(volatile int*)nullptr = 0;"),
        misbehaving("", 'for (;;) puts("flood");'),
        misbehaving("", "not C++"),
    ]
    return [submission for source in broken for submission in [(source, 0), *honest]]


@dataclass
class Run:
    students: int
    right: int
    seconds: float
    cpu_seconds: float
    grader_bytes: int
    tree_bytes: int
    rerun_seconds: float


def memory_field(file: Path, name: str) -> int:
    with contextlib.suppress(OSError):
        for line in file.read_text().splitlines():
            if line.startswith(name + ":"):
                return int(line.split()[1]) * 1024
    return 0


def tree_memory(pid: int) -> int:
    """A process and its descendants, with shared pages counted once."""
    total = memory_field(Path(f"/proc/{pid}/smaps_rollup"), "Pss")
    with contextlib.suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            total += sum(tree_memory(int(child)) for child in children.read_text().split())
    return total


def grade_class(warplab: Path, size: int, folder: Path) -> Run:
    pattern = thirty_submissions()
    expected = {}
    download = folder / f"class-{size}.zip"
    with zipfile.ZipFile(download, "w") as archive:
        for number in range(size):
            source, score = pattern[number % len(pattern)]
            student = f"student{number:03}"
            # In code, so that no cache can take one student's build for another's.
            source += f"int class_of_{size}_{student} = {number};\n"
            archive.writestr(f"{student}_{1000 + number}_{5000 + number}_transpose.cu", source)
            expected[student] = str(score)

    out = folder / f"out-{size}"
    command: list[str | Path] = [warplab, "grade", "transpose", download, "--out", out, "--backend", "emulator"]
    start, before = time.monotonic(), os.times()
    grader_bytes = tree_bytes = 0
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as grader:
        while grader.poll() is None:
            grader_bytes = max(grader_bytes, memory_field(Path(f"/proc/{grader.pid}/status"), "VmHWM"))
            tree_bytes = max(tree_bytes, tree_memory(grader.pid))
            time.sleep(0.2)
    seconds, after = time.monotonic() - start, os.times()
    cpu_seconds = after.children_user + after.children_system - before.children_user - before.children_system
    with (out / "grades.csv").open(newline="") as file:
        right = sum(expected.get(row["student"]) == row["score"] for row in csv.DictReader(file))

    start = time.monotonic()
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=False)
    return Run(size, right, seconds, cpu_seconds, grader_bytes, tree_bytes, time.monotonic() - start)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warplab", type=Path, default=CHECKOUT / "build/grader/cli/warplab")
    parser.add_argument("--sizes", type=int, nargs=2, default=[30, 300], metavar=("SMALL", "LARGE"))
    options = parser.parse_args()
    warplab = options.warplab.resolve()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["WARPLAB_CACHE"] = str(folder / "cache")
        # The lab's cases are compiled once, which would weigh more on the small class.
        warm_up: list[str | Path] = [warplab, "check", "transpose", SOLUTIONS / "transpose.cu", "--backend", "emulator"]
        subprocess.run(warm_up, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        small, large = (grade_class(warplab, size, folder) for size in options.sizes)

    print(f"| | {small.students} students | {large.students} students | Ratio |\n|---|--:|--:|--:|")
    for label, field, unit in [
        ("Students with the expected score", "right", 1),
        ("Seconds", "seconds", 1),
        ("Processor seconds", "cpu_seconds", 1),
        ("Peak MiB, `grade` itself", "grader_bytes", MEBIBYTE),
        ("Peak MiB, all processes", "tree_bytes", MEBIBYTE),
        ("Seconds to run it again", "rerun_seconds", 1),
    ]:
        a, b = getattr(small, field) / unit, getattr(large, field) / unit
        print(f"| {label} | {a:.4g} | {b:.4g} | {b / a if a else 0:.2f} |")
    return 0 if all(run.right == run.students for run in (small, large)) else 1


if __name__ == "__main__":
    sys.exit(main())
