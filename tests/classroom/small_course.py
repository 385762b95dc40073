"""A course whose transpose lab has only a few small cases, and submissions for it."""

import csv
import re
import shutil
from pathlib import Path

from support import CHECKOUT, NAIVE_TRANSPOSE, FolderTest, reference_solution

SECRET = "a private seed"
FULL = reference_solution("transpose").read_text()
# 55 in this course, where `correct` is worth 40 and `bank-conflicts` 15.
NAIVE = NAIVE_TRANSPOSE.read_text()
STUB = (CHECKOUT / "labs/transpose/.stub").read_text()

CASES = """[cases]
parameters = ["rows", "cols"]
correctness = [[1, 1], [33, 31]]
counted = [[64, 96]]
# A prime.
hidden = [[1, 7919]]
bench = [2048, 2048]

"""

COURSE_FILE = f"""format = 1
seed = "{SECRET}"
backend = "emulator"

[points.transpose]
correct = 40
bank-conflicts = 15
"""


class CourseTest(FolderTest):
    """`self.folder` is an instructor's course folder."""

    def setUp(self) -> None:
        super().setUp()
        self.lab = self.folder / "labs/transpose"
        shutil.copytree(CHECKOUT / "labs/transpose", self.lab)
        manifest = self.lab / "lab.toml"
        manifest.write_text(re.sub(r"\[cases\].*?(?=\[\[check\]\])", CASES, manifest.read_text(), count=1, flags=re.S))
        self.save("solutions/transpose/transpose.cu", FULL)
        self.save("course.toml", COURSE_FILE)
        self.out = self.folder / "out"

    def grades(self) -> dict[str, dict[str, str]]:
        with (self.out / "grades.csv").open(encoding="utf-8", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    def scores(self) -> dict[str, str]:
        """Each student's score, or else their status."""
        return {student: row["score"] or row["status"] for student, row in self.grades().items()}

    def results(self) -> dict[Path, int]:
        """When each result was written."""
        return {file: file.stat().st_mtime_ns for file in self.out.glob("work/jobs/*/result.json")}
