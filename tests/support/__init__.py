"""What the end-to-end tests share. Meson runs them with `env: test_env`; by hand, set PYTHONPATH=tests."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parents[2]
WARPLAB = Path(os.environ.get("WARPLAB", CHECKOUT / "build/grader/cli/warplab")).resolve()
NVCC = os.environ.get("WARPLAB_NVCC", "nvcc")
TIMEOUT_SECONDS = 600
ORDER = {
    manifest.parent.name: int(re.findall(r"^order = (\d+)", manifest.read_text(), re.M)[0])
    for manifest in CHECKOUT.glob("labs/*/lab.toml")
}
LABS = sorted(ORDER, key=ORDER.__getitem__)
# The first step of the lab transpose: right, with strided stores, and so worth part of the marks.
NAIVE_TRANSPOSE = CHECKOUT / "solutions/transpose/attempts/step-1-naive.cu"
# A Python environment that `scripts/setup --ci` makes.
TEST_TOOLS = CHECKOUT / ".warplab/test-tools"


class ResultWithReasons(unittest.TextTestResult):
    """Says what was skipped and why, as unittest itself does only with -v. scripts/test_results.py gathers these."""

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        super().addSkip(test, reason)
        if not self.showAll:
            self.stream.writeln(f"\n{test} ... skipped {reason!r}")


unittest.TextTestRunner.resultclass = ResultWithReasons


def warplab(
    *arguments: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None, stdin: str = ""
) -> subprocess.CompletedProcess[str]:
    """Runs the program. `env` is added to our own environment."""
    return subprocess.run(
        [WARPLAB, *arguments],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=TIMEOUT_SECONDS,
        check=False,
    )


def check(lab: str, file: Path, *options: str, env: Mapping[str, str] | None = None) -> dict[str, Any]:
    """The JSON of `warplab check` on the emulator. Fails the test if there is no grade."""
    done = warplab("check", lab, "--backend", "emulator", "--json", "-", *options, "--", file, env=env)
    if done.returncode not in (0, 1):
        raise AssertionError(f"no grade for {file} (status {done.returncode}):\n{done.stdout}{done.stderr}")
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def check_named(result: Mapping[str, Any], check_id: str) -> dict[str, Any]:
    found: dict[str, Any] = next(each for each in result["checks"] if each["id"] == check_id)
    return found


def reference_solution(lab: str) -> Path:
    (only,) = (CHECKOUT / "solutions" / lab).glob("*.cu")
    return only


def flat(text: str) -> str:
    """On one line, as wrapping may fall anywhere."""
    return " ".join(text.split())


def line_of(file: Path, ending: str) -> int:
    """The number of the one line that ends so."""
    (number,) = (n for n, line in enumerate(file.read_text().splitlines(), 1) if line.endswith(ending))
    return number


def skip_if_no_gpu(done: subprocess.CompletedProcess[str]) -> None:
    """For a command that was given `--backend gpu`."""
    if "Cannot use --backend gpu" in done.stderr:
        raise unittest.SkipTest("there is no GPU whose counters can be read")


def nvcc_knows(architecture: str) -> bool:
    return architecture in subprocess.check_output([NVCC, "--list-gpu-code"], text=True).split()


def install_with_pretend_gpu(prefix: Path) -> Path:
    """Installs warplab with $PRETEND_WORKER as its GPU worker, and returns the program. $PRETEND_GPU is the card."""
    helpers = prefix / "libexec/warplab"
    for folder in (helpers, prefix / "bin", prefix / "share"):
        folder.mkdir(parents=True)
    (prefix / "share/warplab").symlink_to(CHECKOUT)
    (helpers / "warplab-gpu").symlink_to(os.environ["PRETEND_WORKER"])
    for name in ("emulator/warplab-emulator", "standin/libstandin.a"):
        (helpers / Path(name).name).symlink_to(WARPLAB.parents[1] / name)
    return Path(shutil.copy(WARPLAB, prefix / "bin/warplab"))


def process_status(process: int | str) -> tuple[str, str, int] | None:
    """Its name, state and parent, or nothing if it is gone."""
    try:
        name, _, rest = Path(f"/proc/{process}/stat").read_text().partition("(")[2].rpartition(")")
    except OSError:
        return None
    return name, rest.split()[0], int(rest.split()[1])


def descendants(ancestor: int) -> dict[int, str]:
    """The name of each process below this one, by its id."""
    table = {int(each): process_status(each) for each in os.listdir("/proc") if each.isdigit()}
    found = {ancestor: ""}
    while more := {each: row[0] for each, row in table.items() if row and row[2] in found and each not in found}:
        found.update(more)
    return found


def wait_until(condition: Callable[[], Any], what: str, seconds: float = 120) -> Any:
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.05)
    return value


class FolderTest(unittest.TestCase):
    """Each test gets a fresh `self.folder`."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()

    def save(self, name: str, content: str | bytes) -> Path:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file
