"""What release 1 (commit 89acfb7) offered still works, and what it stored still opens.

Everything in stored/ was written by that release: see record.py. These tests stay for good. Messages may be reworded,
and new fields, columns and flags may follow the old ones.
"""

import csv
import json
import re
import shutil
import unittest
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from scenario import COMMANDS, EMULATOR, FILES, GRADE, PROFILE, STORED, check_command, lay_out
from support import CHECKOUT, FolderTest, warplab

# Only the type of these is promised: they are for people, or depend on the machine, the compiler or the version.
FREE_TEXT = {"message", "title", "summary", "withheld", "compiler_output", "note"}
OF_THE_BUILD = {"ptx_hash", "warplab_version", "nvcc_version", "registers", "thread_instructions"}
FREE_LISTS = {"notes", "confinement", "timings"}
# Empty without a GPU in release 1, and now estimated.
READINGS = {"achieved_occupancy", "achieved_occupancy_percent", "l2_read_sectors", "l2_write_sectors"}
# A race happens many times over. Which of them is described, and how many are met, is up to the detector.
OF_ONE_SIGHTING = re.compile(r"hazards\[\d+\]\.(case|block|thread|count)$")
# A list that may gain items, and the field that tells them apart.
OPEN_LISTS = {"diagnoses": "pattern", "hazards": "kind"}

BUNDLED = {
    "fill-the-gpu": {"correct": 30, "fills": 35, "few-atomics": 20, "coalesced-loads": 15},
    "offset-copy": {"correct": 30, "aligned": 40, "wide": 30},
    "stencil-halos": {"correct": 30, "reuse": 25, "aligned-halos": 25, "wide": 20},
    "transpose": {"correct": 30, "coalesced-loads": 15, "coalesced-stores": 30, "bank-conflicts": 25},
    "write-through": {"correct": 30, "fewer-stores": 20, "balanced": 30, "coalesced-loads": 20},
}


def kind(value):
    return float if type(value) is int else type(value)


def rows_of(file: Path):
    with file.open(encoding="utf-8", newline="") as text:
        return list(csv.reader(text))


