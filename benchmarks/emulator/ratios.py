#!/usr/bin/env python3
"""Prints the emulator's speed as ratios within one run. Start it with `ninja -C build benchmark-emulator`."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

Times = dict[str, dict[str, float]]


def run_workloads(program: str) -> Times:
    """Returns the quickest of 15 runs of each workload, with its time in seconds.

    The runs are shuffled together, so that a busy spell on the machine cannot fall on one side of a ratio alone.
    """
    flags = ["--benchmark_format=json", "--benchmark_repetitions=15", "--benchmark_min_time=0.1"]
    flags.append("--benchmark_enable_random_interleaving=true")
    report = json.loads(subprocess.run([program, *flags], capture_output=True, check=True).stdout)
    best: Times = {}
    for run in report["benchmarks"]:
        if run.get("error_occurred"):
            sys.exit(f"{run['name']}: {run['error_message']}")
        seconds = run["real_time"] * 1e-9
        name = run["name"].removesuffix("/real_time")
        if run["run_type"] == "iteration" and seconds < best.get(name, {"seconds": float("inf")})["seconds"]:
            best[name] = {**run, "seconds": seconds}
    return best


def peak_megabytes(program: str, workload: str) -> float:
    command = [program, f"--benchmark_filter=^{workload}$", "--benchmark_min_time=0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        return os.wait4(child.pid, 0)[2].ru_maxrss / 1024


def oclgrind_seconds(kernel: str, side: int) -> float:
    """Times Oclgrind's race detector on side × side threads, on one core."""
    threads = side * side
    if kernel == "offset_copy":
        shape, buffer, size = f"{threads} 1 1\n256 1 1", f"<size={8 * threads + 8} double fill=1>", threads
    else:
        shape, buffer, size = f"{side} {side} 1\n32 32 1", f"<size={4 * threads} int fill=1>", side
    source = Path(__file__).resolve().with_name("kernels.cl")
    with tempfile.NamedTemporaryFile("w", suffix=".sim") as simulation:
        simulation.write(f"{source}\n{kernel}\n{shape}\n{buffer}\n{buffer}\n<size=4 int> {size}\n")
        simulation.flush()
        start = time.perf_counter()
        subprocess.run(["oclgrind-kernel", "--data-races", "--num-threads", "1", simulation.name], check=True)
        return time.perf_counter() - start


def oclgrind_rate(kernel: str) -> float:
    """Threads a second. The difference of two sizes leaves out its start-up and compiling."""
    return (512**2 - 32**2) / (oclgrind_seconds(kernel, 512) - oclgrind_seconds(kernel, 32))


def main(program: str) -> None:
    os.environ.update(POCL_MAX_PTHREAD_COUNT="1", POCL_CPU_MAX_CU_COUNT="1")  # Its name before release 4, and since.
    times = run_workloads(program)

    def ratio(slower: str, quicker: str) -> float:
        return times[slower]["seconds"] / times[quicker]["seconds"]

    for name in ["padded_transpose", "offset_copy", "tiled_product", "reduction", "one_thread"]:
        run = times[name]
        print(
            f"{name}: {run['seconds']:.3f} s, {run['instructions'] / run['seconds']:.2e} thread-instructions a second, "
            f"{ratio(name, name + '/plain'):.0f} times a plain loop's time"
        )
    print(f"one thread: {ratio('one_thread', 'one_thread/plain'):.0f} times a plain loop's time (target 100)")
    for name, most in [("tiled_product", 1.5), ("padded_transpose", 3), ("reduction", 4), ("offset_copy", 8)]:
        if f"{name}/pocl" in times:
            print(f"{name}: {ratio(name, name + '/pocl'):.1f} times PoCL's time on one core (target {most})")
        else:
            print(f"{name} beside PoCL: skipped, as the headers of OpenCL are not installed")
    for name, target in [("padded_transpose", 300), ("offset_copy", 200)]:
        if not shutil.which("oclgrind-kernel"):
            print(f"{name} beside Oclgrind: skipped, as the package oclgrind is not installed")
            continue
        ours, theirs = times[name]["threads_run"] / times[name]["seconds"], oclgrind_rate(name)
        print(
            f"{name}: {ours / 1e6:.1f} million threads a second, Oclgrind {theirs / 1e6:.3f}: "
            f"{ours / theirs:.0f} times as fast (target {target})"
        )
    if any(times["tiled_product"][key] != times["tiled_product/two_cores"][key] for key in ["work", "sectors"]):
        sys.exit("Two cores counted differently from one.")
    print(
        f"two cores: {ratio('tiled_product', 'tiled_product/two_cores'):.2f} times as fast as one (target 1.8), "
        f"where two separate emulators get {ratio('tiled_product', 'tiled_product/threads:2'):.2f} times as much done"
    )
    for name, what in [("offset_copy", "elements"), ("launches", "launches")]:
        larger = name + "/ten_times"
        print(
            f"ten times the {what}: {ratio(larger, name):.1f} times the time (target 11), "
            f"{peak_megabytes(program, name):.0f} MB to {peak_megabytes(program, larger):.0f} MB"
        )


if __name__ == "__main__":
    main(sys.argv[1])
