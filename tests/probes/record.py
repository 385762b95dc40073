#!/usr/bin/env python3
"""Runs probes with NVIDIA's own runtime under Nsight Compute, and writes their tables afresh. It needs a GPU.

A table keeps the columns that it has. For a new probe, write its first line.
"""

import argparse
import re
import sys
import tempfile
from pathlib import Path
from subprocess import check_call

CHECKOUT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(CHECKOUT / "tests"))

from timing.record import profile  # noqa: E402


def metrics_of(counter):
    """The metrics that add up to it, with their weights, as the manual gives them."""
    row = re.search(rf"^\| `{counter}` \|(.*)", (CHECKOUT / "docs/counters.md").read_text(), re.MULTILINE)[1]
    terms = re.findall(r"(− )?(?:(\d+) × )?`(\w+\.sum)`", row)
    return {metric: int(weight or 1) * (-1 if minus else 1) for minus, weight, metric in terms}


def record(source):
    table = source.with_suffix(".tsv")
    head = table.read_text().splitlines()[0]
    columns = [metrics_of(counter) for counter in head.split("\t")[2:]]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, source.stem)
        check_call(["nvcc", "-std=c++17", "-arch=native", "-lineinfo", source, "-o", program])
        printed, launches = profile(program, [metric for column in columns for metric in column])
    lines = [head]
    for name, output_hash, launch in zip(printed[::2], printed[1::2], launches, strict=True):
        counts = (round(sum(launch[metric] * weight for metric, weight in column.items())) for column in columns)
        lines.append("\t".join([name, output_hash, *map(str, counts)]))
    table.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("probes", nargs="+", type=Path)
    for probe in parser.parse_args().probes:
        record(probe)
