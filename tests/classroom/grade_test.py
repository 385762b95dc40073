"""`warplab grade`, from a download to what an instructor uploads."""

import contextlib
import hashlib
import io
import json
import os
import re
import shutil
import signal
import subprocess
import tarfile
import unittest
import zipfile
from pathlib import Path

from small_course import COURSE_FILE, FULL, NAIVE, SECRET, CourseTest
from support import CHECKOUT, WARPLAB, descendants, flat, process_status, wait_until, warplab

GRADEBOOK = (
    "Student;ID;Section;Quiz (7);Transpose (8)\r\n"
    "    Points Possible;;;10;10,00\r\n"
    "Stüdent 01;101;A;9;{}\r\n"
    "Student 02;102;A;8;{}\r\n"
    "Student 03;103;A;7;\r\n"
    "Student 04;104;A;6;{}\r\n"
    "Student 05;105;A;5;\r\n"
    "Student 06;106;A;4;{}\r\n"
)


def tar_of(name: str, text: str) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(text.encode())
        archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def checks_run_by(parent: int) -> list[int]:
    found = []
    for process in descendants(parent):
        with contextlib.suppress(OSError):
            is_check = b"\0check\0" in Path(f"/proc/{process}/cmdline").read_bytes()
            if is_check and (status := process_status(process)) and status[2] == parent:
                found.append(process)
    return found


