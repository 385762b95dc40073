"""Runs clang-tidy on the given files on every core, skipping those that passed before with exactly the same input.

With TIDY_SECONDS it starts no file after that long, and says how many it left. The latest changed go first.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "warplab-tidy"
SETTINGS = (CHECKOUT / ".clang-tidy").read_bytes() + subprocess.check_output(["clang-tidy", "--version"])
DEADLINE = time.monotonic() + float(os.environ.get("TIDY_SECONDS") or "inf")


def flags_of(command: str) -> list[str]:
    """The options that decide what the compiler sees."""
    return [word for word in shlex.split(command) if word.startswith(("-I", "-isystem", "-D", "-std", "-m"))]


def fingerprint(file: Path, flags: list[str]) -> str:
    """Of the file and our headers that it includes, wherever the checkout is."""
    rule = subprocess.run(["g++", "-MM", *flags, file], cwd=CHECKOUT / "build", capture_output=True, check=False)
    digest = hashlib.sha256(SETTINGS + " ".join(flags).replace(str(CHECKOUT), "").encode())
    for name in [str(file), *shlex.split(rule.stdout.decode().replace("\\\n", " "))[2:]]:
        digest.update((CHECKOUT / "build" / name).read_bytes())
    return digest.hexdigest()


def passes(file: Path, flags: list[str]) -> bool | None:
    """None if there was no time to find out."""
    stamp = PASSED / fingerprint(file, flags)
    if stamp.exists():
        return True
    if time.monotonic() > DEADLINE:
        return None
    done = subprocess.run(
        ["clang-tidy", "--quiet", file, "--", *flags], cwd=CHECKOUT / "build", capture_output=True, check=False
    )
    if done.returncode != 0:
        print((done.stdout or done.stderr).decode(errors="replace"), flush=True)
        return False
    stamp.touch()
    return True


def latest_changed_first(files: list[Path]) -> list[Path]:
    history = subprocess.check_output(["git", "log", "--format=", "--name-only"], cwd=CHECKOUT, text=True).split("\n")
    age = {CHECKOUT / name: place for place, name in reversed(list(enumerate(history)))}
    return sorted(files, key=lambda file: age.get(file, -1))


def main() -> None:
    PASSED.mkdir(parents=True, exist_ok=True)
    database = json.loads((CHECKOUT / "build/compile_commands.json").read_text())
    flags = {Path(unit["directory"], unit["file"]).resolve(): flags_of(unit["command"]) for unit in database}
    # What is compiled only at run time, such as a lab's cases, has no flags to go by.
    files = [file for file in (Path(name).resolve() for name in sys.argv[1:]) if file in flags]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda file: passes(file, flags[file]), latest_changed_first(files)))
    if None in results:
        print(f"clang-tidy had no time for {results.count(None)} of {len(files)} files; .ci/lint checks them all.")
    sys.exit(1 if False in results else 0)


if __name__ == "__main__":
    main()
