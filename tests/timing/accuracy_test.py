"""The model against the H100's and the H200's own times and counts."""

import statistics
import unittest

import accuracy

# The launches on which a figure is known to disagree. Any other is a fault, and so is one of these that is mended.
KNOWN_MISSES = {
    "l2_read_sectors": {"copy/chunk-per-thread", "halves/thread-per-record", "own-table/local"},
    "dram_read_bytes": {
        "copy/chunk-per-thread",
        "halves/16-byte",
        "halves/thread-per-record",
        "softmax/warp-per-row",
        "stride/store-2",
        "stride/store-8",
    },
}


class AccuracyTest(unittest.TestCase):
    def test_the_ladders(self):
        launches = accuracy.launches_of("memory") + accuracy.launches_of("compute")
        self.assertEqual(len(launches), 73)
        self.assertLess(statistics.mean(accuracy.errors(launches)), 0.08)
        self.assertLess(accuracy.worst(launches), 1.6)
        self.assertGreaterEqual(statistics.mean(accuracy.pairs_in_order(launches)), 0.95)
        for figure in accuracy.FIGURES:
            misses = {name for name, agrees in accuracy.agreement(launches, figure).items() if not agrees}
            self.assertEqual(misses, KNOWN_MISSES.get(figure, set()), figure)

    def test_the_ladder_of_tensor_core_products(self):
        launches = accuracy.launches_of("tensor")
        self.assertLess(max(accuracy.errors(launches)), 0.25)
        by_estimate = sorted(launches, key=lambda launch: launch.ours["time_us"])
        self.assertEqual(by_estimate, sorted(launches, key=lambda launch: launch.measured["time_us"]))
        for count in (
            "tensor_instructions",
            "global_load_sectors",
            "shared_load_wavefronts",
            "shared_store_wavefronts",
        ):
            self.assertEqual(
                [each.ours[count] for each in launches], [each.measured[count] for each in launches], count
            )

    def test_textures_and_surfaces(self):
        launches = accuracy.launches_of("textures")
        self.assertLess(statistics.mean(accuracy.errors(launches)), 0.13)
        self.assertEqual(set(accuracy.pairs_in_order(launches)), {True})
        for figure in ("warp_instructions", "l2_write_sectors", "dram_read_bytes"):
            self.assertEqual(set(accuracy.agreement(launches, figure).values()), {True}, figure)

    def test_held_out_kernels_on_the_second_card(self):
        launches = accuracy.launches_of("held_out", "h200")
        self.assertLess(statistics.mean(accuracy.errors(launches)), 0.20)


if __name__ == "__main__":
    unittest.main()
