"""What a stuck student sees: one case, its values, steady inputs, a first hint that fits, and the next command."""

import json
import re
import shlex
import unittest

from support import CHECKOUT, NAIVE_TRANSPOSE, FolderTest, check, flat, reference_solution, warplab

SHORT = CHECKOUT / "tests/study/stuck/one-weight-short.cu"
RETURNS = CHECKOUT / "tests/study/stuck/returns-before-the-barrier.cu"
WAYS = CHECKOUT / "tests/study/ways/labs/ways"


class OneCase(FolderTest):
    def test_it_runs_one_row_with_its_output_and_gives_no_score(self):
        result = check(str(WAYS), WAYS / "ways.cu", "--case", "n = 5, way = 0")
        self.assertEqual((result["cases"]["total"], result["score"], result["max_score"]), (1, None, None))
        self.assertEqual(result["program_output"], "way 0 with 5\n")
        for row, status in ("0,5", 0), ("9,5", 1):
            self.assertEqual(warplab("check", WAYS, WAYS / "ways.cu", "--case", row).returncode, status)

    def test_it_sets_no_best_score_and_judges_the_limits_of_a_counted_row(self):
        file = self.save("labs/transpose/transpose.cu", NAIVE_TRANSPOSE.read_text())
        counted = check("transpose", reference_solution("transpose"))["counted"][0]["case"]
        done = warplab("check", "transpose", file, "--case", counted, "--backend", "emulator", cwd=self.folder)
        self.assertIn("✗ coalesced-stores", done.stdout)
        self.assertFalse((self.folder / ".warplab").exists())

    def test_a_small_case_shows_inputs_that_explain_both_outputs(self):
        given, result = check("stencil-halos", SHORT, "--case", "2")["failed_case"]["values"]
        self.assertEqual((given["buffer"], given["first"], result["wrong"]), ("in", -3, [0, 1]))
        terms = [weight * float(value) for weight, value in enumerate(given["input"][:7], 1)]
        self.assertAlmostEqual(float(result["expected"][0]), sum(terms), places=2)
        self.assertAlmostEqual(float(result["actual"][0]), sum(terms[:6]), places=2)

    def test_inputs_stay_the_same_from_edit_to_edit_and_from_check_to_debug(self):
        edited = self.save("edited.cu", SHORT.read_text() + "// an edit\n")
        values = check("stencil-halos", SHORT)["failed_case"]["values"]
        self.assertEqual(check("stencil-halos", edited)["failed_case"]["values"], values)
        self.assertEqual(check("stencil-halos", edited, "--case", "1")["failed_case"]["values"], values)
        element = json.loads(warplab("debug", "stencil-halos", edited, "--json", "-").stdout)["element"]
        self.assertEqual([element["actual"]], values[1]["actual"])

    def test_a_file_that_knows_the_steady_inputs_still_fails(self):
        code = (
            (WAYS / "ways.cu")
            .read_text()
            .replace('printf("way %d with %d\\n", way, n);', "if (way == 20) show<<<1, 1>>>(in);")
        )
        code = code.replace(
            "void run(",
            '__global__ void show(const int* in) { printf("%d %d %d %d", in[0], in[1], in[2], in[3]); }\nvoid run(',
        )
        lab = self.folder / "labs/ways"
        for file in WAYS.iterdir():
            self.save(f"labs/ways/{file.name}", file.read_text().replace("hidden =", "counted ="))
        outputs = {
            check(str(lab), self.save("mine.cu", code + edit))["program_output"] for edit in ("", "// an edit\n")
        }
        self.assertEqual(len(outputs), 2)


class NextStep(FolderTest):
    def test_a_failing_report_ends_with_a_command_that_finds_the_fault(self):
        file = self.save("my files/mine.cu", SHORT.read_text())
        report = warplab("check", "stencil-halos", file, "--backend", "emulator", cwd=self.folder).stdout
        label, _, *command = shlex.split(report.splitlines()[-1])
        self.assertEqual((label, command[0]), ("Next", "debug"))
        text = flat(warplab(*command, cwd=self.folder).stdout)
        for part in (
            "Thread 0 of block 0 in `apply` wrote it",
            "mine.cu:7",
            "+ 6*src[2] =",
            "in[-3] to in[2]",
            "Never read in[3]",
            "Left out in[3]",
        ):
            self.assertIn(part, text)

    def test_a_class_never_meets_the_steady_inputs_and_its_feedback_can_be_debugged(self):
        self.save("class/s01/mine.cu", SHORT.read_text())
        warplab("grade", "stencil-halos", "class", "--out", "out", "--backend", "emulator", cwd=self.folder)
        graded = json.loads((self.folder / "out/feedback/s01.json").read_text())["failed_case"]["values"]
        self.assertNotEqual(graded, check("stencil-halos", SHORT)["failed_case"]["values"])
        page = (self.folder / "out/feedback/s01.html").read_text()
        (words,) = re.findall(r'"command">warplab (debug stencil-halos mine.cu [^<]*)', page)
        traced = warplab(*words.split(), "--json", "-", cwd=self.folder / "class/s01")
        self.assertEqual([json.loads(traced.stdout)["element"]["actual"]], graded[1]["actual"])

    def test_the_first_hint_starts_from_the_finding(self):
        self.save("labs/stencil-halos/stencil-halos.cu", RETURNS.read_text())
        first, second = (flat(warplab("hint", "stencil-halos", cwd=self.folder).stdout) for _ in range(2))
        self.assertRegex(first, r"Hint 1/\d Some threads return early, before the barrier on line 11")
        self.assertNotIn("weights", first)
        self.assertIn("Hint 2/", second)
        self.save("labs/stencil-halos/stencil-halos.cu", SHORT.read_text())
        afresh = warplab("hint", "stencil-halos", cwd=self.folder).stdout
        self.assertIn("Which inputs", afresh)
        self.assertNotIn("Hint 2/", afresh)

    def test_debug_names_the_return_that_left_a_hole_in_the_tile(self):
        element = json.loads(warplab("debug", "stencil-halos", RETURNS, "--json", "-").stdout)["element"]
        last = element["suspicions"][-1]
        self.assertEqual(last["line"], 5)
        self.assertRegex(last["message"], "Thread 1 of block 0 .* found 1 >= 1")


if __name__ == "__main__":
    unittest.main()
