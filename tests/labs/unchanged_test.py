"""A check of an unchanged file gives the result that it kept, and only if nothing that decides it has changed."""

import json
import os
import shutil
import subprocess
import unittest
from unittest import mock

from support import CHECKOUT, NAIVE_TRANSPOSE, FolderTest, install_with_pretend_gpu, warplab


class Unchanged(FolderTest):
    def setUp(self):
        super().setUp()
        self.lab = shutil.copytree(CHECKOUT / "labs/transpose", self.folder / "labs/transpose")
        self.save("mine.cu", '#include "size.cuh"\n' + NAIVE_TRANSPOSE.read_text())
        self.save("size.cuh", "constexpr int kUnused = 1;\n")

    def check(self, *options):
        """Whether the file ran, and its reports."""
        words = ["--backend", "emulator", "--json", "out.json", "--html", "out.html", *options]
        done = warplab("check", self.lab, "mine.cu", *words, cwd=self.folder)
        self.assertEqual(done.returncode, 1, done.stderr)
        result = json.loads((self.folder / "out.json").read_text())
        return result.pop("timings")["emulator"] > 0, (done.stdout, result, (self.folder / "out.html").read_text())

    def ran(self, *options):
        return self.check(*options)[0]

    def test_every_report_is_the_same_until_something_changes(self):
        self.save("size.cuh", f"// {self.folder}\n")
        cases = self.lab / "cases.cpp"
        cases.write_text(f'#include "{self.save("shared.hpp", "")}"\n' + cases.read_text())
        ran, reports = self.check()
        self.assertTrue(ran)
        self.assertEqual(self.check(), (False, reports))

        for options in (["--device", "a100"], ["--points", "correct=11"], ["--seed", "7"], ["--seed", "7"]):
            self.assertTrue(self.ran(*options), options)
        self.assertFalse(self.ran())
        for file in (self.folder / "shared.hpp", self.folder / "size.cuh", self.lab / "lab.toml"):
            file.write_text(file.read_text() + ("# more\n" if file.suffix == ".toml" else "// more\n"))
            self.assertTrue(self.ran(), file.name)

    def test_another_spelling_of_the_path_is_the_same_file(self):
        self.save("size.cuh", "#warning Something to say\n")
        self.ran()
        file = str(self.folder / "mine.cu")
        result = json.loads(warplab("check", self.lab, file, "--backend", "emulator", "--json", "-").stdout)
        self.assertEqual((result["file"], result["timings"]["emulator"]), (file, 0))
        self.assertIn(f"{self.folder}/size.cuh", result["compiler_output"])

    def test_a_change_to_the_card_that_speed_is_judged_on_is_seen(self):
        manifest = self.lab / "lab.toml"
        manifest.write_text('speed_card = "a100"\n' + manifest.read_text())
        # A copy of warplab with cards of its own. On the emulator it starts no GPU worker.
        with mock.patch.dict(os.environ, PRETEND_WORKER="absent"):
            program = install_with_pretend_gpu(self.folder / "prefix")
        data = self.folder / "prefix/share/warplab"
        data.unlink()
        card = shutil.copytree(CHECKOUT / "cards", data / "cards") / "a100.toml"
        for name in "common", "grader", "labs":
            (data / name).symlink_to(CHECKOUT / name)

        def estimate():
            words = [program, "check", self.lab, self.folder / "mine.cu", "--backend", "emulator", "--json", "-"]
            result = json.loads(subprocess.run(words, cwd=self.folder, stdout=subprocess.PIPE, check=False).stdout)
            return result["timings"]["emulator"] > 0, result["bench"]["time_us"]

        _, time_us = estimate()
        self.assertEqual(estimate(), (False, time_us))
        card.write_text(card.read_text().replace("multiprocessors = 108", "multiprocessors = 8"))
        ran, slower_us = estimate()
        self.assertTrue(ran)
        self.assertGreater(slower_us, time_us)

    def test_a_wrong_file_always_runs(self):
        self.save("mine.cu", (self.lab / "transpose.cu").read_text())
        self.assertEqual([self.ran(), self.ran()], [True, True])


if __name__ == "__main__":
    unittest.main()
