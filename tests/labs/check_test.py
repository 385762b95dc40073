"""What `warplab check` promises to scripts and to students."""

import json
import os
import unittest

from support import CHECKOUT, NAIVE_TRANSPOSE, FolderTest, check, check_named, reference_solution, warplab

WRONG = CHECKOUT / "solutions/transpose/attempts/mistake-float-tile.cu"


class Interface(FolderTest):
    def test_full_marks_exit_0(self) -> None:
        done = warplab("check", "transpose", reference_solution("transpose"), cwd=self.folder)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_less_exits_1_and_points_at_the_line(self) -> None:
        done = warplab("check", "transpose", NAIVE_TRANSPOSE, "--json", "-", "--backend", "emulator", cwd=self.folder)
        self.assertEqual(done.returncode, 1)
        result = json.loads(done.stdout)
        self.assertEqual(
            [result[key] for key in ("format", "lab", "backend", "score", "max_score")],
            [1, "transpose", "emulator", 45, 100],
        )
        stores = check_named(result, "coalesced-stores")
        self.assertRegex(stores["message"], r"^32.0 sectors per request; 4 is ideal for 4-byte accesses.*limit is 1.02")
        self.assertIn("out[", NAIVE_TRANSPOSE.read_text().splitlines()[stores["line"] - 1])

    def test_wide_accesses_are_called_ideal(self) -> None:
        message = check_named(check("offset-copy", reference_solution("offset-copy")), "aligned")["message"]
        self.assertIn("16.0 sectors per request, which is ideal for 16-byte accesses", message)

    def test_the_first_labs_report_fits_a_window(self) -> None:
        step = CHECKOUT / "solutions/first-kernel/attempts/step-1-one-thread.cu"
        done = warplab("check", "first-kernel", step, "--backend", "emulator", cwd=self.folder)
        self.assertIn("30/100", done.stdout)
        self.assertLessEqual(len(done.stdout.splitlines()), 30, done.stdout)

    def test_wrong_usage_exits_2_and_names_the_cause(self) -> None:
        work = self.save("work.cu", "// an evening's work")
        for arguments, cause in [
            (["tranpose"], "Did you mean 'transpose'?"),
            (["transpose.cu"], "is a file, not a lab"),
            (["transpose", "absent.cu"], "absent.cu"),
            (["transpose", "--device", "h1000"], "h100"),
            (["transpose", "--seed", "-1"], "--seed"),
            (["transpose", "--points", "style=5"], "no check 'style'"),
            (["transpose", "--json", "-", "--html", "-"], "standard output"),
            (["transpose", "--json", "work.cu"], "would overwrite"),
        ]:
            with self.subTest(arguments):
                done = warplab("check", *arguments, cwd=self.folder)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)
        self.assertEqual(work.read_text(), "// an evening's work")

    def test_the_default_file_is_the_students_and_is_named(self) -> None:
        self.save("labs/transpose/transpose.cu", NAIVE_TRANSPOSE.read_text())
        done = warplab("check", "transpose", "--json", "-", "--points", "correct=10", cwd=self.folder)
        result = json.loads(done.stdout)
        self.assertEqual(
            (result["file"], result["score"], result["max_score"]), ("labs/transpose/transpose.cu", 25, 80)
        )

    def test_the_same_seed_gives_the_same_json_on_any_number_of_cores(self) -> None:
        def untimed(seed: str) -> dict:
            return {**check("transpose", WRONG, "--seed", seed), "timings": None}

        first = untimed("7")
        self.assertEqual(first["failed_case"]["mismatch"]["kind"], "low-bits-lost")
        self.assertNotEqual(untimed("8")["failed_case"], first["failed_case"])
        cores = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        self.assertEqual(untimed("7"), first)

    def test_knowing_the_seed_does_not_give_the_inputs(self) -> None:
        edited = self.save("edited.cu", WRONG.read_text() + "// an edit\n")
        before, after = (check("transpose", file, "--seed", "7")["failed_case"] for file in (WRONG, edited))
        self.assertNotEqual(before["mismatch"]["examples"], after["mismatch"]["examples"])


class TheLabsFunction(FolderTest):
    def test_each_way_to_lose_it_is_named(self) -> None:
        for code, cause in [
            ("void transpose(int* in, int* out, int rows, int cols) {}", "signature has changed"),
            ('extern "C" void transpose(const int* in, int* out, int rows, int cols) {}', 'Delete `extern "C"`'),
            ("namespace my { void transpose(const int*, int*, int, int) {} }", "out of its namespace"),
            ("void transpsoe(const int* in, int* out, int rows, int cols) {}", "It defines `transpsoe`"),
            ("__global__ void transpose(const int* in, int* out, int rows, int cols) {}", "is a kernel here"),
            ("static void transpose(const int* in, int* out, int rows, int cols) {}", "must not be static"),
        ]:
            with self.subTest(code):
                result = check("transpose", self.save("mine.cu", f"// transpose(...)\n{code}\n"))
                build = check_named(result, "build")
                self.assertEqual((result["score"], build["status"], build["line"]), (0, "fail", 2))
                self.assertIn(cause, build["message"])
                self.assertEqual(check_named(result, "correct")["status"], "skipped")


if __name__ == "__main__":
    unittest.main()
