"""The emulator against what an H100 did. `agreement.py --list` shows the same launch by launch."""

import os
import subprocess
import unittest
from pathlib import Path

import running
from agreement import compare
from running import COUNTERS

RUNNER = Path(os.environ.get("AGREEMENT_RUNNER", running.DEFAULT_RUNNER))


def needs_the_recorded_compiler() -> None:
    if (
        "release 13.0"
        not in subprocess.run([running.nvcc(), "--version"], capture_output=True, text=True, check=True).stdout
    ):
        raise unittest.SkipTest("the recording is of nvcc 13.0's code")


class AgreementTest(unittest.TestCase):
    maxDiff = None

    def assert_agrees(self, launches: dict[str, dict[str, str]], global_share: float, shared_share: float) -> None:
        for column in ("output", *COUNTERS):
            wrong = {name: found[column] for name, found in launches.items() if column in found}
            needed = 1 if column == "output" else global_share if column.startswith("global") else shared_share
            with self.subTest(column):
                self.assertGreaterEqual(1 - len(wrong) / len(launches), needed, wrong)


class Quick(AgreementTest):
    def test_every_arithmetic_instruction(self) -> None:
        self.assert_agrees(compare("instructions", RUNNER), 1, 1)

    def test_the_maths_library(self) -> None:
        needs_the_recorded_compiler()
        self.assert_agrees(compare("maths", RUNNER), 1, 1)

    def test_one_warps_access_patterns(self) -> None:
        self.assert_agrees(compare("patterns", RUNNER), 0.99, 0.97)

    def test_a_few_generated_kernels(self) -> None:
        needs_the_recorded_compiler()
        self.assert_agrees(compare("development", RUNNER, first=50), 1, 1)


class HeldOut(AgreementTest):
    def test_500_generated_kernels(self) -> None:
        needs_the_recorded_compiler()
        self.assert_agrees(compare("held-out", RUNNER), 0.99, 0.97)


if __name__ == "__main__":
    unittest.main()
