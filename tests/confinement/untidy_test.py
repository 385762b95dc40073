"""Files as people save them get the grade of a clean one, and what cannot be graded gets its cause named."""

import unittest

from support import NAIVE_TRANSPOSE, FolderTest, check, check_named, warplab

# Part marks, so that the same grade also means the same figures and lines.
CLEAN = "// Größe: ½ Kachel\n" + NAIVE_TRANSPOSE.read_text()


def grade(result):
    return [(each["id"], each["status"], each["points"], each.get("line")) for each in result["checks"]]


class Untidy(FolderTest):
    def check(self, name, content):
        return check("transpose", self.save(name, content))

    def test_encodings_line_ends_and_paths(self):
        expected = self.check("clean ü.cu", CLEAN)
        self.assertTrue(0 < expected["score"] < 100)
        windows = CLEAN.replace("\n", "\r\n")
        for name, content in {
            "-dash first.cu": windows.encode("utf-8-sig"),
            'it\'s "$(mine)" `x`/転置, v2.CU': windows.encode("utf-16"),
            "new\nline/ответ.cu.txt": CLEAN.rstrip().encode("latin-1"),
        }.items():
            with self.subTest(name):
                self.assertEqual(grade(self.check(name, content)), grade(expected))

    def test_a_left_over_main_and_a_helper_header(self):
        self.save("my work/kernels/naive.cuh", CLEAN.encode("utf-16"))
        text = '#include "kernels/naive.cuh"\nvoid in_another_file();\nint main() { in_another_file(); return 3; }\n'
        result = self.check("my work/main.cu", text)
        self.assertEqual(result["score"], self.check("clean ü.cu", CLEAN)["score"])

    def test_causes_are_named(self):
        for content, cause in {
            b"": "is empty",
            b"%PDF-1.7\n\xe2\xe3\0": "is a PDF",
            b"const char* text = \x93pasted\x94;\n": "smart) quote",
            b"void transpose(int* in, int* out, int rows, int cols) {}\n": "transpose(int*, int*, int, int)",
        }.items():
            with self.subTest(cause):
                result = self.check("x.cu", content)
                self.assertEqual(result["score"], 0)
                self.assertIn(cause, check_named(result, "build")["message"])

    def test_terminal_escapes_stay_text(self):
        done = warplab("check", "transpose", self.save("\x1b[31m.cu", "#error \x1b]0;title\x07\x1b[2J\n"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("]0;title", done.stdout)
        self.assertNotRegex(done.stdout + done.stderr, "[\x1b\x07]")

    def test_no_compiler_is_no_grade(self):
        done = warplab("check", "transpose", self.save("x.cu", CLEAN), env={"WARPLAB_NVCC": "/absent/nvcc"})
        self.assertEqual(done.returncode, 2)
        self.assertIn("/absent/nvcc does not exist", done.stderr)


if __name__ == "__main__":
    unittest.main()
