"""`warplab watch` on a terminal, while its file is saved and its keys are pressed."""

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

from student import PLAIN, REALIGNED, SOLVED, Student
from support import CHECKOUT, WARPLAB, flat

PATIENCE = 120


class Watch(Student):
    def start(self, *words, rows=200, cwd=None):
        self.screen, self.terminal = pty.openpty()
        fcntl.ioctl(self.terminal, termios.TIOCSWINSZ, struct.pack("4H", rows, 80, 0, 0))
        self.addCleanup(os.close, self.screen)
        self.addCleanup(os.close, self.terminal)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.terminal)
        self.watch = subprocess.Popen(
            ["setsid", "--ctty", WARPLAB, "watch", *words], cwd=cwd or self.home, env=self.environment, **streams
        )
        self.addCleanup(self.watch.wait)
        self.addCleanup(self.watch.kill)

    def until_prompt(self):
        seen, deadline = b"", time.monotonic() + PATIENCE
        while b"q quit" not in seen:
            self.assertLess(time.monotonic(), deadline, seen)
            if select.select([self.screen], [], [], 1)[0]:
                seen += os.read(self.screen, 65536)
            else:
                self.assertIsNone(self.watch.poll(), seen)
        return flat(seen.decode())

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

    def test_its_commands_name_the_labs_folder_and_the_lab_that_it_has_moved_to(self):
        shutil.copy(SOLVED, self.file)
        self.start("offset-copy", "--labs", "my labs", cwd=self.folder)
        self.assertIn("`warplab read transpose --labs 'my labs'` has its handout", self.until_prompt())
        self.press("n")
        moved = self.until_prompt()
        self.assertIn("warplab hint transpose --labs 'my labs'", moved)
        self.assertNotIn("offset-copy", moved)

    def test_a_lab_given_by_its_path_needs_no_labs_folder(self):
        lab = shutil.copytree(CHECKOUT / "labs/offset-copy", self.folder / "offset-copy")
        (lab / "offset-copy.cu").write_text("")
        self.start("./offset-copy", cwd=self.folder)
        self.assertIn("Watching offset-copy/offset-copy.cu", self.until_prompt())

    def test_a_short_window_gets_the_first_failure(self):
        shutil.copy(PLAIN, self.file)
        self.start(rows=16)
        short = self.until_prompt()
        self.assertRegex(short, "✗ aligned +0/40 .* Score 30/100 .* ✓ build .* ✗ wide ✓ speed Mend first: 9.0 sectors")
        self.assertRegex(short.partition("Mend first")[2], r"offset-copy.cu:\d+ .*in\[.* Watching")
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


if __name__ == "__main__":
    unittest.main()
