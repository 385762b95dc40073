#!/usr/bin/env python3
"""Times `warplab check` beside a bare `nvcc -c` of the same file, and measures its peak memory.

The rounds are interleaved, so that both sides of a ratio see the same machine. A memory lab's row is its slowest file
with full marks. With --quick, it instead times `profile --quick` of a large matrix product. With --gpu, it times
`check transpose --backend gpu` beside NVIDIA's own tools doing the same jobs on a single case.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
EDITED_TARGET, UNCHANGED_TARGET, GPU_TARGET, MEMORY_TARGET_MB = 1.2, 0.2, 0.6, 512
LATER_LABS_TARGET, QUICK_TARGET = 2, 8
MEMORY_LABS = ("offset-copy", "transpose", "stencil-halos", "write-through", "fill-the-gpu")

Command = Sequence[str | Path]

ONE_CASE = """
int main() {
  const int rows = 1024, cols = 1536;
  int *in, *out;
  cudaMalloc(&in, sizeof(int) * rows * cols);
  cudaMalloc(&out, sizeof(int) * rows * cols);
  cudaMemset(in, 1, sizeof(int) * rows * cols);
  transpose(in, out, rows, cols);
  return cudaDeviceSynchronize() != cudaSuccess;
}
"""
NCU_METRICS = [
    *(f"l1tex__t_{unit}_pipe_lsu_mem_global_op_{op}.sum" for unit in ("requests", "sectors") for op in ("ld", "st")),
    *(f"smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_{op}.sum" for op in ("ld", "st")),
]


def seconds(command: Command) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def resident_bytes(pid: str) -> int:
    """Of a process and all below it. Shared pages count once for each process, so this errs on the high side."""
    process = Path("/proc", pid)
    try:
        pages = int((process / "statm").read_text().split()[1])
        children = [child for file in process.glob("task/*/children") for child in file.read_text().split()]
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(map(resident_bytes, children))


def peak_megabytes(command: Command) -> float:
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_bytes(str(process.pid)))
            time.sleep(0.002)
    if process.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return peak / 1e6


def edited(source: Path) -> Path:
    """A copy, with a change to its code that no cache has seen."""
    file = Path(source.name)
    file.write_text(f"{source.read_text()}\nlong long edited_at = {time.time_ns()};\n")
    return file


def reference(lab: str) -> Path:
    return CHECKOUT / "solutions" / lab / f"{lab}.cu"


def with_full_marks(lab: str) -> list[Path]:
    attempts = sorted(reference(lab).parent.glob("attempts/*.cu"))
    return [reference(lab), *(file for file in attempts if "// score: 100\n" in file.read_text())]


def compile_seconds(nvcc: str, source: Path) -> float:
    return seconds([nvcc, "-c", "-arch=sm_90", edited(source), "-o", "bare.o"])


def against(value: float, target: float, digits: int = 2) -> str:
    return f"{value:.{digits}f}" + ("" if value <= target else f" (over {target})")


@dataclass
class Cost:
    """Times are in bare compiles."""

    after_edit: float
    unchanged: float
    megabytes: float


def cost_of(warplab: Path, nvcc: str, lab: str, source: Path, rounds: int) -> Cost:
    check: Command = [warplab, "check", lab, edited(source), "--backend", "emulator"]
    seconds(check)  # The lab's own parts are compiled once, on first use.
    after_edit, unchanged = [], []
    for _ in range(rounds):
        bare = compile_seconds(nvcc, source)
        after_edit.append(seconds(check) / bare)
        unchanged.append(seconds(check) / bare)
    edited(source)
    return Cost(statistics.median(after_edit), statistics.median(unchanged), peak_megabytes(check))


def without_gpu(warplab: Path, nvcc: str, labs: Sequence[str], rounds: int) -> None:
    print("| Lab | File | `check` after an edit | `check`, unchanged | Peak memory, MB |\n|---|---|---|---|---|")
    for lab in labs:
        files = with_full_marks(lab) if lab in MEMORY_LABS else [reference(lab)]
        costs = {file: cost_of(warplab, nvcc, lab, file, rounds) for file in files}
        slowest = max(costs, key=lambda file: costs[file].after_edit)
        target = EDITED_TARGET if lab in MEMORY_LABS else LATER_LABS_TARGET
        print(
            f"| {lab} | {slowest.name} | {against(costs[slowest].after_edit, target)} "
            f"| {against(max(cost.unchanged for cost in costs.values()), UNCHANGED_TARGET)} "
            f"| {against(max(cost.megabytes for cost in costs.values()), MEMORY_TARGET_MB, 0)} |",
            flush=True,
        )


def quick(warplab: Path, nvcc: str, rounds: int) -> None:
    source = CHECKOUT / "benchmarks/large_product.cu"
    profile: Command = [warplab, "profile", edited(source), "--backend", "emulator", "--json"]
    whole_seconds = seconds([*profile, "whole.json"])
    ratios = [1 / compile_seconds(nvcc, source) * seconds([*profile, "quick.json", "--quick"]) for _ in range(rounds)]
    whole, scaled = (json.loads(Path(name).read_text())["launches"][0] for name in ("whole.json", "quick.json"))
    error = max(abs(scaled["counters"][name] / count - 1) for name, count in whole["counters"].items() if count)
    print(f"--quick takes {against(statistics.median(ratios), QUICK_TARGET)} bare compiles.")
    print(f"Its counts are at most {error:.2%} from those of the whole run, which takes {whole_seconds:.0f} s.")


def with_gpu(warplab: Path, nvcc: str, rounds: int) -> None:
    check: Command = [warplab, "check", "transpose", edited(reference("transpose")), "--backend", "gpu"]
    seconds(check)
    tools: list[Command] = [
        [nvcc, "-arch=native", "-lineinfo", "one_case.cu", "-o", "one_case"],
        ["./one_case"],
        ["compute-sanitizer", "--tool", "memcheck", "./one_case"],
        ["compute-sanitizer", "--tool", "racecheck", "./one_case"],
        ["ncu", "--metrics", ",".join(NCU_METRICS), "./one_case"],
    ]
    theirs, ours = [], []
    for _ in range(rounds):
        Path("one_case.cu").write_text(edited(reference("transpose")).read_text() + ONE_CASE)
        theirs.append(sum(map(seconds, tools)))
        ours.append(seconds(check))
    ratio = statistics.median(a / b for a, b in zip(ours, theirs, strict=True))
    print("| NVIDIA's tools on one case, s | `check --backend gpu` after an edit, s | Ratio |\n|---|---|---|")
    print(f"| {statistics.median(theirs):.2f} | {statistics.median(ours):.2f} | {against(ratio, GPU_TARGET)} |")


def main() -> None:
    every_lab = sorted(file.parent.name for file in CHECKOUT.glob("labs/*/lab.toml"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labs", nargs="*", default=every_lab)
    parser.add_argument("--warplab", type=Path, default=CHECKOUT / "build/grader/cli/warplab")
    parser.add_argument("--nvcc", default=os.environ.get("WARPLAB_NVCC") or shutil.which("nvcc"))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--gpu", action="store_true")
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    if options.nvcc is None:
        parser.error("there is no nvcc on PATH: name one with --nvcc")
    warplab, nvcc = options.warplab.resolve(), os.path.abspath(shutil.which(options.nvcc) or options.nvcc)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(WARPLAB_CACHE=f"{folder}/cache", WARPLAB_NVCC=nvcc)
        if options.gpu:
            with_gpu(warplab, nvcc, options.rounds)
        elif options.quick:
            quick(warplab, nvcc, options.rounds)
        else:
            without_gpu(warplab, nvcc, options.labs, options.rounds)


if __name__ == "__main__":
    main()
