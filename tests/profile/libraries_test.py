"""Thrust, CUB and cooperative groups under `warplab profile`. Slow, because they are slow to compile."""

import json
import unittest
from pathlib import Path

from support import warplab


class LibrariesTest(unittest.TestCase):
    def test_their_results_are_right_and_no_hazard_is_found(self):
        done = warplab("profile", Path(__file__).with_name("libraries.cu"), "--backend", "emulator", "--json", "-")
        self.assertEqual(done.returncode, 0, done.stderr)
        result = json.loads(done.stdout)
        kernels = [launch["kernel"] for launch in result["launches"]]
        self.assertTrue(any("DeviceScanKernel" in kernel for kernel in kernels), kernels)
        self.assertEqual(kernels[-1], "rotate(int*)")
        self.assertEqual(result["hazards"], [])


if __name__ == "__main__":
    unittest.main()
