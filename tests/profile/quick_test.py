"""`profile --quick`, beside a whole run of the same program."""

import csv
import json
import unittest
from pathlib import Path

from support import flat, warplab

PROGRAM = Path(__file__).resolve().with_name("quick.cu")


def profile(*options):
    return warplab("profile", PROGRAM, "--backend", "emulator", *options)


class QuickTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.whole = json.loads(profile("--json", "-").stdout)["launches"]
        cls.done = profile("--quick", "--json", "-")
        cls.quick = json.loads(cls.done.stdout)["launches"]

    def test_large_launches_are_scaled_to_within_two_percent(self):
        for whole, quick in zip(self.whole[:3], self.quick[:3], strict=True):
            with self.subTest(whole["kernel"]):
                self.assertEqual((whole["scaled"], quick["scaled"]), (False, True))
                self.assertLess(quick["sampled_blocks"], whole["grid"][0] * whole["grid"][1] / 2)
                for name, count in whole["counters"].items():
                    self.assertAlmostEqual(quick["counters"][name], count, delta=0.02 * count, msg=name)
                time = whole["estimate"]["time_us"]
                self.assertAlmostEqual(quick["estimate"]["time_us"], time, delta=0.15 * time)

    def test_small_launches_and_blocks_that_wait_run_whole(self):
        self.assertIn("6000 turns", self.done.stderr)
        for whole, quick in zip(self.whole[3:], self.quick[3:], strict=True):
            self.assertEqual((quick["scaled"], quick["sampled_blocks"]), (False, None))
            self.assertEqual(quick["counters"], whole["counters"])

    def test_the_report_says_that_the_counts_are_not_exact(self):
        report = flat(profile("--quick").stdout)
        self.assertIn("scaled up to the whole grid, so these counts are estimates too", report)
        self.assertIn("its own checks may fail", report)

    def test_the_table_marks_scaled_launches(self):
        rows = csv.DictReader(profile("--quick", "--csv", "-").stdout.splitlines())
        self.assertEqual([row["scaled"] for row in rows], ["true"] * 3 + ["false"] * 2)

    def test_it_does_not_go_with_a_number_of_blocks(self):
        done = profile("--quick", "--sample-blocks", "4")
        self.assertEqual(done.returncode, 2)
        self.assertIn("does not go with --sample-blocks", done.stderr)


if __name__ == "__main__":
    unittest.main()
