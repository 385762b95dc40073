"""Every launch of the probe programs has the H100's counts and output. `compare` does the same by hand."""

import csv
import json
import unittest
from pathlib import Path

from support import CHECKOUT, FolderTest, check, warplab


class ProbesTest(FolderTest):
    def assert_matches_the_card(self, name: str, launches: int) -> None:
        probe, report = Path(__file__).with_name(f"{name}.cu"), self.folder / "profile.json"
        done = warplab("profile", probe, "--backend", "emulator", "--json", report)
        self.assertEqual(done.returncode, 0, done.stderr)
        with probe.with_suffix(".tsv").open() as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        self.assertEqual(len(rows), launches)
        printed = done.stdout.splitlines()
        for row, launch in zip(rows, json.loads(report.read_text())["launches"], strict=True):
            with self.subTest(row["launch"]):
                self.assertIn(f"{row.pop('launch')} {row.pop('output_hash')}", printed)
                counts = launch["counters"]
                counts["l2_write_sectors"] = counts["global_store_sectors"] + counts["global_atomic_sectors"]
                self.assertEqual({counter: str(counts[counter]) for counter in row}, row)

    def test_global_memory(self) -> None:
        self.assert_matches_the_card("global", 75)

    def test_shared_memory(self) -> None:
        self.assert_matches_the_card("shared", 55)

    def test_the_labs_kernels(self) -> None:
        self.assert_matches_the_card("labs", 26)

    def test_tensor_core_arithmetic(self) -> None:
        self.assert_matches_the_card("products", 23)

    def test_fragments_and_matrix_moves(self) -> None:
        self.assert_matches_the_card("fragments", 58)

    def test_bulk_stores_and_cache_hints(self) -> None:
        self.assert_matches_the_card("bulk", 27)

    def test_asynchronous_copies_into_padded_tiles(self) -> None:
        self.assert_matches_the_card("async", 12)

    def test_textures_and_surfaces(self) -> None:
        self.assert_matches_the_card("textures", 147)

    def test_lanes_that_pass_either_of_two_tests_load_together(self) -> None:
        result = check("stencil-halos", CHECKOUT / "solutions/stencil-halos/attempts/full-shuffles.cu")
        self.assertEqual(result["counted"][0]["counters"]["global_load_requests"], 16_390)  # As an H200 counted.


if __name__ == "__main__":
    unittest.main()
