"""Prints the nvcc to build with, then the folders of its toolkit's headers. Exits 1 if there is none that will do."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# The same range as grader/toolchain/toolkit.cpp, which makes this choice again wherever the program runs.
SUPPORTED = ((12, 6), (14, 0))
CHECKOUT = Path(__file__).resolve().parent.parent


def candidates() -> Iterator[Path]:
    roots = [CHECKOUT / ".warplab/cuda/nvidia/cu13"]
    if "--wheels" in sys.argv:
        roots[:0] = [Path(folder) / "nvidia/cu13" for folder in sys.path if folder]
    roots += [Path(os.environ[name]) for name in ("CUDA_HOME", "CUDA_PATH") if os.environ.get(name)]
    yield from (root / "bin/nvcc" for root in roots)
    if on_path := shutil.which("nvcc"):
        yield Path(on_path)
    yield Path("/usr/local/cuda/bin/nvcc")


def is_supported(nvcc: Path) -> bool:
    try:
        banner = subprocess.run([nvcc, "--version"], capture_output=True, text=True, check=False).stdout
    except OSError:
        return False
    release = re.search(r"release (\d+)\.(\d+)", banner)
    return release is not None and SUPPORTED[0] <= (int(release[1]), int(release[2])) < SUPPORTED[1]


def header_folders(root: Path) -> list[Path]:
    """Where the runtime's and CUPTI's headers are, or nothing if either is missing."""
    places = [root / "include", *root.glob("targets/*/include"), root / "extras/CUPTI/include"]
    folders: list[Path] = []
    for header in ("cuda_runtime.h", "cupti_range_profiler.h"):
        holders = [place for place in places if (place / header).exists()]
        if not holders:
            return []
        if holders[0] not in folders:
            folders.append(holders[0])
    return folders


def main() -> None:
    for nvcc in (candidate.resolve() for candidate in candidates()):
        if is_supported(nvcc) and (folders := header_folders(nvcc.parent.parent)):
            print(nvcc, *folders, sep="\n")
            return
    sys.exit("found no CUDA Toolkit from 12.6 to 13.x with CUPTI. scripts/setup installs one in the checkout.")


if __name__ == "__main__":
    main()
