"""What warplab leaves out is refused by name, and gets no grade."""

import unittest

from support import FolderTest, warplab

# For each: the words that name it, code at file scope, and statements for the host.
LEFT_OUT = {
    "wgmma": ("wgmma", '__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }', "k<<<1, 128>>>();"),
    "tensor map in a kernel": (
        "tensor maps",
        """__global__ void k(const void* map) {
          asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%0, {%1}], [%1];" ::"l"(map), "r"(0));
        }""",
        "k<<<1, 1>>>(nullptr);",
    ),
    "tensor map on the host": (
        "tensor maps",
        "#include <cuda.h>",
        "cuTensorMapReplaceAddress(nullptr, nullptr);",
    ),
    "cluster of a kernel": ("clusters", "__global__ void __cluster_dims__(2) k() {}", "k<<<2, 32>>>();"),
    "cluster of a launch": (
        "clusters",
        "__global__ void k() {}",
        """cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
        cluster.val.clusterDim = {2, 1, 1};
        const cudaLaunchConfig_t config{2, 32, 0, nullptr, &cluster, 1};
        cudaLaunchKernelEx(&config, k);""",
    ),
    "dynamic parallelism": (
        "dynamic parallelism",
        "__global__ void child() {}\n__global__ void k() { child<<<1, 1>>>(); }",
        "k<<<1, 1>>>();",
    ),
    "mipmaps": ("mipmap", "", "cudaMallocMipmappedArray(nullptr, nullptr, {}, 1);"),
    "cubemaps": (
        "cubemap",
        "",
        """cudaArray_t array;
        const auto format = cudaCreateChannelDesc<float>();
        cudaMalloc3DArray(&array, &format, {4, 4, 6}, cudaArrayCubemap);""",
    ),
    "sRGB": (
        "sRGB",
        "",
        """cudaTextureObject_t texture;
        const cudaResourceDesc resource{};
        cudaTextureDesc sampling{};
        sampling.sRGB = 1;
        cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);""",
    ),
    "a stream's priority": (
        "stream's priority",
        "",
        """const cudaStreamAttrValue value{};
        cudaStreamSetAttribute(nullptr, cudaStreamAttributePriority, &value);""",
    ),
    "a stream's memory domain": (
        "memory domain",
        "",
        """cudaStreamAttrValue value{};
        cudaStreamGetAttribute(nullptr, cudaStreamAttributeMemSyncDomain, &value);""",
    ),
    "a library, whether or not its header is installed": ("cuTENSOR", "#include <cutensor.h>", "cutensorGetVersion();"),
}


class RefusalsTest(FolderTest):
    def assert_refused(self, words, done):
        self.assertEqual(done.returncode, 2, done.stdout + done.stderr)
        self.assertRegex(done.stderr, f"{words}.*not support")

    def profile(self, outside, statements, *flags):
        program = self.save("program.cu", f"{outside}\nint main() {{ {statements} cudaDeviceSynchronize(); }}\n")
        return warplab("profile", program, "--backend", "emulator", "--json", "-", *flags)

    def test_a_submission_gets_no_grade(self):
        for name, (words, outside, statements) in LEFT_OUT.items():
            with self.subTest(name):
                function = f"void offset_copy(const double*, double*, int, int) {{ {statements} }}"
                file, result = self.save("mine.cu", f"{outside}\n{function}\n"), self.folder / "result.json"
                done = warplab("check", "offset-copy", file, "--backend", "emulator", "--json", result)
                self.assert_refused(words, done)
                self.assertFalse(result.exists())

    def test_a_program_is_stopped_even_with_the_flags_that_it_needs(self):
        for name, flag in {"wgmma": "-arch=sm_90a", "dynamic parallelism": "-rdc=true"}.items():
            with self.subTest(name):
                words, outside, statements = LEFT_OUT[name]
                self.assert_refused(words, self.profile(outside, statements, flag))

    def test_another_mistake_beside_it_is_still_the_students(self):
        _, outside, _ = LEFT_OUT["dynamic parallelism"]
        file = self.save("mine.cu", f"{outside}\nvoid offset_copy(const double*, double*, int, int) {{ oops; }}\n")
        self.assertEqual(warplab("check", "offset-copy", file, "--backend", "emulator").returncode, 1)

    def test_a_library_is_refused_when_the_program_is_linked(self):
        self.assert_refused("cuFFT", self.profile('extern "C" void cufftPlan1d();', "cufftPlan1d();"))


if __name__ == "__main__":
    unittest.main()
