"""`--format gcc`: every line of standard output is a finding at a real place."""

import json
import re
import unittest

from support import CHECKOUT, FolderTest, reference_solution, warplab

FINDING = re.compile(r"(.+):(\d+):(\d+): (error|warning): (\S.*)")
ATTEMPTS = CHECKOUT / "solutions/transpose/attempts"

STRIDED = """__device__ void move(const int* in, int* out, int row, int col, int rows, int cols) {
\tout[col * rows + row] = in[row * cols + col];
}
"""
CALLER = """#include "parts/move.cuh"
__global__ void turn(const int* in, int* out, int rows, int cols) {
  int col = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
  if (row < rows && col < cols) move(in, out, row, col, rows, cols);
}
void transpose(const int* in, int* out, int rows, int cols) {
  turn<<<dim3((cols + 31) / 32, (rows + 7) / 8), dim3(32, 8)>>>(in, out, rows, cols);
}
"""
PROGRAM = """#include <cstdio>
__global__ void fill(int* out) {
  int unused;
  out[threadIdx.x + 1] = 1;
}
int main() {
  int* out;
  cudaMalloc(&out, 32 * sizeof(int));
  fill<<<1, 32>>>(out);
  puts("own.cu:1:1: error: the program's own words");
  return 7;
}
"""


class GccFormat(FolderTest):
    def findings(self, status, *arguments):
        """Each as (file, the code from its column on, severity, text)."""
        self.done = warplab(*arguments, "--format", "gcc", "--backend", "emulator", cwd=self.folder)
        self.assertEqual(self.done.returncode, status, self.done.stderr)
        found = []
        for line in self.done.stdout.splitlines():
            self.assertRegex(line, FINDING)
            file, number, column, severity, text = FINDING.fullmatch(line).groups()
            code = (self.folder / file).read_text().splitlines()[int(number) - 1]
            found.append((file, code[int(column) - 1 :], severity, text))
        return found

    def test_full_marks_leave_nothing_to_jump_to(self):
        self.assertEqual(self.findings(0, "check", "transpose", reference_solution("transpose")), [])
        self.assertIn("100/100", self.done.stderr)

    def test_a_failed_limit_and_its_cause_are_at_the_line_of_a_helper(self):
        self.save("my work/parts/move.cuh", STRIDED)
        self.save("my work/turn (1).cu", CALLER)
        found = self.findings(1, "check", "transpose", "my work/turn (1).cu", "--json", "result.json")
        here = ("my work/parts/move.cuh", STRIDED.splitlines()[1].strip())
        labels = [(severity, text.split(":")[0]) for *place, severity, text in found if tuple(place) == here]
        self.assertIn(("error", "coalesced-stores"), labels)
        self.assertIn(("warning", "stride"), labels)
        self.assertEqual(json.loads((self.folder / "result.json").read_text())["lab"], "transpose")

    def test_a_race_is_at_both_of_its_lines(self):
        found = self.findings(1, "check", "transpose", ATTEMPTS / "mistake-no-barrier.cu")
        races = {code for _, code, severity, text in found if severity == "error" and text.startswith("race: ")}
        self.assertEqual(len(races), 2, found)
        self.assertTrue(all("tile[" in code for code in races), races)

    def test_a_wrong_result_is_at_the_kernel(self):
        self.save("stub.cu", (CHECKOUT / "labs/transpose/.stub").read_text())
        ((_, code, severity, text),) = self.findings(1, "check", "transpose", "stub.cu")
        self.assertEqual((severity, text.split(":")[0]), ("error", "correct"))
        self.assertTrue(code.startswith("__global__ void transpose_kernel"), code)

    def test_compiler_errors_have_their_columns(self):
        self.save("a (2).cu", "void transpose(const int*, int*, int, int) {\n\tint  x  =  1 +   missing;\n}\n")
        for status, command in ((1, ("check", "transpose")), (2, ("profile",))):
            self.assertEqual(
                self.findings(status, *command, "a (2).cu"),
                [("a (2).cu", "missing;", "error", 'identifier "missing" is undefined')],
            )
        self.save("b.cu", '\n#include "absent.h"\n')
        self.assertEqual(self.findings(1, "check", "transpose", "b.cu")[0][:3], ("b.cu", '"absent.h"', "error"))

    def test_profile_keeps_the_programs_output_and_status_apart(self):
        self.save("own.cu", PROGRAM)
        found = [(code, severity) for _, code, severity, _ in self.findings(7, "profile", "own.cu")]
        self.assertEqual(found[:2], [("unused;", "warning"), ("out[threadIdx.x + 1] = 1;", "error")])
        self.assertIn("the program's own words", self.done.stderr)
        self.assertNotIn("the program's own words", self.done.stdout)

    def test_only_one_report_can_have_standard_output(self):
        self.assertEqual(self.findings(2, "check", "transpose", "--json", "-"), [])
        self.assertIn("Only one of --format gcc and --json", self.done.stderr)


if __name__ == "__main__":
    unittest.main()
