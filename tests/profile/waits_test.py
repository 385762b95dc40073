"""What works on the emulator and silently goes wrong on a card: missing waits, races between streams, lost output."""

import json
import unittest
from pathlib import Path

from support import FolderTest, line_of, warplab

PROGRAM = Path(__file__).with_name("waits.cu")


class Waits(FolderTest):
    def profile(self, scenario: str) -> dict:
        report = self.folder / "report.json"
        done = warplab(
            "profile", PROGRAM, "--backend", "emulator", "--json", report, "--", scenario, self.folder / "out"
        )
        self.assertEqual(done.returncode, 7, done.stdout + done.stderr)
        return json.loads(report.read_text())

    def test_a_missing_wait_is_blamed_on_the_hosts_line_and_the_program_goes_on(self) -> None:
        kernels = ("managed", "variable", "early-event", "fwrite", "ofstream", "threads")
        for scenario in (*kernels, "copy", "wrong-stream", "registered"):
            with self.subTest(scenario):
                (hazard,) = self.profile(scenario)["hazards"]
                self.assertEqual((hazard["kind"], hazard["line"]), ("missing-wait", line_of(PROGRAM, f"// {scenario}")))
                self.assertIn("the kernel" if scenario in kernels else "cudaMemcpyAsync", hazard["message"])

    def test_streams_race_in_profile_too(self) -> None:
        for scenario in ("race", "race-with-copy"):
            with self.subTest(scenario):
                self.assertEqual([hazard["kind"] for hazard in self.profile(scenario)["hazards"]], ["race"])

    def test_output_that_a_card_would_lose_is_noted(self) -> None:
        self.assertIn("would most likely have printed nothing", " ".join(self.profile("lost-printf")["notes"]))
        self.assertRegex(" ".join(self.profile("full-printf-buffer")["notes"]), "5,000 lines.* holds 4,096 calls")

    def test_right_code_gets_no_warning(self) -> None:
        for scenario in ("fine", "own-handler"):
            with self.subTest(scenario):
                result = self.profile(scenario)
                self.assertEqual((result["hazards"], result["notes"]), ([], []))


if __name__ == "__main__":
    unittest.main()
