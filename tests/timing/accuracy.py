#!/usr/bin/env python3
"""Sets `warplab profile`'s counts and estimates beside what a card measured.

A program's table is PROGRAM.tsv for the H100, and PROGRAM.CARD.tsv for another card. record.py writes them.
"""

import argparse
import csv
import itertools
import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

FOLDER = Path(__file__).resolve().parent
sys.path.insert(0, str(FOLDER.parent))

from support import warplab  # noqa: E402

# For each figure, the least measured value that is judged, and the error that counts as agreement.
FIGURES = {
    "warp_instructions": (1, 0.03),
    "lane_instructions": (1, 0.03),
    "fp32_flops": (1, 0.03),
    "fp64_flops": (1, 0.03),
    "divergent_branches": (1, 0.03),
    "local_load_sectors": (1, 0.03),
    "local_store_sectors": (1, 0.03),
    "l2_read_sectors": (10_000, 0.15),
    "l2_write_sectors": (10_000, 0.15),
    "dram_read_bytes": (1_000_000, 0.15),
}


class Launch(NamedTuple):
    name: str
    measured: dict[str, float]
    ours: dict[str, Any]

    def ratio(self, figure: str = "time_us") -> float:
        return self.ours[figure] / self.measured[figure]


def launches_of(program: str, device: str = "h100") -> list[Launch]:
    with (FOLDER / (f"{program}.tsv" if device == "h100" else f"{program}.{device}.tsv")).open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "profile.json")
        source = FOLDER / f"{program}.cu"
        done = warplab("profile", source, "--backend", "emulator", "--device", device, "--json", report)
        if done.returncode != 0:
            raise AssertionError(done.stderr)
        launches = json.loads(report.read_text())["launches"]
    return [
        Launch(row.pop("launch"), {key: float(row[key]) for key in row}, launch["counters"] | launch["estimate"])
        for row, launch in zip(rows, launches, strict=True)
    ]


def errors(launches: list[Launch]) -> list[float]:
    return [abs(launch.ratio() - 1) for launch in launches]


def worst(launches: list[Launch]) -> float:
    """How many times too long or too short."""
    return max(max(launch.ratio(), 1 / launch.ratio()) for launch in launches)


def pairs_in_order(launches: list[Launch]) -> list[bool]:
    """For each two ways of doing one job of which one is at least 20% slower, whether the estimates say so too."""
    return [
        slow.ours["time_us"] > fast.ours["time_us"]
        for slow, fast in itertools.permutations(launches, 2)
        if slow.name.split("/")[0] == fast.name.split("/")[0]
        and slow.measured["time_us"] > 1.2 * fast.measured["time_us"]
    ]


def agreement(launches: list[Launch], figure: str) -> dict[str, bool]:
    """By name, for the launches that are judged on it."""
    least, allowed = FIGURES[figure]
    return {each.name: abs(each.ratio(figure) - 1) <= allowed for each in launches if each.measured[figure] >= least}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "programs", nargs="*", default=["memory", "compute"], help="also development, held_out, tensor or textures"
    )
    parser.add_argument("--device", default="h100")
    parser.add_argument("--list", action="store_true", help="print every launch's time")
    options = parser.parse_args()
    launches = [launch for program in options.programs for launch in launches_of(program, options.device)]
    for launch in launches if options.list else []:
        print(f"{launch.name:34}{launch.measured['time_us']:10.1f} us {launch.ratio():5.2f}x  {launch.ours['bound']}")
    for figure, (_, allowed) in FIGURES.items():
        agrees = agreement(launches, figure)
        print(f"{figure}: {sum(agrees.values())} of {len(agrees)} within {allowed:.0%}")
    pairs = pairs_in_order(launches)
    print(
        f"time of {len(launches)} launches: mean error {statistics.mean(errors(launches)):.1%}, median "
        f"{statistics.median(errors(launches)):.1%}, worst {worst(launches):.2f}x, "
        f"{sum(pairs)} of {len(pairs)} pairs in order"
    )


if __name__ == "__main__":
    main()
