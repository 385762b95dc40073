"""What a profile says of each kind of GPU, with pretend_worker.cpp in place of a card."""

import json
import os
import subprocess
import unittest
from typing import Any

from support import TIMEOUT_SECONDS, FolderTest, install_with_pretend_gpu

PROGRAM = """__global__ void shift(int* data) { data[64 + threadIdx.x] = data[threadIdx.x]; }
int main() {
  int* data;
  cudaMalloc(&data, 512);
  cudaMemset(data, 0, 512);
  shift<<<1, 64>>>(data);
  return cudaDeviceSynchronize() != cudaSuccess;
}
"""


class ProfileOnGpuTest(FolderTest):
    def profile(self, gpu: str) -> dict[str, Any]:
        command = [install_with_pretend_gpu(self.folder), "profile", self.save("shift.cu", PROGRAM), "--json", "-"]
        env = {**os.environ, "PRETEND_GPU": gpu}
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        result: dict[str, Any] = json.loads(done.stdout)
        return result

    def test_the_cards_counts_are_shown_with_the_emulators_lines(self) -> None:
        result = self.profile("wasteful")
        (launch,) = result["launches"]
        self.assertEqual((result["backend"], result["notes"]), ("gpu", []))
        self.assertEqual(launch["counters"]["global_load_sectors"], 16)
        self.assertEqual(launch["emulator_differs"], {"global_load_sectors": 8})
        self.assertEqual([line["line"] for line in result["kernels"][0]["lines"]], [1, 1])

    def test_with_locked_counters_the_emulator_runs_the_program(self) -> None:
        result = self.profile("locked")
        self.assertEqual((result["backend"], result["gpu"]), ("emulator", None))
        self.assertEqual(result["notes"], ["the counters are locked"])
        self.assertEqual(result["launches"][0]["counters"]["global_load_sectors"], 8)

    def test_a_launch_that_faulted_on_the_card_is_not_called_complete(self) -> None:
        result = self.profile("faulting")
        self.assertEqual((result["exit_status"], result["launches"][0]["outcome"]), (1, "fault"))
        hazards = [(hazard["kind"], hazard["message"]) for hazard in result["hazards"]]
        self.assertEqual(hazards, [("fault", "The card objected.")])

    def test_the_emulators_counts_do_not_pass_for_the_cards(self) -> None:
        (note,) = self.profile("dropping")["notes"]
        self.assertIn("no counts for 1 of the launches", note)


if __name__ == "__main__":
    unittest.main()
