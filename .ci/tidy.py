"""Runs clang-tidy, on every core, on each C++ file that is one of the given files or includes one of them.

A library that is built as one file is checked as one, which saves reading the standard headers for each of its parts.
A file is skipped only if it has passed on this machine with the same text, headers of ours, flags and checks.
TIDY_SINCE names a commit at which every file passed: only what differs from it then counts as given.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
BUILD = CHECKOUT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "warplab-tidy"
SETTINGS = (CHECKOUT / ".clang-tidy").read_bytes() + subprocess.check_output(["clang-tidy", "--version"])
# Nearly all the time goes on the standard library. This leaves out the bodies of templates that a file does not use.
FASTER = "-fdelayed-template-parsing"


@functools.cache
def included_by(file: Path) -> list[Path]:
    """Our own files that it names in an #include, even one that the preprocessor skips."""
    names = re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', file.read_text(), re.MULTILINE)
    places = (folder / name for name in names for folder in (file.parent, CHECKOUT, CHECKOUT / "common"))
    return [place.resolve() for place in places if place.is_file()]


def with_headers(unit: Path) -> set[Path]:
    found = {unit}
    while more := {header for file in found for header in included_by(file)} - found:
        found |= more
    return found


def flags_of(command: str) -> list[str]:
    """The options that decide what the compiler sees."""
    return [word for word in shlex.split(command) if word.startswith(("-I", "-isystem", "-D", "-std", "-m"))]


def files_from_git(*arguments: str) -> list[Path]:
    names = subprocess.check_output(["git", *arguments], cwd=CHECKOUT, text=True).split("\0")
    return [CHECKOUT / name for name in names if name]


def flags_by_unit() -> dict[Path, list[str]]:
    """For every .cpp file of ours, or the unity file that includes it."""
    database = json.loads((BUILD / "compile_commands.json").read_text())
    built = {(BUILD / unit["file"]).resolve(): flags_of(unit["command"]) for unit in database}
    # Not in this build: the fuzzers, the wheel's extras, and what is compiled at run time, such as a lab's cases.
    cuda = sorted({flag for flags in built.values() for flag in flags if flag.startswith("-isystem")})
    otherwise = ["-std=c++20", "-I..", "-I../common", *cuda]
    units = files_from_git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "*.cpp")
    # The code that is built once for each instruction set is checked once.
    whole_of = {part: unit for unit in sorted(built) if "-unity" in unit.name for part in included_by(unit)}
    wholes = {whole_of.get(unit, unit) for unit in units if unit.is_file()}
    # It is built only by the test that profiles it.
    own = {CHECKOUT / "tests/profile/project/src/main.cpp": ["-I../tests/profile/project/include", "-DSIZE=64"]}
    return {unit: [*built.get(unit, otherwise), *own.get(unit, []), FASTER] for unit in sorted(wholes)}


def changed_since(commit: str) -> set[Path] | None:
    """Committed or not. None if anything may have: this clone lacks the commit, or the checks are others."""
    try:
        names = files_from_git("diff", "-z", "--name-only", "--no-renames", commit, "--")
    except subprocess.CalledProcessError:
        return None
    names += files_from_git("ls-files", "-z", "--others", "--exclude-standard")
    return None if CHECKOUT / ".clang-tidy" in names else set(names)


def passes(unit: Path, flags: list[str]) -> bool:
    # The same wherever the checkout is.
    digest = hashlib.sha256(SETTINGS + " ".join([str(unit), *flags]).replace(str(CHECKOUT), "").encode())
    for file in sorted(with_headers(unit)):
        digest.update(file.read_bytes().replace(bytes(CHECKOUT), b""))
    stamp = PASSED / digest.hexdigest()
    if stamp.exists():
        return True
    done = subprocess.run(["clang-tidy", "--quiet", unit, "--", *flags], cwd=BUILD, capture_output=True, check=False)
    if done.returncode != 0:
        print((done.stdout or done.stderr).decode(errors="replace"), flush=True)
        return False
    stamp.touch()
    return True


def main() -> None:
    PASSED.mkdir(parents=True, exist_ok=True)
    given = {Path(name).resolve() for name in sys.argv[1:]}
    if (commit := os.environ.get("TIDY_SINCE")) and (changed := changed_since(commit)) is not None:
        print(f"clang-tidy: checking what has changed since {commit[:10]}")
        given &= changed
    flags = {unit: flags for unit, flags in flags_by_unit().items() if with_headers(unit) & given}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(passes, flags, flags.values()))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
