"""A check of an unchanged file gives the result that it kept, and only if nothing that decides it has changed."""

import json
import shutil
import unittest

from support import CHECKOUT, FolderTest, warplab

NAIVE = (CHECKOUT / "solutions/transpose/attempts/step-1-naive.cu").read_text()


class Unchanged(FolderTest):
    def setUp(self):
        super().setUp()
        self.lab = shutil.copytree(CHECKOUT / "labs/transpose", self.folder / "labs/transpose")
        self.save("mine.cu", '#include "size.cuh"\n' + NAIVE)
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

    def test_a_wrong_file_always_runs(self):
        self.save("mine.cu", (self.lab / "transpose.cu").read_text())
        self.assertEqual([self.ran(), self.ran()], [True, True])


if __name__ == "__main__":
    unittest.main()
