"""The self-study commands, used as a student would use them in a folder made by `init`."""

import fcntl
import os
import pty
import select
import shutil
import signal
import struct
import subprocess
import termios
import time
import unittest

from support import CHECKOUT, LABS, WARPLAB, FolderTest, warplab

SOLUTIONS = CHECKOUT / "solutions/offset-copy"
PLAIN, REALIGNED = sorted(SOLUTIONS.glob("attempts/step-*.cu"))
SOLVED = SOLUTIONS / "offset-copy.cu"
PATIENCE = 120


class Student(FolderTest):
    def setUp(self):
        super().setUp()
        self.home = self.folder / "my labs"
        self.file = self.home / "labs/offset-copy/offset-copy.cu"
        self.environment = os.environ | {"WARPLAB_LABS": "", "WARPLAB_COMMAND": "", "CUDA_VISIBLE_DEVICES": ""}
        self.environment.update(LC_ALL="C.UTF-8", COLUMNS="80", TERM="xterm", NO_COLOR="1")
        self.warplab("init", self.home, cwd=self.folder)
        # This student has finished the labs before offset-copy.
        for lab in LABS[: LABS.index("offset-copy")]:
            self.save(f"my labs/.warplab/progress/{lab}.json", '{"format": 1, "best": 100, "hints_shown": {}}')

    def warplab(self, *words, status=0, cwd=None, **environment):
        """Both streams, with lines joined, as wrapping may fall anywhere."""
        done = warplab(*words, cwd=cwd or self.home, env=self.environment | environment)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("\x1b", done.stdout)
        self.printed = done.stdout
        return " ".join((done.stdout + done.stderr).split())

    def assert_fits(self):
        self.assertLessEqual(max(map(len, self.printed.splitlines())), 80, self.printed)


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


class Watch(Student):
    def start(self, *words, rows=200):
        self.screen, self.terminal = pty.openpty()
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", rows, 80, 0, 0))
        self.addCleanup(os.close, self.screen)
        self.addCleanup(os.close, self.terminal)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.terminal)
        self.watch = subprocess.Popen(
            ["setsid", "--ctty", WARPLAB, "watch", *words], cwd=self.home, env=self.environment, **streams
        )
        self.addCleanup(self.watch.wait)
        self.addCleanup(self.watch.kill)

    def until_prompt(self):
        seen, deadline = b"", time.monotonic() + PATIENCE
        while b"q quit" not in seen:
            self.assertLess(time.monotonic(), deadline, seen)
            if select.select([self.screen], [], [], 1)[0]:
                seen += os.read(self.screen, 65536)
        return " ".join(seen.decode().split())

    def press(self, key):
        os.write(self.screen, key.encode())

    def echoes(self):
        return bool(termios.tcgetattr(self.terminal)[3] & termios.ECHO)

    def test_a_whole_lab(self):
        shutil.copy(PLAIN, self.file)
        self.start()
        self.assertIn("Watching labs/offset-copy/offset-copy.cu", self.until_prompt())
        self.press("h")
        self.assertRegex(self.until_prompt(), "fails aligned .* Hint 1/")

        shutil.copy(REALIGNED, self.file)
        self.assertRegex(self.until_prompt(), r"30 → 70 points \(\+40\) ✓ aligned now passes .* 294,912 → 262,145")

        shutil.copy(SOLVED, self.file.with_suffix(".new"))
        self.file.with_suffix(".new").rename(self.file)
        self.assertRegex(self.until_prompt(), "70 → 100 points .* next lab is transpose")
        self.press("n")
        self.assertIn("Watching labs/transpose/transpose.cu", self.until_prompt())

        self.file.write_text("")
        self.assertRegex(self.until_prompt(), "100 → 0 points .* build now fails Watching labs/offset-copy/")
        self.press("q")
        self.assertEqual(self.watch.wait(PATIENCE), 0)
        self.assertTrue(self.echoes())

    def test_a_short_window_gets_the_first_failure(self):
        shutil.copy(PLAIN, self.file)
        self.start(rows=16)
        short = self.until_prompt()
        self.assertRegex(short, "✗ aligned +0/40 .* Score 30/100 .* ✓ build .* ✗ wide ✓ speed Mend first: 9.0 sectors")
        self.assertNotIn("✗ wide 0/30", short)
        self.press("r")
        self.assertIn("✗ wide 0/30", self.until_prompt())

    def test_goes_on_without_a_grade_and_restores_the_terminal_on_ctrl_c(self):
        self.environment["WARPLAB_NVCC"] = str(self.folder / "no-nvcc")
        self.start("offset-copy")
        self.assertIn("No grade", self.until_prompt())
        self.assertFalse(self.echoes())
        self.press("\x03")
        self.assertEqual(self.watch.wait(PATIENCE), -signal.SIGINT)
        self.assertTrue(self.echoes())

    def test_ends_when_its_pipe_closes(self):
        self.file.write_text("")
        command = [WARPLAB, "watch"]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=self.home, env=self.environment, **streams) as watch:
            try:
                self.assertTrue(any(b"Ctrl-C stops" in line for line in watch.stdout))
                watch.stdout.close()
                self.assertEqual(watch.wait(PATIENCE), 0)
            finally:
                watch.kill()


class Completion(Student):
    def shell(self, name, *words):
        if not shutil.which(name):
            self.skipTest(f"{name} is not installed")
        path = f"{WARPLAB.parent}:{os.environ['PATH']}"
        environment = self.environment | {"PATH": path, "XDG_CONFIG_HOME": str(self.folder)}
        return subprocess.check_output([name, *words], cwd=self.home, env=environment, text=True).split()

    def test_bash(self):
        script = """source <(warplab completion bash); complete -p warplab >/dev/null || exit
            COMP_WORDS=(warplab wat) COMP_CWORD=1; _warplab warplab; echo "${COMPREPLY[@]}"
            COMP_WORDS=(warplab check tr) COMP_CWORD=2; _warplab warplab; echo "${COMPREPLY[@]}" """
        self.assertEqual(self.shell("bash", "-c", script), ["watch", "transpose"])

    def test_each_card_is_offered_once(self):
        self.assertEqual(self.warplab("__complete", "--", "check", "--device", "rtx"), "words rtx3060 rtx4090 rtx5090")

    def test_zsh(self):
        # Outside the line editor there is nothing to add matches to, so print what would be offered.
        script = """compdef() { :; }; _describe() { print -l ${(P)2}; }; source <(warplab completion zsh)
            words=(warplab check tr) CURRENT=3; _warplab
            words=(warplab completion '') CURRENT=3; _warplab"""
        self.assertEqual(self.shell("zsh", "-fc", script), ["transpose", "bash", "zsh", "fish"])

    def test_fish(self):
        script = """warplab completion fish | source
            complete -C 'warplab read pr'; complete -C 'warplab check transpose hand'"""
        self.assertEqual(self.shell("fish", "--no-config", "-c", script), ["primer", "handouts/"])


if __name__ == "__main__":
    unittest.main()
