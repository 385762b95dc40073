"""Has release 1 write stored/. Usage: record.py PATH/TO/RELEASE-1/warplab

The files are evidence of what users have on their disks. Never write them with a later warplab.
"""

import shutil
import subprocess
import sys
import time
from pathlib import Path

from scenario import COMMANDS, EMULATOR, FILES, GRADE, PROFILE, STORED, check_command, lay_out

# The progress file holds an absolute path.
FOLDER = Path("/tmp/course")
PROGRAM = sys.argv[1]


def run(*words: str) -> str:
    return subprocess.run([PROGRAM, *words], cwd=FOLDER, stdout=subprocess.PIPE, text=True, check=False).stdout


def grade_until_killed(out: str) -> None:
    with subprocess.Popen([PROGRAM, *GRADE, out], cwd=FOLDER) as grader:
        while not list((FOLDER / out).glob("work/jobs/*/result.json")):
            time.sleep(0.01)
        grader.kill()


def main() -> None:
    FOLDER.mkdir()
    lay_out(FOLDER)
    (STORED / "help").mkdir(parents=True)
    for command in COMMANDS:
        (STORED / "help" / f"{command.replace(' ', '_')}.txt").write_text(run(*command.split(), "--help"))
    for name in FILES:
        run(*check_command(name), "--junit", f"{name}.xml")
    run(*PROFILE, "--json", "profile.json", "--csv", "profile.csv")
    run(*PROFILE, "--metrics", "all", "--json", "metrics.json", "--csv", "metrics.csv")
    (STORED / "metric-names.txt").write_text(run("profile", "--list-metrics"))
    run(*GRADE, "graded")
    grade_until_killed("half-graded")

    # A student who has had full marks, has since gone wrong, and has taken one hint.
    for name in ("full", "strided"):
        shutil.copy(FOLDER / FILES[name], FOLDER / "labs/blend/blend.cu")
        run("check", "blend", *EMULATOR)
    run("hint", "blend", *EMULATOR)

    shutil.copy(FOLDER / ".warplab/progress/blend.json", STORED / "progress.json")
    for name in [
        *(f"{name}.json" for name in [*FILES, "profile", "metrics"]),
        "strided.xml",
        "profile.csv",
        "metrics.csv",
    ]:
        shutil.copy(FOLDER / name, STORED)
    for name in ("graded", "half-graded"):
        shutil.copytree(FOLDER / name, STORED / name)
    shutil.rmtree(FOLDER)


if __name__ == "__main__":
    main()
