"""`warplab profile` from outside, on the emulator."""

import csv
import json
import unittest
from pathlib import Path

from support import FolderTest, flat, warplab

HERE = Path(__file__).resolve().parent
HABITS = HERE / "habits.cu"


def profile(habit, *options, rest=(), **how):
    flags = ["-I", HERE / "include", "-DSCALE=7", "--backend", "emulator"]
    return warplab("profile", HABITS, *flags, *options, "--", habit, *rest, **how)


def result(habit, *options):
    return json.loads(profile(habit, "--json", "-", *options).stdout)


def kernels(*options):
    return [launch["kernel"].split("(")[0] for launch in result("sweep", *options)["launches"]]


class ReportTest(FolderTest):
    def test_json_on_standard_output_is_alone_there(self):
        done = profile("sweep", "--json", "-")
        self.assertIn("result 263\n", done.stderr)
        launches = json.loads(done.stdout)["launches"]
        self.assertEqual(launches[0]["kernel"], "demo::gather<1>(const int*, int*)")
        self.assertEqual((launches[0]["grid"], launches[0]["block"]), ([4, 1, 1], [256, 1, 1]))
        self.assertEqual([each["counters"]["global_load_sectors"] for each in launches], [128, 128, 128, 1024, 0])

    def test_quiet_prints_only_what_the_program_prints(self):
        table = self.folder / "launches.csv"
        self.assertEqual(profile("sweep", "--quiet", "--csv", table).stdout, "result 263\n")
        with table.open() as rows:
            self.assertEqual(len(list(csv.DictReader(rows))), 5)

    def test_kernels_are_chosen_by_name_or_wildcard(self):
        self.assertEqual(kernels("--kernel", "gather"), ["demo::gather<1>"] * 3 + ["demo::gather<8>"])
        self.assertEqual(kernels("--kernel", "*<8>", "--kernel", "count"), ["demo::gather<8>", "count"])

    def test_launches_that_are_not_reported_still_run(self):
        self.assertEqual(kernels("--launch-skip", "3", "--launch-count", "1"), ["demo::gather<8>"])
        self.assertIn("result 263", profile("sweep", "--launch-count", "1").stdout)

    def test_stop_ends_the_program(self):
        done = profile("sweep", "--launch-count", "2", "--stop")
        self.assertEqual(done.returncode, 0)
        self.assertNotIn("result", done.stdout)
        self.assertIn("stopped after launch 2", flat(done.stdout))

    def test_sampling_is_labelled_and_not_scaled(self):
        done = profile("sweep", "--sample-blocks", "2", "--json", "-")
        self.assertIn("Sampled: at most 2 blocks", flat(done.stderr))
        self.assertEqual(json.loads(done.stdout)["launches"][0]["counters"]["global_load_sectors"], 64)

    def test_event_times_are_labelled(self):
        self.assertIn("are warplab's estimates", flat(profile("timed").stdout))
        self.assertNotIn("are warplab's estimates", flat(profile("sweep").stdout))


class ProgramTest(FolderTest):
    def test_it_keeps_its_input_files_environment_and_exit_status(self):
        done = profile("surroundings", rest=["a file"], stdin="42", env={"HABIT": "kept"}, cwd=self.folder)
        self.assertEqual(done.returncode, 42, done.stderr)
        self.assertEqual((self.folder / "a file").read_text(), "42 kept /habits")

    def test_threads_may_call_the_runtime_at_once(self):
        self.assertIn("total 100\n", profile("threads").stdout)

    def test_mistakes_are_explained_and_the_program_goes_on(self):
        done = profile("mistakes")
        self.assertEqual(done.returncode, 128 + 11)
        for words in (
            "went on: cudaSuccess",
            "data[n + threadIdx.x] = 1",
            "count<<<1, 2048>>> did not run",
            "8,192 bytes from byte 0 of 'allocation 2', which has 4,096",
            "dereferenced a device pointer",
        ):
            self.assertIn(words, flat(done.stdout))

    def test_reset_frees_everything(self):
        self.assertIn("cudaErrorInvalidValue\n", profile("reset").stdout)

    def test_runtime_calls_answer_as_nvidias_runtime_does(self):
        command = ["profile", HERE / "runtime_calls.cu", "--backend", "emulator", "--quiet"]
        first = warplab(*command)
        if "CUDA 12\n" in first.stderr:
            self.skipTest("the recording is of CUDA 13, whose launch errors differ")
        printed = first.stdout + warplab(*command, "--", "trap").stdout
        self.maxDiff = None
        self.assertEqual(printed, (HERE / "runtime_calls.txt").read_text())

    def test_the_calls_that_set_l2_aside_answer_so_too(self):
        done = warplab("profile", HERE / "cache_calls.cu", "--backend", "emulator", "--quiet")
        self.assertEqual(done.stdout.splitlines(), (HERE / "cache_calls.txt").read_text().splitlines(), done.stderr)

    def test_a_pasted_nvcc_command_works(self):
        source = self.save(
            "card.cu",
            '#include <stdio.h>\nint main() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); printf("%s %ld %d", '
            "p.name, __cplusplus, N); }",
        )
        flags = (
            "-O3 -std=c++20 -D N=3 -arch sm_75 -Xcompiler -Wall -include cstdio -lineinfo -lcudart -lm -o card".split()
        )
        done = warplab("profile", *flags, source, "--backend", "emulator", "--quiet")
        self.assertEqual(done.stdout, "Tesla T4 202002 3", done.stderr)


class RefusalTest(FolderTest):
    def assert_refused(self, done, words):
        self.assertEqual(done.returncode, 2)
        self.assertIn(words, flat(done.stdout + done.stderr))

    def test_a_missing_call_stops_the_program_there(self):
        done = profile("refused")
        self.assert_refused(done, "memory shared between processes (cudaIpcCloseMemHandle)")
        self.assertTrue(done.stdout.startswith("before\n"))
        self.assertNotIn("after\n", done.stdout)

    def test_a_library_is_named(self):
        source = self.save("fft.cu", 'extern "C" int cufftCreate(int*);\nint main() { cufftCreate(0); }')
        self.assert_refused(warplab("profile", source, "-lcufft", "--backend", "emulator"), "cuFFT")

    def test_a_file_without_main(self):
        source = self.save("kernel.cu", "__global__ void nothing() {}")
        self.assert_refused(warplab("profile", source, "--backend", "emulator"), "has no main()")

    def test_wrong_options_are_caught_before_the_program_runs(self):
        for options, words in (
            (["--kernel", "gahter"], "demo::gather<1>"),
            (["--json", "-", "--csv", "-"], "Only one of"),
            (["--json", self.folder / "other.cu"], "would overwrite"),
            (["--json", self.folder], "is a folder"),
            (["--launch-count", "0"], "at least 1"),
            (["--stop"], "needs --launch-count"),
            (["--device", "h10"], "h100"),
        ):
            with self.subTest(options[0]):
                done = profile("sweep", *options)
                self.assert_refused(done, words)
                self.assertNotIn("result 263", done.stdout + done.stderr)


if __name__ == "__main__":
    unittest.main()
