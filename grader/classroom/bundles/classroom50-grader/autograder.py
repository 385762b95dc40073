"""Classroom 50 runs this in a student's checkout, and reads ./result.json. Any exit status but 0 means no grade."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
WHEEL = Path(".github/warplab/@WHEEL@")
WHEEL_SHA256 = "@WHEEL_SHA256@"


def main() -> int:
    Path("result.json").unlink(missing_ok=True)
    if not WHEEL.is_file() or hashlib.sha256(WHEEL.read_bytes()).hexdigest() != WHEEL_SHA256:
        print(f"::error::{WHEEL} is not the template's. Put it back, and submit again.")
        return 2
    shutil.copy(WHEEL, HERE)
    with tempfile.TemporaryDirectory() as scratch:
        # A self-hosted runner may have warplab installed already.
        prefix = Path(os.environ.get("WARPLAB_PREFIX", Path(scratch) / "warplab"))
        environment = {**os.environ, "WARPLAB_PREFIX": str(prefix)}
        if not (prefix / "bin/warplab").exists():
            # Not in the checkout, where Python would import the student's modules.
            subprocess.run(["sh", "install.sh"], cwd=HERE, env=environment, check=True)
        grade = ["sh", str(HERE / "grade.sh"), "github", ".", "--results", "result.json"]
        return subprocess.run(grade, env=environment, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
