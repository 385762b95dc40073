"""Each file in limits/ runs into one limit, which must end it and be named. The most naive right answer still fits."""

import unittest
from pathlib import Path

from support import warplab


class Limits(unittest.TestCase):
    def test_each_ends_with_its_verdict(self) -> None:
        files = sorted((Path(__file__).parent / "limits").glob("*.cu"))
        self.assertTrue(files)
        # One job, so that each file is graded by the worker that the one before it strained.
        done = warplab("lab", "verify", "fill-the-gpu", *files, "--backend", "emulator", "--jobs", "1")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


if __name__ == "__main__":
    unittest.main()
