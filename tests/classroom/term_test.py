"""A class of 60 goes through three labs on Canvas, as docs/instructors.md tells it. Every gradebook cell is checked."""

import json
import subprocess
import unittest
import zipfile

from support import WARPLAB, wait_until
from tiny_course import ANSWERS, TinyCourse

STUDENTS = range(1, 61)
LABS = {"first": 10, "pairs": 20, "third": 100}  # Their points in the gradebook.
COURSE = """format = 1
seed = "private"
backend = "emulator"

[late]
percent_per_day = 10

[labs.first]
due = 2026-10-05T23:59:00

[labs.pairs]
groups = "pairs.csv"

[labs.third]
column = "Final lab"
"""


def login(n: int) -> str:
    return f"s{n:02}"


def canvas_file(n: int, lab: str, late: bool = False) -> str:
    return f"student{n:02}{'_LATE' if late else ''}_{100 + n}_{9000 + n}_{lab}.cu"


def earned(n: int) -> int:
    return (100, 30, 100, 0, 30)[n % 5]


def gradebook(scores: dict[str, dict[int, float]]) -> bytes:
    lines = [
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Lab 1: First (8),Lab 2: Pairs (9),Final lab (10)",
        "    Points Possible,,,,,5,10,20,100",
    ]
    for n in STUDENTS:
        cells = [f"{scores[lab][n] * most / 100:g}" if n in scores.get(lab, {}) else "" for lab, most in LABS.items()]
        lines.append(f'"{n:02}, Stüdent",{100 + n},{n:05},{login(n)},A,{n % 6},{",".join(cells)}')
    return "\r\n".join([*lines, f'"Student, Test",999,,{"e" * 40},A,,,,', ""]).encode()


