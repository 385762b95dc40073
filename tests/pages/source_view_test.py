"""A page's source view in a real browser: colours, figures for each line, PTX and machine code."""

import json
import shutil
import sys
import unittest
from pathlib import Path

from support import NAIVE_TRANSPOSE, NVCC, TEST_TOOLS, FolderTest, flat, warplab
from support.browser import CHROMIUM, Browser

BESIDE_NVCC = Path(NVCC).resolve().parent
INSTALLED = [*BESIDE_NVCC.glob("nvdisasm"), *TEST_TOOLS.glob("lib/*/site-packages/nvidia/*/bin/nvdisasm")]
NVDISASM = INSTALLED[0] if INSTALLED else shutil.which("nvdisasm")
NO_NVDISASM = "nvdisasm is not installed. `scripts/setup --ci` installs it"

HELPER = """template <class T>
__device__ T fetch(const T* in, int i) {
  return __ldg(in + 8 * i);
}
"""
PROGRAM = """#include "fetch.cuh"
/* A comment with int and "quotes,
   __global__ on a second line. */
template <class T>
__global__ void gather(const T* in, T* out) {
  __shared__ T tile[64];
  tile[2 * threadIdx.x] = fetch(in, threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = tile[62 - 2 * threadIdx.x];
}
__global__ void never(int* out) { *out = 1; }
int main() {
  void *in, *out;
  cudaMalloc(&in, 4096), cudaMalloc(&out, 4096), cudaMemset(in, 0, 4096);
  gather<<<1, 32>>>((const float*)in, (float*)out);
  gather<<<1, 32>>>((const double*)in, (double*)out);
  return sizeof "// no comment" - 14;
}
"""


class SourceView(FolderTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, *command, nvdisasm=NVDISASM):
        self.save("fetch.cuh", HELPER)
        self.save("gather.cu", PROGRAM)
        done = warplab(
            *(command or ("profile", "gather.cu")),
            *("--backend", "emulator", "--html", "page.html"),
            cwd=self.folder,
            env={"WARPLAB_NVDISASM": str(nvdisasm or "")},
        )
        self.assertIn(done.returncode, (0, 1), done.stderr)
        self.browser.open(self.folder / "page.html")
        self.assertEqual(self.browser.announced("Log.entryAdded"), [])

    def texts(self, selector):
        return self.browser.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(each => each.textContent.trim())"
        )

    def test_colours_change_no_character(self):
        self.open()
        lines = [line.strip() for line in (PROGRAM + HELPER).splitlines()]
        self.assertEqual(self.texts(".source .text > code"), lines)
        self.assertEqual(self.texts("#line-0-3 code > *"), [lines[2]])
        self.assertEqual(self.texts("#line-0-3 .comment"), [lines[2]])
        self.assertEqual(self.texts("#line-0-5 .keyword"), ["__global__", "void", "const"])
        self.assertEqual(self.texts("#line-0-9 .builtin"), ["threadIdx", "threadIdx"])
        self.assertEqual(self.texts("#line-0-17 .literal"), ['"// no comment"', "14"])

    def test_a_line_has_its_own_ptx_in_each_kernel_that_ran(self):
        self.open()
        self.assertEqual(self.texts("#line-0-8 + .detail pre.ptx"), ["bar.sync 0;"] * 2)
        loads = self.texts("#line-1-3 + .detail pre.ptx")
        self.assertEqual([("ld.global.nc.f32" in each, "ld.global.nc.f64" in each) for each in loads], [(1, 0), (0, 1)])
        self.assertEqual(
            [name[:18] for name in self.texts("#line-1-3 + .detail p code")],
            ["void gather<float>", "void gather<double"],
        )
        self.assertEqual(self.texts("#line-0-11 + .detail"), [])
        self.assertEqual(len(self.texts("#line-1-3 + .detail figure.sectors")), 2)
        self.assertEqual(len(self.texts("#line-0-7 + .detail figure.banks")), 2)

    @unittest.skipUnless(NVDISASM, NO_NVDISASM)
    def test_and_its_own_machine_code(self):
        self.open()
        for line, opcode in (("1-3", "LDG"), ("0-7", "STS"), ("0-8", "BAR"), ("0-9", "LDS"), ("0-9", "STG")):
            everywhere = [each for each in self.texts("pre.sass .keyword") if each.startswith(opcode)]
            here = [each for each in self.texts(f"#line-{line} + .detail pre.sass .keyword") if each.startswith(opcode)]
            self.assertEqual((len(here), len(everywhere)), (2, 2), opcode)
        self.assertNotIn("NOP", self.texts("pre.sass .keyword"))
        self.assertNotIn("no machine code", self.texts("main")[0])

    def test_it_says_why_there_is_no_machine_code(self):
        failing = self.save("nvdisasm", "#!/bin/sh\necho '<b>too old</b>'\nexit 3\n")
        failing.chmod(0o755)
        for program, reason in (("/no/such/nvdisasm", "which does not exist"), (failing, "status 3. <b>too old</b>")):
            self.open(nvdisasm=program)
            self.assertRegex(self.texts("main")[0], f"This page has no machine code. .*{reason}")
            self.assertEqual(self.texts("pre.sass"), [])
            self.assertNotEqual(self.texts("pre.ptx"), [])

    def test_nvdisasm_runs_only_for_a_page_that_wants_it(self):
        spy = self.save("nvdisasm", f"#!/bin/sh\n: >'{self.folder}/ran'\n")
        spy.chmod(0o755)
        command = ("check", "transpose", "--backend", "emulator")
        for options, runs in (([], False), (["--html", "-", "--no-machine-code"], False), (["--html", "-"], True)):
            warplab(*command, NAIVE_TRANSPOSE, *options, cwd=self.folder, env={"WARPLAB_NVDISASM": str(spy)})
            self.assertEqual((self.folder / "ran").exists(), runs, options)

    def test_a_check_has_counts_and_times_that_look_unlike(self):
        self.open("check", "transpose", NAIVE_TRANSPOSE)
        self.browser.evaluate("document.querySelector('.quote a').click()")
        (row,) = self.texts("[open] > summary.row")
        self.assertRegex(flat(row), r"store, 4 B 1,572,864 sectors ▲ 32.0 a request \(ideal 4.0\).* ≈ \d+%")
        shares = [int(each.split()[1].rstrip("%")) for each in self.texts("summary .time")]
        self.assertAlmostEqual(sum(shares), 100, delta=len(shares) + 1)
        slants = "[...new Set([...document.querySelectorAll('%s')].map(each => getComputedStyle(each).fontStyle))]"
        self.assertEqual(self.browser.evaluate(slants % ".time"), ["italic"])
        self.assertEqual(self.browser.evaluate(slants % ".instructions, .accesses > *"), ["normal"])

    def test_on_a_phone_no_figure_of_a_line_is_out_of_sight(self):
        self.open()
        self.browser.open(self.folder / "page.html", width=360)
        right = "Math.max(...[...document.querySelectorAll('.row *')].map(each => each.getBoundingClientRect().right))"
        self.assertLessEqual(self.browser.evaluate(right), 360)


if __name__ == "__main__":
    if not CHROMIUM:
        print("Skipped: Chromium is not installed.")
        sys.exit(77)
    unittest.main()
