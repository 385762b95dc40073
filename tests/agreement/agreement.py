#!/usr/bin/env python3
"""Runs suites on the emulator and prints how far it agrees with the H100's recordings. Needs no GPU."""

from __future__ import annotations

import argparse
import dataclasses
from collections import Counter
from pathlib import Path

import recording
import running


def compare(name: str, runner: Path, first: int | None = None) -> dict[str, dict[str, str]]:
    """For each launch of the suite, or of its first few, what differs from the card."""
    suite = recording.SUITES[name]()
    suite = dataclasses.replace(suite, launches=suite.launches[:first])
    rows = recording.read(name)
    results = running.run(suite, runner, "emulator")
    return {
        launch.name: recording.differences(launch, result, rows[launch.name])
        for launch, result in zip(suite.launches, results, strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=list(recording.SUITES), help=", ".join(recording.SUITES))
    parser.add_argument("--runner", type=Path, default=running.DEFAULT_RUNNER)
    parser.add_argument("--list", action="store_true", help="name each launch that differs")
    options = parser.parse_args()
    for name in options.suites:
        launches = compare(name, options.runner)
        wrong = Counter(column for found in launches.values() for column in found)
        print(f"{name}: {len(launches)} launches")
        for column in list(next(iter(recording.read(name).values())))[2:]:
            agreed = len(launches) - wrong[column]
            print(f"  {column:<24} {agreed:>5}  {agreed / len(launches):7.1%}")
        for launch, found in launches.items():
            if found and options.list:
                print(f"  {launch}: " + ", ".join(f"{column} {how}" for column, how in found.items()))


if __name__ == "__main__":
    main()
