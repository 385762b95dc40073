"""A lab's rules, host buffers and element types hold against submissions that the example labs do not have."""

import shutil
import unittest
from typing import Any

from support import CHECKOUT, FolderTest, check, check_named, warplab

EXAMPLES = CHECKOUT / "examples/course"


class Examples(FolderTest):
    def edited(self, lab: str, old: str, new: str, *options: str) -> dict[str, Any]:
        code = (EXAMPLES / f"solutions/{lab}/{lab}.cu").read_text()
        self.assertIn(old, code)
        return check(str(EXAMPLES / "labs" / lab), self.save("mine.cu", code.replace(old, new, 1)), *options)

    def test_a_barred_header_counts_only_if_it_was_read(self) -> None:
        hidden = "#define HEADER <cub/version.cuh>\n#ifdef __CUDA_ARCH__\n#include HEADER\n#endif\n#include"
        correct = check_named(self.edited("compact", "#include", hidden), "correct")
        self.assertEqual((correct["status"], correct["line"]), ("fail", 3))
        self.assertIn("<cub/version.cuh>", correct["message"])
        unread = "#if 0\n#include <thrust/scan.h>\n#endif\n#include"
        self.assertEqual(self.edited("compact", "#include", unread)["score"], 100)

    def test_copies_stop_at_the_allowance(self) -> None:
        result = self.edited("compact", "  int kept;", "  int kept;\n  cudaMemcpy(&kept, in, 1, cudaMemcpyDefault);")
        self.assertIn("lets a call copy 4 bytes to the host", check_named(result, "correct")["message"])

    def test_a_wrong_returned_value_is_named(self) -> None:
        result = self.edited("compact", "return kept;", "return kept + 1;")
        self.assertIn("returned 2, but `kept` is 1", check_named(result, "correct")["message"])

    def test_an_overrun_of_host_memory_is_a_memory_error(self) -> None:
        result = self.edited("vector-sum", "  cudaFree(device_a);", "  sum[n] = 0;\n  cudaFree(device_a);")
        self.assertIn("past the end of 'sum'", check_named(result, "memory-safe")["message"])

    def test_a_checker_refuses_a_tree_that_is_not_one(self) -> None:
        result = self.edited("bfs", "-1, vertex)", "-1, 0)")
        self.assertIn("has no edge to it", check_named(result, "correct")["message"])

    def test_a_lower_budget_stops_a_kernel_that_the_usual_one_would_let_finish(self) -> None:
        result = self.edited(
            "bfs", "  if (i >= size)", "  for (volatile int k = 0; k < 300000;) k = k + 1;\n  if (i >= size)"
        )
        self.assertIn("instruction limit", check_named(result, "correct")["message"])

    def test_the_page_shows_the_images(self) -> None:
        self.edited("blur", "green, blue, 255", "blue, green, 255", "--html", str(self.folder / "page.html"))
        self.assertEqual((self.folder / "page.html").read_text().count("data:image/png;base64,iVBOR"), 4)

    def test_a_broken_question_is_no_grade(self) -> None:
        lab = shutil.copytree(EXAMPLES / "labs/vector-sum", self.folder / "labs/vector-sum")
        (lab / "questions/every-other.cu").unlink()
        done = warplab("check", lab, "--backend", "emulator")
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, r"lab.toml:\d+: the question's file")

    def test_a_header_that_only_nvcc_refuses_is_no_grade(self) -> None:
        lab = shutil.copytree(EXAMPLES / "labs/bfs", self.folder / "labs/bfs")
        self.save("labs/bfs/bfs.hpp", (lab / "bfs.hpp").read_text() + "#ifdef __CUDACC__\nslip\n#endif\n")
        done = warplab("check", lab, "--backend", "emulator")
        self.assertEqual(done.returncode, 2)
        self.assertIn("bfs.hpp does not compile with nvcc", done.stderr)

    def test_a_starter_kit_has_the_data_and_the_questions(self) -> None:
        done = warplab("export", "starter", "--labs", EXAMPLES, "--out", self.folder / "kit", cwd=self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        for name in ("labs/blur/data/sunset.png", "labs/vector-sum/questions/every-other.cu"):
            self.assertEqual((self.folder / "kit" / name).read_bytes(), (EXAMPLES / name).read_bytes())


MANIFEST = """format = 1
function = "product"
[cases]
parameters = ["n"]
counted = [[32]]
[[check]]
id = "shuffles"
points = 50
needed_instructions = ["shfl.down", "redux"]
[[check]]
id = "no-atomics"
points = 20
barred_instructions = ["atom", "red"]
"""
HEADER = """#pragma once
#include <cuda_fp16.h>
#include <vector_types.h>
void product(const __half* a, float* c, int n, float4 scale);
"""
CASES = """#include <warplab/lab.hpp>
#include "product.hpp"
void warplab::make_case(Case& c) {
  const int64_t n = c.parameter("n");
  const auto a = c.input<__half>("a", {n, n});
  for (__half& value : a) value = __float2half(c.random_integer(-4, 4));
  const auto out = c.zeroed_output<float>("c", {n, n});
  for (int64_t i = 0; i < n * n; ++i)
    for (int64_t k = 0; k < n; ++k) out[i] += 2 * __half2float(a[i / n * n + k]) * __half2float(a[k * n + i % n]);
  c.job(a.bytes(), out.bytes());
  c.call<decltype(product)>(a, out, n, float4{0, 0, 0, 2});
}
"""
SUBMISSION = """#include "product.hpp"
__global__ void square(const __half* a, float* c, int n, float scale, bool shuffle) {
  const int row = blockIdx.y, col = blockIdx.x, k = threadIdx.x;
  float sum = scale * float(a[row * n + k]) * float(a[k * n + col]);
  if (!shuffle) {
    atomicAdd(&c[row * n + col], sum);
    return;
  }
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
  if (k == 0) c[row * n + col] = sum;
}
void product(const __half* a, float* c, int n, float4 scale) { square<<<dim3(n, n), 32>>>(a, c, n, scale.w, SHUFFLE); }
"""


class Instructions(FolderTest):
    def test_only_those_that_ran_count(self) -> None:
        for name, text in {"lab.toml": MANIFEST, "product.hpp": HEADER, "cases.cpp": CASES}.items():
            self.save(f"labs/product/{name}", text)
        lab = str(self.folder / "labs/product")
        self.assertEqual(check(lab, self.save("a.cu", SUBMISSION.replace("SHUFFLE", "true")))["score"], 100)
        result = check(lab, self.save("b.cu", SUBMISSION.replace("SHUFFLE", "false")))
        self.assertEqual(result["score"], 30)
        self.assertIn("no kernel ran `shfl.down` or `redux`", check_named(result, "shuffles")["message"])
        self.assertEqual(check_named(result, "no-atomics")["line"], 6)


if __name__ == "__main__":
    unittest.main()
