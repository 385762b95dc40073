#!/usr/bin/env python3
"""Runs suites on the GPU and writes their recordings. Those in the project are of an H100 with nvcc 13.0."""

from __future__ import annotations

import argparse
import gzip
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import recording
import running


def record(name: str, runner: Path, folder: Path, raw: bool) -> bool:
    suite = recording.SUITES[name]()
    results = running.run(suite, runner, "gpu")
    problems = [
        f"{name} {launch.name}: {result.failure or 'not measured'}"
        for launch, result in zip(suite.launches, results, strict=True)
        if result.failure or (launch.counted and not result.counts)
    ]
    print("\n".join(problems) or f"{name}: {len(results)} launches recorded", flush=True)
    recording.write(folder / f"{name}.tsv", suite, results)
    if raw:
        (folder / f"{name}.raw.gz").write_bytes(gzip.compress(b"".join(result.output for result in results), 4))
    return not problems


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=list(recording.SUITES), help=", ".join(recording.SUITES))
    parser.add_argument("--runner", type=Path, default=running.DEFAULT_RUNNER)
    parser.add_argument("--out", type=Path, default=recording.FOLDER)
    parser.add_argument("--raw", action="store_true", help="also keep every output whole, to find which case differs")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor() as pool:  # They compile side by side, then take turns on the GPU.
        recorded = list(pool.map(lambda name: record(name, options.runner, options.out, options.raw), options.suites))
    return int(not all(recorded))


if __name__ == "__main__":
    sys.exit(main())