class Term(TinyCourse):
    def grade(self, status: int, lab: str, source: str, *options: str) -> str:
        return self.run_for(status, "grade", lab, source, "--out", lab, "--gradebook", "canvas.csv", *options)

    def upload(self, lab: str) -> None:
        """The gradebook that Canvas exports next is the one that went up."""
        filled = (self.folder / lab / "gradebook.csv").read_bytes()
        self.assertEqual(filled.decode(), gradebook(self.scores).decode())
        self.save("canvas.csv", filled)

    def feedback(self, lab: str) -> dict[str, bytes]:
        return {file.name: file.read_bytes() for file in (self.folder / lab / "feedback").iterdir()}

    def first_lab_has_late_work(self) -> None:
        files = {canvas_file(n, "first", late=n in (5, 10, 15)): earned(n) for n in STUDENTS if n < 59}
        self.download("first.zip", {**files, "studenttest_999_1_first.cu": 100})
        scores = self.scores["first"] = {n: earned(n) for n in STUDENTS if n < 59 and n not in (5, 10, 15)}
        self.assertIn("student05, student10, student15: marked late", self.grade(1, "first", "first.zip"))
        self.upload("first")

        times = {5: "2026-10-06 08:00", 10: "2026-10-08 00:30", 15: "2026-10-08 00:30"}
        self.save("handed-in.csv", "student,lab,time\n" + "".join(f"{login(n)},first,{t}\n" for n, t in times.items()))
        self.save("extensions.csv", "student,lab,days,reason\ns15,first,2,a conference\n")
        self.grade(0, "first", "first.zip")
        scores |= {5: 90, 10: 70, 15: 90}
        self.upload("first")
        told = json.loads(self.feedback("first")["student15.json"])
        steps = [(step["kind"], step["before"], step["after"]) for step in told["adjustments"]]
        self.assertEqual((told["score"], told["final_score"]), (100, 90))
        self.assertEqual(steps, [("extension", 100, 100), ("late", 100, 90)])

        before = self.feedback("first")
        self.save("mail/first.cu", ANSWERS[30])
        self.grade(0, "first", "mail/first.cu", "--add", "--student", "s59", "--handed-in", "2026-10-07 12:00")
        self.save("mended/s03.cu", ANSWERS[100])
        self.assertIn("student03: 0/100 → 100/100 (a different file", self.grade(0, "first", "mended", "--add"))
        scores |= {59: 24, 3: 100}
        self.upload("first")
        after = self.feedback("first")
        self.assertEqual({name for name in before if before[name] != after[name]}, {"student03.html", "student03.json"})

        self.assertNotIn("move", self.grade(0, "first", "first.zip"))
        self.upload("first")

    def second_lab_is_in_pairs_and_is_killed(self) -> None:
        # The last pair hands in nothing, and it is now one member and now the other whom Canvas names.
        pairs = {k: (2 * k - 1, 2 * k) for k in range(1, 31)}
        self.save("pairs.csv", "student,group\n" + "".join(f"{login(n)},p{k}\n" for k in pairs for n in pairs[k]))
        self.download("pairs.zip", {canvas_file(pairs[k][k % 2], "pairs"): earned(k) for k in pairs if k < 30})
        command = [WARPLAB, "grade", "pairs", "pairs.zip", "--out", "pairs", "--gradebook", "canvas.csv", "--jobs", "1"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as grader:
            wait_until(lambda: list(self.folder.glob("pairs/work/jobs/*/result.json")), "a first result")
            grader.kill()
        self.assertFalse((self.folder / "pairs/gradebook.csv").exists())

        self.assertIn("kept from an earlier run", self.grade(0, "pairs", "pairs.zip"))
        self.scores["pairs"] = {n: earned(k) for k in pairs if k < 30 for n in pairs[k]}
        self.upload("pairs")

        self.save("mail/s05.cu", ANSWERS[30])
        self.grade(0, "pairs", "mail/s05.cu", "--add")
        self.scores["pairs"] |= {5: 30, 6: 30}
        self.upload("pairs")

        self.run_for(0, "export", "similarity", "pairs", "pairs", "--out", "alike")
        self.assertEqual(len(list(self.folder.glob("alike/submissions/*/pairs.cpp"))), 29)
        self.assertEqual((self.folder / "alike/submissions/p3/pairs.cpp").read_text().strip(), ANSWERS[30].strip())
        self.assertIn("TODO", (self.folder / "alike/base/pairs.cpp").read_text())

    def third_lab_changes_after_an_override(self) -> None:
        self.download("third.zip", {canvas_file(n, "third"): earned(n + 1) for n in STUDENTS if n != 7})
        self.save("overrides.csv", "student,lab,score,reason\ns05,third,55.5,<b>oral</b> exam\ns07,third,80,ill\n")
        self.grade(0, "third", "third.zip")
        scores = self.scores["third"] = {n: earned(n + 1) for n in STUDENTS} | {5: 55.5, 7: 80}
        self.upload("third")
        with zipfile.ZipFile(self.folder / "third/feedback.zip") as returned:
            page = returned.read("student05_105_9005_third-feedback.html").decode()
        self.assertRegex(page, r"&lt;b&gt;oral&lt;/b&gt; exam</td><td[^>]*>30</td><td[^>]*>55.5<")

        self.third.write_text(self.third.read_text().replace("max = 1.02", "max = 40"))
        regrade = ["regrade", "third", "third", "--gradebook", "canvas.csv"]
        before = self.feedback("third")
        self.assertIn("30/100 → 100/100 (coalesced 0 to 70)", self.run_for(0, *regrade))
        moved = [n for n in STUDENTS if scores[n] == 30]
        self.assertEqual(self.column("third/changes.csv", "checks"), {f"student{n:02}": "coalesced" for n in moved})
        self.upload("third")
        self.assertEqual(self.feedback("third"), before)

        self.run_for(0, *regrade, "--apply")
        scores |= dict.fromkeys(moved, 100)
        self.upload("third")

    def test_a_term(self) -> None:
        *_, self.third = [self.add_lab(lab) for lab in LABS]
        self.save("course.toml", COURSE)
        self.scores: dict[str, dict[int, float]] = {}
        self.save("canvas.csv", gradebook({}))
        self.first_lab_has_late_work()
        self.second_lab_is_in_pairs_and_is_killed()
        self.third_lab_changes_after_an_override()

        self.save("empty.csv", gradebook({}))
        self.run_for(0, "term", *LABS, "--out", "term", "--gradebook", "empty.csv")
        self.assertEqual((self.folder / "term/term-gradebook.csv").read_bytes(), gradebook(self.scores))
        totals = {login(n): f"{sum(self.scores[lab].get(n, 0) for lab in LABS):g}" for n in STUDENTS}
        self.assertEqual(self.column("term/term.csv", "total", key="login"), totals)
        page = (self.folder / "term/term.html").read_text()
        self.assertIn('href="../third/feedback/student05.html"', page)
        self.assertRegex(page, r"<td>first</td><td><code>coalesced</code></td><td[^>]*>24<")


if __name__ == "__main__":
    unittest.main()
