"""What `profile` says unasked: that a call failed, and that a launch will take long."""

import json
import subprocess
import unittest
from pathlib import Path

from support import WARPLAB, FolderTest, warplab

PROGRAM = Path(__file__).with_name("remarks.cu")


def notes(scenario):
    return json.loads(warplab("profile", PROGRAM, "--backend", "emulator", "--json", "-", "--", scenario).stdout)[
        "notes"
    ]


class Remarks(FolderTest):
    def test_right_frees_get_no_note(self):
        self.assertEqual(notes("none"), [])

    def test_a_free_that_fails_is_explained(self):
        for scenario, words in {
            "twice": "A cudaFree failed .* freed already",
            "middle": "A cudaFree failed .* lies in 'allocation 1'",
            "pinned": "A cudaFree failed .* must be given to cudaFreeHost",
            "device": r"A cudaFreeHost failed .* must be given to cudaFree\.",
        }.items():
            with self.subTest(scenario):
                (note,) = notes(scenario)
                self.assertRegex(note, words)

    def test_asking_for_a_second_device_is_explained(self):
        (note,) = notes("second")
        self.assertRegex(note, r"cudaSetDevice\(1\) failed .* only device 0")

    def test_kernels_of_one_name_that_did_not_run_are_told_apart(self):
        program = self.save("twins.cu", "__global__ void f(int*) {}\n__global__ void f(float*) {}\nint main() {}\n")
        report = warplab("profile", program, "--backend", "emulator").stdout
        self.assertRegex(report, r"f \(twins.cu:[12]\) and f \(twins.cu:[12]\): defined")

    def test_a_launch_of_days_says_how_far_it_is_while_it_runs(self):
        command = [WARPLAB, "profile", PROGRAM, "--backend", "emulator", "--threads", "1", "--", "days"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
            said = ""
            for line in run.stderr:
                said += line
                if "to go" in line or said.count("launch 1") > 10:
                    break
            run.kill()
        self.assertIn("With --quick", said)
        self.assertRegex(said, r"spin: block [\d,]+ of 1,073,741,824, about [\d,]+ min to go")


if __name__ == "__main__":
    unittest.main()
