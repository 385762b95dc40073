"""The diagnoses of real kernels, from the emulator's addresses."""

import json
import unittest
from pathlib import Path

from support import FolderTest, flat, warplab


class PatternsTest(FolderTest):
    def test_each_kernel_gets_the_patterns_in_its_name_and_the_report_fits_80_columns(self) -> None:
        report = self.folder / "profile.json"
        command = ["profile", "patterns.cu", "--backend", "emulator", "--json", str(report)]
        done = warplab(*command, cwd=Path(__file__).parent, env={"COLUMNS": "80", "LC_ALL": "C.UTF-8"})
        self.assertEqual(done.returncode, 0, done.stderr)
        found = {
            kernel["name"].split("(")[0]: {diagnosis["pattern"] for diagnosis in kernel["diagnoses"]}
            for kernel in json.loads(report.read_text())["kernels"]
        }
        self.assertEqual(len(found), 14)
        for name, patterns in found.items():
            with self.subTest(name):
                expected = set() if name.startswith("fine") else set(name.replace("_", "-").split("--"))
                self.assertEqual(patterns, expected)
        shown = done.stdout + done.stderr
        self.assertIn("a 4-way conflict", flat(shown))
        self.assertEqual([line for line in shown.splitlines() if len(line) > 80], [])

    def test_an_overrun_comes_first_and_brings_no_advice_that_it_caused(self) -> None:
        report = self.folder / "profile.json"
        done = warplab("profile", Path(__file__).with_name("overrun.cu"), "--backend", "emulator", "--json", report)
        result = json.loads(report.read_text())
        self.assertEqual([hazard["kind"] for hazard in result["hazards"]], ["out-of-bounds"])
        self.assertEqual(result["kernels"][0]["diagnoses"], [])
        self.assertLess(done.stdout.index("out of bounds"), done.stdout.index("registers"))


if __name__ == "__main__":
    unittest.main()