class Grade(CourseTest):
    def grade(self, *options: str, source: str = "class", **env: str) -> subprocess.CompletedProcess[str]:
        return warplab("grade", "transpose", source, "--out", "out", *options, cwd=self.folder, env=env)

    def start(self) -> subprocess.Popen[bytes]:
        command = [str(WARPLAB), "grade", "transpose", "class", "--out", "out", "--jobs", "1"]
        process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_a_canvas_download_becomes_grades_and_feedback(self) -> None:
        with zipfile.ZipFile(self.folder / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as download:
            download.writestr("学生01_101_900_transpose.cu", NAIVE)
            download.writestr("学生01_LATE_101_950_transpose-1.cu", FULL)
            download.writestr("=student02_102_901_lab.tar.gz", tar_of("work/transpose.cu", NAIVE))
            download.writestr("student03_103_902_first.cu", NAIVE)
            download.writestr("student03_103_903_second.cu", FULL)
            download.writestr("student04_104_904_transpose.cu", "%PDF-1.7\n\0\0")
            download.writestr("<b>student06_106_905_transpose.cu", FULL)
            download.writestr("__MACOSX/._student03_103_902_first.cu", "")
        self.save("book.csv", GRADEBOOK.format("", "", "", "").encode("utf-16"))

        done = self.grade("--gradebook", "book.csv", source="submissions.zip")

        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertTrue((self.out / "grades.csv").read_text().startswith("student,status,score,max_score,"))
        expected = {"学生01": "100", "'=student02": "55", "student03": "error", "student04": "0"}
        self.assertEqual(self.scores(), {**expected, "Student 05": "missing", "<b>student06": "100"})
        self.assertIn("first.cu, second.cu", done.stdout)
        self.assertEqual((self.out / "gradebook.csv").read_bytes(), GRADEBOOK.format(10, "5,5", 0, 10).encode("utf-16"))

        row, feedback = self.grades()["学生01"], json.loads((self.out / "feedback/学生01.json").read_text())
        self.assertEqual((row["late"], row["id"], row["correct"], feedback["score"]), ("late", "101", "40", 100))
        self.assertEqual(self.grades()["'=student02"]["failed"], "coalesced-stores speed")
        self.assertEqual(feedback["file"], "transpose.cu")
        for field in ("lab", "backend", "seed", "source_hash", "lab_hash", "warplab_version", "nvcc_version"):
            self.assertTrue(row[field], field)
            self.assertEqual(row[field], str(feedback[field]))
        with zipfile.ZipFile(self.out / "feedback.zip") as returned:
            page = returned.read("学生01_LATE_101_950_transpose-feedback.html")
        self.assertEqual(page, (self.out / "feedback/学生01.html").read_bytes())
        for file in filter(Path.is_file, self.out.rglob("*")):
            self.assertNotIn(SECRET.encode(), file.read_bytes(), file)

        page = (self.out / "class.html").read_text()
        self.assertNotIn("<b>student06", page)
        self.assertRegex(page, r"coalesced-stores</code></td><td[^>]*>30</td><td[^>]*>2</td><td[^>]*>50%")
        passed_and_earned = re.findall(r"bank-conflicts</code>.*?>15<.*?>(\d)<.*?>(\d)</td></tr>", page)
        self.assertEqual(passed_and_earned, [("3", "2")])
        self.assertRegex(page, r"coalesced-stores</code></td><td>Strid")
        alike = page.partition("same PTX</h2>")[2].partition("<h2>")[0]
        self.assertEqual([name in alike for name in ("学生01", "student06", "student02")], [True, True, False])

        again = self.grade("--pick", "student03=second.cu", source="submissions.zip")
        self.assertEqual((again.returncode, self.scores()["student03"]), (0, "100"))
        self.assertIn("4 kept", flat(again.stdout))
        self.assertIn("gradebook.csv there is from an earlier run", again.stdout)

    def test_it_resumes_after_a_kill_and_regrades_after_a_change(self) -> None:
        self.save("class/student01/transpose.cu", FULL)
        self.save("class/student02/transpose.cu", NAIVE)
        first = self.start()
        wait_until(self.results, "a first result")
        first.kill()
        first.wait()
        before = self.results()

        self.assertEqual(self.grade().returncode, 0)
        self.assertEqual(self.scores(), {"student01": "100", "student02": "55"})
        self.assertLessEqual(before.items(), self.results().items())
        seed = self.grades()["student01"]["seed"]

        manifest = self.lab / "lab.toml"
        manifest.write_text(manifest.read_text().replace("points = 15", "points = 5"))
        self.save("course.toml", COURSE_FILE.replace(SECRET, "another"))
        (self.folder / "class/student02/transpose.cu").unlink()
        self.assertEqual(self.grade().returncode, 0)
        self.assertEqual(self.scores(), {"student01": "90", "student02": "missing"})
        self.assertNotEqual(self.grades()["student01"]["seed"], seed)
        self.assertEqual(sorted(os.listdir(self.out / "feedback")), ["student01.html", "student01.json"])

    def test_a_cards_figures_decide_whether_a_result_is_kept(self) -> None:
        self.save("class/student01/transpose.cu", NAIVE)
        card = (CHECKOUT / "cards/h100.toml").read_text()
        for text, results in (card, 1), ("# Ours.\n" + card, 1), (card.replace("= 132", "= 114"), 2):
            self.assertEqual(self.grade("--device", str(self.save("card.toml", text))).returncode, 0)
            self.assertEqual(len(self.results()), results)

    def test_a_check_that_dies_costs_one_student_one_run(self) -> None:
        # Never seen before, so that it must be compiled, which gives us time to find the process.
        self.save("class/student01/transpose.cu", f"{FULL}// {self.folder}\n")
        self.save("class/student02/transpose.cu", NAIVE)
        grader = self.start()
        os.kill(wait_until(lambda: checks_run_by(grader.pid), "a check")[0], signal.SIGKILL)

        self.assertEqual(grader.wait(), 1)
        self.assertEqual(self.scores(), {"student01": "error", "student02": "55"})
        self.assertIn("SIGKILL", self.grades()["student01"]["note"])
        self.assertEqual(self.grade().returncode, 0)
        self.assertEqual(self.scores(), {"student01": "100", "student02": "55"})

    def test_one_student_cannot_include_anothers_file(self) -> None:
        theirs = self.save("class/student01/transpose.cu", FULL)
        theirs.with_suffix(".h").write_text(FULL)
        self.save("class/student02/transpose.cu", f'#include "{theirs}"\n')
        self.save("class/student03/transpose.cu", '#include "../student01/transpose.h"\n')
        self.save("class/student04/transpose.cu", '#include "mine/transpose.h"\n')
        self.save("class/student04/mine/transpose.h", FULL)
        self.grade()
        self.assertEqual(self.scores(), {"student01": "100", "student02": "0", "student03": "0", "student04": "100"})

    def test_a_header_that_check_would_find_never_costs_the_marks(self) -> None:
        endings = ["h", "hh", "hpp", "hxx", "cuh", "inl", "inc", "ipp", "tpp"]
        includes = "".join(f'#include "part.{ending}"\n' for ending in endings)
        self.save("class/student01/transpose.cu", includes + FULL)
        for ending in endings:
            self.save(f"class/student01/part.{ending}", "\n")
        self.save("class/student02.cu", '#include "tile.inl"\n')
        self.save("class/tile.inl", FULL)
        self.save("class/student03.cu", '#include "transpose.hpp"\n' + FULL)
        self.save("class/transpose.hpp", (self.lab / "transpose.hpp").read_text())
        self.assertEqual(self.grade().returncode, 1)
        self.assertEqual(self.scores(), {"student01": "100", "student02": "error", "student03": "100"})
        self.assertIn("includes tile.inl", self.grades()["student02"]["note"])

    def test_variables_may_hold_relative_paths(self) -> None:
        self.save("class/student01.cu", FULL)
        (self.folder / "tools").symlink_to(Path(os.environ.get("WARPLAB_NVCC") or shutil.which("nvcc") or "").parent)
        done = self.grade(WARPLAB_LABS="labs", WARPLAB_NVCC="tools/nvcc")
        self.assertEqual((done.returncode, self.scores()), (0, {"student01": "100"}), done.stdout)

    def test_it_needs_a_flag_where_compiling_is_not_confined(self) -> None:
        self.save("class/student01/transpose.cu", FULL)
        refused = self.grade(WARPLAB_FILE_GUARD="none")
        self.assertEqual(refused.returncode, 2)
        self.assertIn("--allow-unconfined", refused.stderr)
        self.assertFalse(self.out.exists())
        self.assertEqual(self.grade("--allow-unconfined", WARPLAB_FILE_GUARD="none").returncode, 0)
        self.assertEqual(self.scores(), {"student01": "100"})

    def test_bad_input_is_refused_before_anything_is_written(self) -> None:
        file = self.save("class/student01.cu", FULL)
        self.save("cut.tar.gz", tar_of("student01.cu", hashlib.shake_128().hexdigest(9000))[:5000])
        self.save("typo.toml", 'format = 1\nsed = "x"\n')
        self.save("check.toml", "format = 1\n[points.transpose]\nstyle = 1\n")
        (self.folder / "empty").mkdir()
        for source, options, words in [
            ("nowhere", [], "no folder or archive"),
            ("empty", [], "no submissions"),
            ("cut.tar.gz", [], "Nothing was graded"),
            (str(file), [], "warplab check"),
            ("class", ["--course", "typo.toml"], "typo.toml:2: unknown key 'sed'"),
            ("class", ["--course", "check.toml"], "no check 'style'"),
            ("class", ["--gradebook", "course.toml"], "neither a Canvas"),
            ("class", ["--partition", "gpu"], "goes with --slurm"),
            ("class", ["--jobs", "0"], "at least 1"),
        ]:
            with self.subTest(words):
                done = self.grade(*options, source=source)
                self.assertEqual(done.returncode, 2)
                self.assertIn(words, done.stderr)
                self.assertFalse(self.out.exists())


if __name__ == "__main__":
    unittest.main()
