"""`profile` spares the emulator a launch that would change nothing, and neither the program nor the report can tell."""

import json
import unittest
from pathlib import Path

from support import warplab


class Repeats(unittest.TestCase):
    def test_every_change_is_seen_and_every_launch_is_reported(self):
        done = warplab("profile", Path(__file__).with_name("repeats.cu"), "--backend", "emulator", "--json", "-")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stderr.count("again\n"), 5)
        report = json.loads(done.stdout)
        self.assertEqual(report["hazards"], [])
        staged = [launch for launch in report["launches"] if "stage" in launch["kernel"]]
        self.assertEqual([launch["counters"]["global_store_requests"] for launch in staged], [1] * 15)


if __name__ == "__main__":
    unittest.main()
