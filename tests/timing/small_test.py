"""Counts of instructions and estimates of time, on launches that can be worked out by hand."""

import json
import os
import tempfile
import unittest
from pathlib import Path

from support import CHECKOUT, FolderTest, warplab

PROGRAM = Path(__file__).with_name("small.cu")


def profile(*options):
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "profile.json")
        done = warplab("profile", PROGRAM, "--backend", "emulator", "--json", report, *options)
        if done.returncode != 0:
            raise AssertionError(done.stdout + done.stderr)
        launches = json.loads(report.read_text())["launches"]
    names = done.stdout.splitlines()[: len(launches)]
    return {name: launch["counters"] | launch["estimate"] for name, launch in zip(names, launches, strict=True)}


class SmallLaunches(FolderTest):
    @classmethod
    def setUpClass(cls):
        cls.h100 = profile()

    def test_flops_are_those_of_the_text(self):
        self.assertEqual(self.h100["sums/float"]["fp32_flops"], 264 * 512 * (4 * 501 + 1))
        self.assertEqual(self.h100["sums/double"]["fp64_flops"], 264 * 512 * (4 * 501 + 1))
        self.assertEqual(self.h100["sums/double"]["fp32_flops"], 0)
        self.assertEqual(self.h100["sums/fixed"]["fp32_flops"], 4 * 32 * 2 * 4096)
        self.assertEqual(self.h100["sums/odd-lanes"]["fp32_flops"], 4 * 32 * 2 * 100)
        self.assertEqual(self.h100["sums/from-a-queue"]["fp32_flops"], 1024 * 256)

    def test_each_warp_diverges_once(self):
        self.assertEqual(self.h100["sums/odd-lanes"]["divergent_branches"], 8)
        self.assertEqual(self.h100["sums/float"]["divergent_branches"], 0)

    def test_each_has_its_bound(self):
        bounds = {"copy/large": "dram", "copy/tiny": "launch", "sums/float": "fp32", "sums/double": "fp64"}
        bounds |= {"sums/fixed": "latency", "atomics/float": "atomics", "atomics/lock": "atomics"}
        self.assertEqual({name: self.h100[name]["bound"] for name in bounds}, bounds)

    def test_a_copy_reads_its_input_once(self):
        self.assertAlmostEqual(self.h100["copy/large"]["dram_read_bytes"] / 2**26, 1, delta=0.02)
        self.assertEqual(self.h100["copy/large"]["l2_write_sectors"], 2**26 / 32)

    def test_blocks_share_the_work_in_a_queue(self):
        self.assertAlmostEqual(
            self.h100["copy/from-a-queue"]["time_us"] / self.h100["copy/large"]["time_us"], 1.5, delta=0.6
        )

    def test_a_long_run_of_launches_does_not_hide_a_change(self):
        times = [self.h100[f"repeated/{i}"]["time_us"] for i in range(40)]
        self.assertEqual(set(times[:30]), {times[0]})
        self.assertGreater(times[39], 3 * times[0])
        self.assertAlmostEqual(times[30] / times[39], 1, delta=0.3)

    def test_blocks_hold_a_lock_one_after_another(self):
        self.assertGreater(self.h100["atomics/lock"]["time_us"], 256 * 0.3)

    def test_a_card_with_few_double_units_is_slow_at_doubles_alone(self):
        other = profile("--device", "rtx4090")
        self.assertLess(other["sums/float"]["time_us"], 2 * self.h100["sums/float"]["time_us"])
        self.assertGreater(other["sums/double"]["time_us"], 10 * self.h100["sums/double"]["time_us"])

    def test_a_cards_file_is_obeyed(self):
        text = (CHECKOUT / "cards/h100.toml").read_text().replace("atomic_float_ns = 1.", "atomic_float_ns = 17.")
        slow = profile("--device", self.save("slow.toml", text))
        self.assertGreater(slow["atomics/float"]["time_us"], 8 * self.h100["atomics/float"]["time_us"])

    def test_a_calibrated_file_without_the_tensor_cores_figures_still_serves(self):
        lines = (CHECKOUT / "cards/h100.toml").read_text().splitlines(keepends=True)
        card = self.save("earlier.toml", "".join(line for line in lines if not line.startswith("tensor_")))
        puzzle = CHECKOUT / "labs/tensor-matmul/puzzle.cu"
        done = warplab("profile", puzzle, "--backend", "emulator", "--device", card)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("Estimated on", done.stdout)
        self.assertNotIn("unchecked", done.stdout)

    def test_the_number_of_cores_changes_nothing(self):
        cores = os.sched_getaffinity(0)
        if len(cores) == 1:
            self.skipTest("this machine has one core")
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        self.assertEqual(profile(), self.h100)

    def test_calibrate_without_a_gpu_says_so_and_writes_nothing(self):
        done = warplab("calibrate", "--out", self.folder / "card.toml", env={"CUDA_VISIBLE_DEVICES": ""})
        self.assertEqual(done.returncode, 2)
        self.assertIn("calibrate needs a GPU", done.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
