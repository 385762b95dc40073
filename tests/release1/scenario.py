"""What release 1 was asked to do. record.py stored its answers, and release1_test.py asks today's warplab the same."""

import shutil
from pathlib import Path

HERE = Path(__file__).resolve().parent
STORED = HERE / "stored"

COMMANDS = [
    *("check", "profile", "bench", "init", "list", "read", "watch", "hint", "reset", "doctor", "completion", "grade"),
    *(f"export {target}" for target in ("starter", "gradescope", "prairielearn", "autolab", "github")),
    *("lab new", "lab verify", "autograde", "grade-task"),
]

FILES = {
    "full": "solutions/blend/blend.cu",
    "strided": "solutions/blend/attempts/strided.cu",
    "wrong": "solutions/blend/attempts/wrong.cu",
    "race": "solutions/blend/attempts/race.cu",
}
EMULATOR = ["--backend", "emulator"]
PROFILE = ["profile", "program.cu", *EMULATOR, "--quiet"]
GRADE = ["grade", "blend", "download", "--gradebook", "canvas.csv", "--jobs", "1", "--out"]

# As Canvas names them. s04 hands in nothing.
DOWNLOAD = {
    "s01_101_9001_blend.cu": "full",
    "s02_LATE_102_9002_blend.cu": "strided",
    "s03_103_9003_blend.cu": "wrong",
}
GRADEBOOK = """Student,ID,SIS Login ID,Section,Quiz (7),Blend (8)
    Points Possible,,,,5,20
s01,101,s01,A,5,
s02,102,s02,A,4,
s03,103,s03,A,3,
s04,104,s04,A,2,
"""


def check_command(name: str) -> list[str]:
    return ["check", "blend", FILES[name], *EMULATOR, "--seed", "7", "--json", f"{name}.json"]


def lay_out(folder: Path) -> None:
    """An instructor's course folder, with a download and a gradebook in it."""
    shutil.copytree(HERE / "course", folder, dirs_exist_ok=True)
    shutil.copy(HERE / "program.cu", folder)
    (folder / "download").mkdir()
    for name, file in DOWNLOAD.items():
        shutil.copy(folder / FILES[file], folder / "download" / name)
    (folder / "canvas.csv").write_text(GRADEBOOK)
