#!/usr/bin/env python3
"""Sets the processor time of a first build beside that of another commit, by default the first release.

Both are built at the same time, with one job each and no compiler cache, so that they meet the same machine.
"""

import argparse
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]


def seconds_to_build(commit: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        build = subprocess.Popen(
            ["sh", "-c", "meson setup -Dtests=false build && ninja -C build -j1 programs"],
            cwd=folder,
            env={**os.environ, "CXX": "g++"},
            stdout=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(build.pid, 0)
        if status != 0:
            raise SystemExit(f"{commit} did not build")
        return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?", default="89acfb7")
    other = parser.parse_args().other
    with ThreadPoolExecutor() as pool:
        ours, theirs = pool.map(seconds_to_build, ["HEAD", other])
    print(f"HEAD {ours:.0f} s, {other} {theirs:.0f} s: {ours / theirs:.2f}x (target 0.55x)")


if __name__ == "__main__":
    main()
