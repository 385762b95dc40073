"""Every clangd on PATH, or the one that CLANGD names, reads a folder made by `init` as nvcc does."""

import os
import re
import sys
import unittest
from pathlib import Path

from language_server import Clangd
from support import LABS, FolderTest, warplab

EVERYDAY = Path(__file__).with_name("everyday.cu")
FOUND = [file for folder in os.get_exec_path() for file in Path(folder).glob("clangd*")]
PROGRAMS = {str(file.resolve()) for file in FOUND if re.fullmatch(r"clangd(-\d+)?", file.name)}
if chosen := os.environ.get("CLANGD"):
    PROGRAMS = {chosen}


class ClangdTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.folder /= "my labs"
        done = warplab("init", self.folder, "--solutions")
        self.assertEqual(done.returncode, 0, done.stderr)

    def assert_clean(self, files):
        for program in sorted(PROGRAMS):
            with Clangd(program, self.folder) as clangd:
                for file in files:
                    with self.subTest(program=program, file=file.relative_to(self.folder)):
                        self.assertEqual(clangd.complaints(file), [])

    def test_stubs_and_solutions_have_no_errors(self):
        self.assert_clean([self.folder / top / lab / f"{lab}.cu" for top in ("labs", "solutions") for lab in LABS])

    def test_nor_has_what_students_go_on_to_write(self):
        helper = '#pragma once\n#include "transpose.hpp"\n__device__ inline int lane() { return threadIdx.x % 32; }\n'
        self.assert_clean([self.save("everyday.cu", EVERYDAY.read_text()), self.save("labs/transpose/lane.h", helper)])

    def test_real_mistakes_are_still_found(self):
        file = self.save("wrong.cu", "void host();\n__global__ void kernel(int* out) {\n  host();\n  *out = tid;\n}\n")
        for program in sorted(PROGRAMS):
            with self.subTest(program), Clangd(program, self.folder) as clangd:
                self.assertEqual([each.split(":")[0] for each in clangd.complaints(file)], ["3", "4"])


if __name__ == "__main__":
    if not PROGRAMS:
        print("Skipped: clangd is not installed. `scripts/setup --ci` installs it.")
        sys.exit(77)
    unittest.main()
