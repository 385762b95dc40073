"""The emulator against what an H100 did. `agreement.py --list` shows the same launch by launch."""

import os
import subprocess
import unittest
from pathlib import Path

import running
from agreement import compare

RUNNER = Path(os.environ.get("AGREEMENT_RUNNER", running.DEFAULT_RUNNER))

# The exceptions that docs/counters.md publishes: for each kernel, the counts that differ from the card's.
HELD_OUT_MISSES = {
    "kernel16": {"shared_load_wavefronts"},
    "kernel74": {
        "global_load_requests",
        "global_load_sectors",
        "global_lines",
        "shared_load_wavefronts",
        "shared_store_wavefronts",
    },
    "kernel93": {"shared_load_wavefronts"},
    "kernel108": {"global_load_requests", "global_load_sectors", "global_lines", "shared_store_wavefronts"},
    "kernel178": {
        "global_load_requests",
        "global_load_sectors",
        "global_store_requests",
        "global_atomic_requests",
        "global_atomic_sectors",
        "global_lines",
        "shared_store_wavefronts",
    },
    "kernel256": {"global_store_requests", "global_atomic_requests", "global_atomic_sectors", "global_lines"},
    "kernel281": {"global_lines", "shared_store_wavefronts"},
    "kernel307": {"shared_load_wavefronts"},
    "kernel333": {"shared_load_wavefronts"},
    "kernel351": {"shared_load_wavefronts"},
    "kernel436": {"shared_load_wavefronts"},
    "kernel449": {"global_store_requests", "global_lines"},
    "kernel451": {
        "global_load_requests",
        "global_load_sectors",
        "global_load_bytes",
        "global_atomic_requests",
        "global_atomic_sectors",
        "global_lines",
    },
    "kernel453": {"shared_load_wavefronts"},
}


def needs_the_recorded_compiler() -> None:
    if (
        "release 13.0"
        not in subprocess.run([running.nvcc(), "--version"], capture_output=True, text=True, check=True).stdout
    ):
        raise unittest.SkipTest("the recording is of nvcc 13.0's code")


class AgreementTest(unittest.TestCase):
    maxDiff = None

    def assert_agrees(self, launches: dict[str, dict[str, str]], known: dict[str, set[str]] | None = None) -> None:
        """Exactly the `known` counts differ from the card's, so a miss that has been mended must leave the list."""
        differing = {name: found for name, found in launches.items() if found}
        self.assertEqual({name: set(found) for name, found in differing.items()}, known or {}, differing)


class Quick(AgreementTest):
    def test_every_arithmetic_instruction(self) -> None:
        self.assert_agrees(compare("instructions", RUNNER))

    def test_the_maths_library(self) -> None:
        needs_the_recorded_compiler()
        self.assert_agrees(compare("maths", RUNNER))

    def test_one_warps_access_patterns(self) -> None:
        needs_the_recorded_compiler()
        self.assert_agrees(compare("patterns", RUNNER))

    def test_a_few_generated_kernels(self) -> None:
        needs_the_recorded_compiler()
        self.assert_agrees(compare("development", RUNNER, first=60))


class HeldOut(AgreementTest):
    def test_500_generated_kernels(self) -> None:
        needs_the_recorded_compiler()
        self.assert_agrees(compare("held-out", RUNNER), HELD_OUT_MISSES)


if __name__ == "__main__":
    unittest.main()
