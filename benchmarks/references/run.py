#!/usr/bin/env python3
"""On a GPU, times reference solutions beside the library that does the same job, at each lab's bench size.

Each LAB.cu here is linked with solutions/LAB/LAB.cu. It checks the result, and calls race() for each row. A line such
as `// link: -lcublas` in it names its libraries. Exits 1 if a solution is short of its target, which is an H100's.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]


def build(lab: str, nvcc: str, architecture: str, folder: Path) -> None:
    source, solution = HERE / f"{lab}.cu", CHECKOUT / "solutions" / lab / f"{lab}.cu"
    libraries = " ".join(re.findall(r"^// link: (.*)", source.read_text(), re.M)).split()
    flags = ["-O2", "-std=c++20", f"-arch={architecture}", f"-I{CHECKOUT}", f"-I{CHECKOUT / 'labs' / lab}"]
    subprocess.run([nvcc, *flags, source, solution, *libraries, "-o", folder / lab], check=True)


def reaches_targets(lab: str, folder: Path) -> bool:
    """Runs the lab's program, and prints its rows."""
    done = subprocess.run([folder / lab], stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        print(f"| {lab} | failed |")
        return False
    reached = True
    for row in done.stdout.splitlines():
        job, ours, library, theirs, least = row.split("\t")
        share = float(theirs) / float(ours)
        missed = share < float(least)
        print(
            f"| {lab} | {job} | {float(ours):,.0f} | {library} | {float(theirs):,.0f} | {share:.2f} "
            f"| {least}{', missed' if missed else ''} |"
        )
        reached = reached and not missed
    return reached


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labs", nargs="*", default=sorted(file.stem for file in HERE.glob("*.cu")))
    parser.add_argument("--nvcc", default=os.environ.get("WARPLAB_NVCC", "nvcc"))
    parser.add_argument("--arch", default="native")
    places = parser.add_mutually_exclusive_group()
    places.add_argument("--build-into", type=Path, metavar="DIR", help="only compile, as on a node with no GPU")
    places.add_argument("--run-from", type=Path, metavar="DIR", help="only run what --build-into left there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(options.build_into or options.run_from or scratch).resolve()
        if not options.run_from:
            folder.mkdir(parents=True, exist_ok=True)
            with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
                list(pool.map(lambda lab: build(lab, options.nvcc, options.arch, folder), options.labs))
        if options.build_into:
            return 0
        print("| Lab | Job | Solution, µs | Beside | Its time, µs | Share of its speed | Target |")
        print("|---|---|--:|---|--:|--:|--:|")
        outcomes = [reaches_targets(lab, folder) for lab in options.labs]
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main())
