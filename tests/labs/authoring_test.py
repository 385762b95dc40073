"""A new lab works as it is made, and `lab verify` refuses one that cannot tell right from wrong."""

import json
import re
import unittest

from support import CHECKOUT, FolderTest, check, check_named, flat, warplab


class NewLab(FolderTest):
    def setUp(self) -> None:
        super().setUp()
        self.assertEqual(warplab("lab", "new", "my-lab", cwd=self.folder).returncode, 0)
        self.lab = self.folder / "labs/my-lab"
        self.solution = self.folder / "solutions/my-lab/my-lab.cu"

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.save(name, text.replace(old, new))

    def verify(self, status: int) -> str:
        done = warplab("lab", "verify", "--backend", "emulator", "--jobs", "1", cwd=self.folder)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return flat(done.stdout + done.stderr)

    def test_it_verifies_and_shows_its_margins(self) -> None:
        report = self.verify(0)
        self.assertIn("+2.0% 32,768 load sectors", report)
        self.assertIn("The handout is still the one that `lab new` wrote.", report)
        self.assertEqual(warplab("lab", "new", "my-lab", cwd=self.folder).returncode, 2)

    def test_a_tolerance_that_takes_zeros_is_refused(self) -> None:
        self.edit("labs/my-lab/cases.cpp", "/*absolute=*/0", "1e4")
        self.assertIn("all zeros", self.verify(1))

    def test_limits_that_the_solution_misses_are_refused(self) -> None:
        self.edit("labs/my-lab/lab.toml", "max = 1.02", "max = 0.9")
        self.assertIn("It scores 30, not 100", self.verify(1))

    def test_a_stub_that_earns_points_is_refused(self) -> None:
        self.save("labs/my-lab/my-lab.cu", self.solution.read_text())
        self.assertIn("It scores 100, not 0", self.verify(1))

    def test_an_attempt_may_give_a_range_and_is_held_to_it(self) -> None:
        self.save("solutions/my-lab/attempts/inside.cu", "// score: 90-100\n" + self.solution.read_text())
        self.save("solutions/my-lab/attempts/outside.cu", "// score: 80 - 99\n" + self.solution.read_text())
        report = self.verify(1)
        self.assertIn("It scores 100, not 80 to 99", report)
        self.assertNotIn("not 90", report)

    def test_a_misspelt_expectation_is_not_taken_for_a_comment(self) -> None:
        self.save("solutions/my-lab/attempts/slip.cu", "// score: 0\n// fail: correct\n" + self.solution.read_text())
        self.assertIn("slip.cu:2: there is no key 'fail'. Did you mean 'fails'?", self.verify(2))

    def test_an_attempt_must_state_its_score(self) -> None:
        self.save("solutions/my-lab/attempts/silent.cu", self.solution.read_text())
        self.assertIn("silent.cu must start with the score", self.verify(2))

    def test_a_lab_may_ask_for_c_linkage(self) -> None:
        self.edit("labs/my-lab/my-lab.hpp", "void run_my_lab", 'extern "C" void run_my_lab')
        self.edit("solutions/my-lab/my-lab.cu", '#include "my-lab.hpp"', "")
        self.assertIn(
            'Put `extern "C"` before it', check_named(check(str(self.lab), self.solution), "build")["message"]
        )
        self.edit("solutions/my-lab/my-lab.cu", "void run_my_lab", 'extern "C" void run_my_lab')
        self.assertEqual(check(str(self.lab), self.solution)["score"], 100)

    def test_a_hidden_case_counts_but_is_not_shown(self) -> None:
        code = self.solution.read_text().replace(
            "if (i < n)", 'if (i == 0) printf("n is %d\\n", n);\n  if (i < n % 4096 || n > 5000)'
        )
        result = check(str(self.lab), self.save("nosy.cu", "#include <cstdio>\n" + code), "--seed", "1")
        self.assertEqual((result["score"], check_named(result, "correct")["status"]), (0, "fail"))
        self.assertIn("n is 1000", result["program_output"])
        self.assertNotRegex(json.dumps({**result, "timings": None}), r"\b4,?099\b")


class Guide(unittest.TestCase):
    def test_its_code_is_the_example_labs(self) -> None:
        course = CHECKOUT / "examples/course"
        lines = {
            line
            for file in [*course.rglob("*.*"), CHECKOUT / "labs/matmul/lab.toml"]
            if file.is_file() and ".warplab" not in file.parts
            for line in file.read_text(errors="replace").splitlines()
        }
        blocks = re.findall(r"```(?:cpp|toml)\n(.*?)```", (CHECKOUT / "docs/authoring.md").read_text(), re.DOTALL)
        shown = {line for block in blocks for line in block.splitlines() if not line.startswith("hints")}
        self.assertGreater(len(shown), 20)
        self.assertEqual(shown - lines, set())


if __name__ == "__main__":
    unittest.main()
