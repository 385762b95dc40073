"""Measures the programs here with Nsight Compute, and writes their tables. It needs a GPU.

Usage: record.py FOLDER PROGRAM.cu ... [--device CARD]
"""

import argparse
import csv
import io
import statistics
import subprocess
import tempfile
from pathlib import Path

TIME = "gpu__time_duration.sum"
WAVEFRONTS = "smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_"
PEAK = ".avg.pct_of_peak_sustained_elapsed"


def flops(prefix: str) -> dict[str, int]:
    weights = {"add": 1, "mul": 1, "fma": 2}
    return {f"smsp__sass_thread_inst_executed_op_{prefix}{kind}_pred_on.sum": n for kind, n in weights.items()}


# Each column is a sum of metrics, with weights.
COLUMNS = {
    "warp_instructions": {"smsp__inst_executed.sum": 1},
    "lane_instructions": {"smsp__thread_inst_executed.sum": 1},
    "fp32_flops": flops("f"),
    "fp64_flops": flops("d"),
    "divergent_branches": {"smsp__sass_branch_targets_threads_divergent.sum": 1},
    "local_load_sectors": {"l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum": 1},
    "local_store_sectors": {"l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum": 1},
    "tensor_instructions": {
        "smsp__inst_executed_pipe_tensor.sum": 1,
        "smsp__inst_executed_pipe_tensor_op_hmma_type_hfma2.sum": -1,
    },
    "global_load_sectors": {"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum": 1},
    "global_store_sectors": {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum": 1},
    "shared_load_wavefronts": {WAVEFRONTS + "ld.sum": 1, WAVEFRONTS + "ldsm.sum": 1},
    "shared_store_wavefronts": {WAVEFRONTS + "st.sum": 1, WAVEFRONTS + "stsm.sum": 1},
    "l2_read_sectors": {"l1tex__m_xbar2l1tex_read_sectors.sum": 1},
    "l2_write_sectors": {"l1tex__m_l1tex2xbar_write_sectors.sum": 1},
    "dram_read_bytes": {"dram__bytes_read.sum": 1},
    "dram_write_bytes": {"dram__bytes_write.sum": 1},
    "occupancy_percent": {"sm__warps_active.avg.pct_of_peak_sustained_active": 1},
    "issue_percent": {"smsp__issue_active" + PEAK: 1},
    "sm_percent": {"sm__throughput" + PEAK: 1},
    "l1_percent": {"l1tex__throughput" + PEAK: 1},
    "l2_percent": {"lts__throughput" + PEAK: 1},
    "dram_percent": {"dram__throughput" + PEAK: 1},
}


def profile(program: Path, metrics: list[str]) -> tuple[list[str], list[dict[str, float]]]:
    """The names that the program printed, and the metrics of each launch."""
    log = program.with_suffix(".csv")
    command = ["ncu", "--clock-control", "none", "--csv", "--page", "raw", "--print-units", "base", "--log-file", log]
    names = subprocess.check_output([*command, "--metrics", ",".join(metrics), program], text=True).split()
    table = "".join(line for line in log.read_text().splitlines(keepends=True) if line.startswith('"'))
    _units, *rows = csv.DictReader(io.StringIO(table))
    return names, [{metric: float(row[metric].replace(",", "")) for metric in metrics} for row in rows]


def record(source: Path, table: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, source.stem)
        subprocess.check_call(["nvcc", "-std=c++17", "-O2", "-arch=native", "-lineinfo", source, "-o", program])
        times = [profile(program, [TIME])[1] for _ in range(3)]
        names, launches = profile(program, [metric for column in COLUMNS.values() for metric in column])
    lines = ["\t".join(["launch", "time_us", *COLUMNS])]
    for name, launch, *runs in zip(names, launches, *times, strict=True):
        time = statistics.median(run[TIME] for run in runs) / 1000
        sums = (sum(launch[metric] * weight for metric, weight in column.items()) for column in COLUMNS.values())
        lines.append("\t".join([name, f"{time:.2f}", *(f"{value:.12g}" for value in sums)]))
    table.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("programs", nargs="+", type=Path)
    parser.add_argument("--device", default="h100")
    arguments = parser.parse_args()
    ending = ".tsv" if arguments.device == "h100" else f".{arguments.device}.tsv"
    for each in arguments.programs:
        record(each, arguments.folder / (each.stem + ending))