def options_in(help_text: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", help_text))


class Release1(FolderTest):
    def setUp(self) -> None:
        super().setUp()
        lay_out(self.folder)

    def run_for(self, status: int, *words: str) -> str:
        done = warplab(*words, cwd=self.folder)
        self.assertEqual(done.returncode, status, f"{words}\n{done.stdout}{done.stderr}")
        return done.stdout

    def assert_keeps(self, old, new, path: str) -> None:
        name = path.rpartition(".")[2]
        self.assertEqual(kind(new), kind(old), path)
        if name in FREE_TEXT | OF_THE_BUILD | FREE_LISTS or OF_ONE_SIGHTING.search(path):
            return
        if isinstance(old, dict):
            self.assertEqual(list(new)[: len(old)], list(old), f"the fields of {path}")
            for key, value in old.items():
                self.assert_keeps(value, new[key], f"{path}.{key}")
        elif isinstance(old, list):
            if key := OPEN_LISTS.get(name):
                new = [item for item in new if item[key] in {each[key] for each in old}]
            if name == "diagnoses" and ".kernels[" in path:  # A profile's come in order of estimated time.
                old, new = (sorted(items, key=lambda item: item["pattern"]) for items in (old, new))
            self.assertEqual(len(new), len(old), path)
            for index, pair in enumerate(zip(old, new)):
                self.assert_keeps(*pair, f"{path}[{index}]")
        elif isinstance(old, float):
            self.assertAlmostEqual(new, old, msg=path)
        else:
            self.assertEqual(new, old, path)

    def assert_same_json(self, stored: str, written: str = "") -> None:
        old, new = (json.loads(file.read_text()) for file in (STORED / stored, self.folder / (written or stored)))
        self.assert_keeps(old, new, stored.removesuffix(".json"))

    def assert_same_table(self, stored: str, written: str = "") -> None:
        old, new = rows_of(STORED / stored), rows_of(self.folder / (written or stored))
        self.assertEqual(new[0][: len(old[0])], old[0])
        fixed = [column for column, title in enumerate(old[0]) if title not in FREE_TEXT | OF_THE_BUILD | READINGS]
        self.assertEqual(*([[row[column] for column in fixed] for row in rows] for rows in (new, old)))

    def assert_class_is_whole(self, out: str) -> None:
        self.assert_same_table("graded/grades.csv", f"{out}/grades.csv")
        self.assertEqual(
            *((folder / "gradebook.csv").read_bytes() for folder in (self.folder / out, STORED / "graded"))
        )
        for student in ("s01", "s02", "s03"):
            self.assert_same_json(f"graded/feedback/{student}.json", f"{out}/feedback/{student}.json")
            self.assertIn(f'href="feedback/{student}.html"', (self.folder / out / "class.html").read_text())
        with (
            zipfile.ZipFile(STORED / "graded/feedback.zip") as old,
            zipfile.ZipFile(self.folder / out / "feedback.zip") as new,
        ):
            self.assertEqual(new.namelist(), old.namelist())

    def test_every_command_keeps_its_flags(self) -> None:
        for command in COMMANDS:
            with self.subTest(command):
                old = (STORED / "help" / f"{command.replace(' ', '_')}.txt").read_text()
                self.assertIn("--help", options_in(old))
                self.assertFalse(options_in(old) - options_in(self.run_for(0, *command.split(), "--help")))

    def test_check_gives_the_same_results_for_a_lab_of_that_time(self) -> None:
        for name in FILES:
            with self.subTest(name):
                self.run_for(0 if name == "full" else 1, *check_command(name), "--junit", f"{name}.xml")
                self.assert_same_json(f"{name}.json")

        def outline(file: Path):
            shown = ("name", "classname", "tests", "failures", "skipped", "file", "line", "value")
            return [(node.tag, *map(node.get, shown)) for node in ElementTree.parse(file).iter()]

        self.assertEqual(outline(self.folder / "strided.xml"), outline(STORED / "strided.xml"))

    def test_profile_keeps_its_fields_columns_and_the_programs_status(self) -> None:
        self.run_for(2, *PROFILE, "--json", "profile.json", "--csv", "profile.csv")
        self.assert_same_json("profile.json")
        self.assert_same_table("profile.csv")
        self.run_for(3, *PROFILE, "--", "an argument")

    def test_profile_keeps_its_metrics(self) -> None:
        self.run_for(2, *PROFILE, "--metrics", "all", "--json", "metrics.json", "--csv", "metrics.csv")
        self.assert_same_json("metrics.json")
        self.assert_same_table("metrics.csv")
        old, new = (STORED / "metric-names.txt").read_text(), self.run_for(0, "profile", "--list-metrics")
        names = set(re.findall(r"\w+_[\w.]*\w", old))
        self.assertGreater(len(names), 50)
        self.assertEqual([name for name in names if name not in new], [])

    def test_exit_statuses(self) -> None:
        self.run_for(0, "lab", "verify", "blend", *EMULATOR)
        self.save("boast.cu", "// score: 100\n" + (self.folder / "labs/blend/blend.cu").read_text())
        self.run_for(1, "lab", "verify", "blend", "boast.cu", *EMULATOR)
        self.save("broken.cu", "not C++\n")
        self.run_for(1, "check", "blend", "broken.cu", *EMULATOR)
        self.run_for(2, "profile", "broken.cu", *EMULATOR)
        self.assertIn("75/75", self.run_for(0, "check", "blend", FILES["full"], *EMULATOR, "--points", "correct=5"))
        for name in ("a.cu", "b.cu"):
            self.save(f"unclear/s01/{name}", f"void blend() {{}}  // {name}\n")
        self.run_for(1, "grade", "blend", "unclear", "--out", "out")
        for words in ("check nothing", "check blend absent.cu", "check blend --nonsense", "grade blend absent --out o"):
            self.run_for(2, *words.split())

    def test_the_bundled_labs_keep_their_checks_and_points(self) -> None:
        for lab, points in BUNDLED.items():
            with self.subTest(lab):
                self.save("broken.cu", "not C++\n")
                report = self.run_for(1, "check", str(CHECKOUT / "labs" / lab), "broken.cu", *EMULATOR, "--json", "-")
                checks = [(check["id"], check["max_points"]) for check in json.loads(report)["checks"]]
                old = [("build", 0), ("memory-safe", 0), ("race-free", 0), *points.items()]
                self.assertEqual(checks[: len(old)], old)
                self.assertEqual(sum(most for _, most in checks), 100)

    def test_a_progress_file_carries_on(self) -> None:
        progress = self.save(".warplab/progress/blend.json", (STORED / "progress.json").read_bytes())
        shutil.copy(self.folder / FILES["strided"], self.folder / "labs/blend/blend.cu")
        self.assertRegex(self.run_for(0, "list"), r"blend.*100")
        self.assertIn("Hint 2/3", self.run_for(0, "hint", "blend", "labs/blend/blend.cu", *EMULATOR))
        saved = json.loads(progress.read_text())
        self.assertEqual((saved["format"], saved["best"], saved["hints_shown"]), (1, 100, {"coalesced": 2}))
        self.assertEqual({file.name for file in progress.parent.iterdir()}, {"blend.json", "blend.attempts.json"})

    def test_a_class_can_be_graded_again_or_resumed(self) -> None:
        self.assertEqual(len(list(STORED.glob("half-graded/work/jobs/*/result.json"))), 1)
        for out in ("graded", "half-graded"):
            with self.subTest(out):
                shutil.copytree(STORED / out, self.folder / out)
                self.run_for(0, *GRADE, out)
                self.assert_class_is_whole(out)

    def test_a_graded_class_can_be_added_to(self) -> None:
        shutil.copytree(STORED / "graded", self.folder / "out")
        late = ["grade", "blend", FILES["strided"], "--add", "--out", "out", "--gradebook", "canvas.csv"]
        self.run_for(0, *late, "--student", "s04")
        for file in (STORED / "graded/feedback").iterdir():
            self.assertEqual((self.folder / "out/feedback" / file.name).read_bytes(), file.read_bytes())
        old, new = rows_of(STORED / "graded/grades.csv"), rows_of(self.folder / "out/grades.csv")
        self.assertEqual([row[: len(old[0])] for row in new[:4]], old[:4])
        self.assertEqual([row[-1] for row in rows_of(self.folder / "out/gradebook.csv")[2:]], ["20", "12", "0", "12"])
        with zipfile.ZipFile(self.folder / "out/feedback.zip") as returned:
            self.assertIn("s02_LATE_102_9002_blend-feedback.html", returned.namelist())
        self.assertIn("No score moves", self.run_for(0, "regrade", "blend", "out"))


if __name__ == "__main__":
    unittest.main()
