#!/usr/bin/env python3
"""On a machine with a GPU and Nsight Compute, records what the probes print and count. Usage: record.py [FOLDER]"""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from timing.record import profile  # noqa: E402

PROJECT = HERE.parent / "project"
PARTS = ["main.cpp", "sum.c", "left/steps.cu", "right/steps.cu", "caller.cu", "callee.cu"]
# The words for nvcc, which `warplab profile` takes too.
PROBES = {
    "blas": [str(HERE / "blas.cu"), "-lcublas"],
    "graphs": [str(HERE / "graphs.cu")],
    "graph_errors": [str(HERE / "graph_errors.cu")],
    "registered": [str(HERE / "registered.cu")],
    "project": [*(str(PROJECT / "src" / part) for part in PARTS), f"-I{PROJECT}/include", "-DSIZE=1024", "-rdc=true"],
}
COUNTED = ["graphs", "registered", "project"]
METRICS = {
    "global_load_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "global_load_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "global_store_requests": "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "global_store_sectors": "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "shared_load_wavefronts": "smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "shared_store_wavefronts": "smsp__sass_l1tex_data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
    "warp_instructions": "smsp__inst_executed.sum",
}


def build(name: str, folder: Path) -> Path:
    subprocess.run(["nvcc", "-arch=sm_90", "-o", folder / name, *PROBES[name]], check=True)
    return folder / name


def counts(program: Path) -> str:
    """A line for each launch. They are sorted, since a graph's branches run in any order."""
    _, measured = profile(program, list(METRICS.values()))
    launches = sorted([round(launch[metric]) for metric in METRICS.values()] for launch in measured)
    return "".join("\t".join(map(str, row)) + "\n" for row in [list(METRICS), *launches])


def main() -> None:
    out = Path(sys.argv[1]) if len(sys.argv) > 1 else HERE
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        for program in list(pool.map(lambda name: build(name, Path(folder)), PROBES)):
            (out / f"{program.name}.txt").write_bytes(subprocess.check_output([program]))
            if program.name in COUNTED:
                (out / f"{program.name}.tsv").write_text(counts(program))


if __name__ == "__main__":
    main()
