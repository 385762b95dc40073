"""What `check` and `bench` make of each kind of GPU, with pretend_worker.cpp in place of a card."""

import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path
from typing import Any

from support import (
    CHECKOUT,
    TIMEOUT_SECONDS,
    FolderTest,
    check_named,
    flat,
    install_with_pretend_gpu,
    nvcc_knows,
    reference_solution,
)

LAB = "write-through"


class FallbackTest(FolderTest):
    def setUp(self) -> None:
        super().setUp()
        self.program = install_with_pretend_gpu(self.folder)
        labs = self.folder / "labs"
        shutil.copytree(CHECKOUT / "labs" / LAB, labs / LAB)
        manifest = labs / LAB / "lab.toml"
        small = re.sub(r"(?m)^bench = .*", "bench = [4000]", manifest.read_text())
        manifest.write_text(re.sub(r'"speed", min = [\d.]+', '"speed", min = 0.01', small))

    def warplab(self, gpu: str, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [self.program, *arguments, "--labs", self.folder / "labs"]
        env = {**os.environ, "PRETEND_GPU": gpu, "COLUMNS": "200"}
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False)

    def check(self, gpu: str, backend: str = "auto") -> tuple[dict[str, Any], str]:
        report = self.folder / "result.json"
        done = self.warplab(gpu, "check", LAB, reference_solution(LAB), "--backend", backend, "--json", report)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(report.read_text()), flat(done.stdout)

    def test_readable_counters_decide_and_a_difference_is_shown(self) -> None:
        result, text = self.check("healthy")
        self.assertEqual((result["backend"], result["score"]), ("gpu", 100))
        self.assertIn("Pretend GPU", text)
        result, text = self.check("wasteful")
        self.assertEqual(check_named(result, "coalesced-loads")["status"], "fail")
        self.assertRegex(text, "262,144.*131,072")

    def test_files_that_are_verified_together_take_turns_on_the_gpu(self) -> None:
        text = reference_solution(LAB).read_text()
        files = [self.save(f"copy{i}.cu", f"// score: 100\n{text}") for i in range(3)]
        verify = ("lab", "verify", LAB, *files, "--backend", "gpu", "--jobs", "3", "--repeat", "2")
        done = self.warplab("healthy", *verify)
        self.assertEqual((done.returncode, done.stdout.count("(and 2 GPU runs)")), (0, 3), done.stdout + done.stderr)
        done = self.warplab("wasteful", *verify)
        self.assertEqual((done.returncode, done.stdout.count("✗")), (1, 3), done.stdout + done.stderr)

    def test_a_kernel_that_polls_is_graded_on_the_emulators_counts(self) -> None:
        text = reference_solution(LAB).read_text().replace("__global__", "__device__ volatile int busy;\n__global__")
        polling = self.save(
            "polling.cu", text.replace("  if (record <", "  while (id == 0 && busy != 0) {}\n  if (record <")
        )
        done = self.warplab("wasteful", "check", LAB, polling, "--backend", "gpu", "--json", "-")
        result = json.loads(done.stdout)
        self.assertEqual((result["backend"], check_named(result, "coalesced-loads")["status"]), ("emulator", "pass"))
        self.assertIn("waits on a flag or a lock", " ".join(result["notes"]))

    def test_a_newer_card_runs_code_compiled_for_itself(self) -> None:
        for gpu in ("sm_100", "sm_120"):
            with self.subTest(gpu):
                if not nvcc_knows(gpu):
                    self.skipTest(f"this nvcc does not know {gpu}")
                result, _ = self.check(gpu, "gpu")
                self.assertEqual((result["backend"], result["score"], result["differences"]), ("gpu", 100, []))

    def test_auto_explains_and_uses_the_emulators_counts(self) -> None:
        reasons = {"locked": "counters are locked", "absent": "no card", "crashing": "failed to start"}
        for gpu, reason in (reasons | {"future": "cannot compile for", "busy": "ran out of time"}).items():
            with self.subTest(gpu):
                result, text = self.check(gpu)
                self.assertEqual((result["backend"], result["score"]), ("emulator", 100))
                self.assertIn(reason, text)

    def test_lost_counts_are_never_read_as_zero(self) -> None:
        result, _ = self.check("dropping")
        self.assertEqual((result["backend"], result["score"]), ("emulator", 100))

    def test_asking_for_a_gpu_that_cannot_count_gives_no_grade(self) -> None:
        for gpu in ("locked", "absent", "crashing", "dying", "future", "busy"):
            with self.subTest(gpu):
                done = self.warplab(gpu, "check", LAB, reference_solution(LAB), "--backend", "gpu")
                self.assertEqual(done.returncode, 2, done.stdout)

    def test_the_result_must_be_right_on_the_gpu_too(self) -> None:
        for gpu in ("idle", "faulting"):
            with self.subTest(gpu):
                result, _ = self.check(gpu)
                self.assertEqual((result["score"], check_named(result, "correct")["status"]), (0, "fail"))

    def test_bench_gives_the_jobs_bytes_as_a_share_of_the_copys(self) -> None:
        done = self.warplab("locked", "bench", LAB, reference_solution(LAB))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("0.512 of cudaMemcpy's speed", done.stdout)  # 4,000 records of 128 bytes in a microsecond.
        self.assertIn("in 1 launch", done.stdout)

    def test_bench_times_nothing_that_is_wrong_or_has_no_gpu(self) -> None:
        done = self.warplab("idle", "bench", LAB, reference_solution(LAB))
        self.assertEqual(done.returncode, 1)
        self.assertIn("Not timed. `records` is wrong", done.stdout)
        done = self.warplab("absent", "bench", LAB, "--backend", "gpu")
        self.assertEqual(done.returncode, 2)
        self.assertIn("Cannot use --backend gpu: there is no card", done.stderr)

    def test_bench_says_whether_it_measured(self) -> None:
        for gpu, estimated in (("locked", False), ("absent", True), ("crashing", True)):
            with self.subTest(gpu):
                done = self.warplab(gpu, "bench", LAB, reference_solution(LAB), "--json", "-")
                self.assertEqual(json.loads(done.stdout)["estimated"], estimated)

    def test_compare_can_take_its_times_from_the_gpu(self) -> None:
        files = [reference_solution(LAB)] * 2
        done = self.warplab("locked", "compare", LAB, *files, "--backend", "gpu", "--json", "-")
        self.assertEqual(
            [(each["time_us"], each["estimated"]) for each in json.loads(done.stdout)["files"]], [(1, False)] * 2
        )


if __name__ == "__main__":
    unittest.main()
