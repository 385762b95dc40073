"""What `warplab profile` finds inside kernels, and what that costs."""

import json
import os
import subprocess
import unittest
from pathlib import Path

from support import WARPLAB, warplab

PROFILE = ["profile", Path(__file__).with_name("device_hazards.cu"), "--backend", "emulator", "--quiet"]


def peak_mebibytes(blocks):
    with subprocess.Popen([WARPLAB, *PROFILE, "--", str(blocks)]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024


class DeviceHazardsTest(unittest.TestCase):
    def test_warnings_from_any_order_are_reported_and_the_launch_counts_once(self):
        done = warplab(*PROFILE, "--json", "-")
        self.assertIn("total 3\n", done.stderr)
        self.assertEqual(
            [(hazard["kind"], hazard["kernel"]) for hazard in json.loads(done.stdout)["hazards"]],
            [
                ("uninitialised-global-memory", "count_into_fresh_memory"),
                ("missing-acquire", "first_block_does_not_acquire"),
            ],
        )

    def test_memory_does_not_grow_with_the_grid(self):
        peak_mebibytes(1)  # Compiles it, so that the peaks below are not nvcc's.
        self.assertLess(peak_mebibytes(12_000_000), peak_mebibytes(1000) + 20)


if __name__ == "__main__":
    unittest.main()
