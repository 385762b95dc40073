"""The self-study commands, used as a student would use them in a folder made by `init`."""

import re
import shutil
import unittest

from student import PLAIN, REALIGNED, SOLVED, Student
from support import CHECKOUT


class Folder(Student):
    def test_init_gives_solutions_only_when_asked_and_replaces_nothing(self):
        self.assertEqual(self.file.read_bytes(), (CHECKOUT / "labs/offset-copy/.stub").read_bytes())
        self.assertTrue((self.home / "handouts/figures/sectors.svg").is_file())
        self.assertTrue(self.file.with_name("puzzle.cu").is_file())
        self.assertFalse((self.home / "solutions").exists())
        self.file.write_text("my work")
        self.assertIn("as found", self.warplab("init", ".", "--solutions"))
        self.assertEqual(self.file.read_text(), "my work")
        self.assertTrue((self.home / "solutions/offset-copy/answers.md").is_file())
        self.assertIn("is a file", self.warplab("init", self.file, status=2))

    def test_a_bare_warplab_says_what_to_do(self):
        self.assertIn("warplab init mylabs", self.warplab(cwd=self.folder))
        self.assertIn("warplab watch offset-copy", self.warplab(cwd=self.home / "handouts"))
        self.assert_fits()

    def test_what_is_suggested_finds_the_labs_that_were_named(self):
        def suggested(*words):
            self.warplab(*words, "--labs", "my labs", cwd=self.folder)
            return dict(re.findall(r"^  warplab (\S+)(.*?)   ", self.printed, re.M))

        self.file.unlink()
        steps = dict.fromkeys(("read", "reset", "watch", "hint"), " offset-copy --labs 'my labs'")
        self.assertEqual(suggested("list"), steps)
        self.assertEqual(suggested(), steps | {"doctor": " --labs 'my labs'", "--help": ""})
        missing = self.warplab("watch", "--labs", "my labs", cwd=self.folder, status=2)
        self.assertIn("`warplab reset offset-copy --labs 'my labs'` writes it", missing)
        solved = self.warplab("hint", "offset-copy", SOLVED, "--labs", "my labs", cwd=self.folder)
        self.assertIn("`warplab list --labs 'my labs'` shows", solved)

    def test_list_keeps_the_best_score_of_the_students_own_file(self):
        self.warplab("check", "offset-copy", SOLVED)
        self.assertIn("→ offset-copy - ", self.warplab("list"))
        shutil.copy(SOLVED, self.file)
        self.warplab("check", "offset-copy")
        shutil.copy(PLAIN, self.file)
        self.warplab("check", "offset-copy", status=1)
        self.assertRegex(self.warplab("list"), "✓ offset-copy 100/100 .* → transpose - .* Next: transpose")
        self.assert_fits()

    def test_a_grade_survives_progress_that_cannot_be_saved(self):
        shutil.rmtree(self.home / ".warplab", ignore_errors=True)
        (self.home / ".warplab").write_text("in the way")
        shutil.copy(SOLVED, self.file)
        self.assertIn("progress was not saved", self.warplab("check", "offset-copy"))

    def test_hints_come_one_at_a_time_for_what_fails_now(self):
        shutil.copy(PLAIN, self.file)
        first = self.warplab("hint")
        self.assertRegex(first, "fails aligned .* Hint 1/")
        self.assertNotIn("Hint 2/", first)
        self.assertRegex(self.warplab("hint", "offset-copy"), "Hint 1/.* Hint 2/")
        self.assert_fits()
        shutil.copy(REALIGNED, self.file)
        moved_on = self.warplab("hint")
        self.assertRegex(moved_on, "fails wide .* Hint 1/")
        self.assertNotIn("Hint 2/", moved_on)
        self.assertIn("passes every check", self.warplab("hint", "offset-copy", SOLVED))

    def test_hint_is_for_the_file_that_was_just_checked(self):
        shutil.copy(REALIGNED, self.home / "other.cu")
        self.warplab("check", "offset-copy", "other.cu", status=1)
        self.assertIn("other.cu fails wide", self.warplab("hint", "offset-copy"))

    def test_reset_keeps_every_backup(self):
        stub = self.file.read_bytes()
        for work in b"first \xff", b"second":
            self.file.write_bytes(work)
            self.assertIn(".bak", self.warplab("reset", "offset-copy"))
            self.assertEqual(self.file.read_bytes(), stub)
        self.assertIn("already", self.warplab("reset", "offset-copy"))
        self.file.unlink()
        self.warplab("reset", "offset-copy")
        self.assertEqual(self.file.read_bytes(), stub)
        backups = [backup.read_bytes() for backup in sorted(self.file.parent.glob("*.bak"))]
        self.assertEqual(backups, [b"first \xff", b"second"])

    def test_reset_in_a_course_folder(self):
        lab = self.folder / "course/labs/offset-copy"
        shutil.copytree(CHECKOUT / "labs/offset-copy", lab)
        file = lab / "offset-copy.cu"
        file.write_text("my work")
        self.warplab("reset", "offset-copy", cwd=lab)
        self.assertEqual(file.read_bytes(), self.file.read_bytes())
        (lab / ".stub").unlink()
        file.write_text("more work")
        self.assertIn("nothing was reset", self.warplab("reset", "offset-copy", cwd=lab, status=2))
        self.assertEqual(file.read_text(), "more work")

    def test_mistakes_get_a_message(self):
        for command in "hint", "reset", "read", "watch":
            self.assertIn("'transpose'", self.warplab(command, "transpse", status=2))
        for command in "reset", "watch":
            self.assertIn("warplab init", self.warplab(command, "transpose", cwd=self.folder, status=2))
        self.assertIn("no file", self.warplab("watch", "transpose", "nowhere.cu", status=2))

    def test_a_page_is_never_written_over_a_students_work(self):
        work = [self.save("my labs/mine.cu", "my work"), self.save("my labs/tile.h", "my work")]
        for command in ["watch", "transpose"], ["read", "transpose"], ["check", "transpose"], ["profile", self.file]:
            for file in work:
                self.assertIn("would overwrite", self.warplab(*command, "--html", file.name, status=2))
                self.assertEqual(file.read_text(), "my work")
        self.assertIn("would overwrite", self.warplab("read", "primer", "--html", "handouts/primer.md", status=2))
        self.assertIn("Only one of", self.warplab("profile", self.file, "--json", "a", "--csv", "./a", status=2))

    def test_read_writes_pages_that_stand_alone(self):
        self.assertIn("pages/offset-copy.html", self.warplab("read"))
        pages = self.home / ".warplab/pages"
        page = (pages / "offset-copy.html").read_text()
        self.assertIn('<img src="data:image/svg+xml,', page)
        self.assertIn('href="primer.html"', page)
        self.warplab("read", "primer", "--html", "-", cwd=self.folder)
        self.assertEqual(self.printed, (pages / "primer.html").read_text())

    def test_doctor(self):
        self.assertRegex(self.warplab("doctor"), r"✓ compiler nvcc \d.* ✓ emulator .* - driver .* can grade")
        unconfined = self.warplab("doctor", WARPLAB_FILE_GUARD="none")
        self.assertIn("- confinement incomplete", unconfined)
        broken = self.warplab("doctor", status=1, WARPLAB_NVCC=str(self.folder / "no-nvcc"))
        self.assertRegex(broken, "✗ compiler .*WARPLAB_NVCC.* cannot grade")


if __name__ == "__main__":
    unittest.main()
