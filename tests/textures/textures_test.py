"""Textures, surfaces and CUDA arrays: the runtime's calls, hazards, and what a lab counts. The probes check results."""

import json
import unittest
from pathlib import Path

from support import FolderTest, check_named, flat, skip_if_no_gpu, warplab

HERE = Path(__file__).parent

# The kernel of mistakes.cu, the kind of its hazard, and words of the message.
MISTAKES = {
    "fetch_from_array": ("invalid-address", "calls tex1Dfetch on a CUDA array of 2 dimensions.* use tex2D"),
    "sample_linear": ("invalid-address", "calls tex1D on linear memory.* use tex1Dfetch"),
    "never_made": ("invalid-address", "texture object that was never made"),
    "destroyed": ("use-after-free", "texture object that has already been destroyed"),
    "freed_array": ("use-after-free", "CUDA array .* already been freed"),
    "never_filled": ("uninitialised-global-memory", "CUDA array .* nothing has written yet"),
    "past_allocation": ("out-of-bounds", "element 64 .* past the end"),
    "column_for_bytes": ("misaligned-address", "x = 1 of a surface.* multiply the column by 4"),
    "below_last_row": ("out-of-bounds", "y = 4 of a surface, which has 4 rows"),
    "one_texel": ("race", "between blocks"),
    "stale": ("race", "through a texture, after thread 63 .* even after a barrier"),
    "other_stream": ("race", "`paint` writes .* another stream"),
}

# A copy that starts off the beat, and so wastes sectors, with its load left to fill in.
COPY = """
__global__ void copy(const int2* in, cudaTextureObject_t texture, int2* out, int begin, int end) {
  const int i = begin + blockIdx.x * blockDim.x + threadIdx.x;
  if (i < end) out[i] = LOAD;
}

void offset_copy(const double* in, double* out, int n, int offset) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {const_cast<double*>(in), cudaCreateChannelDesc<int2>(), (offset + n) * sizeof(double)};
  const cudaTextureDesc plain{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &plain, nullptr);
  copy<<<(n + 255) / 256, 256>>>((const int2*)in, texture, (int2*)out, offset, offset + n);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(texture);
}
"""

# The same copy in two steps, by way of a surface.
RELAY = """
__global__ void put(const int2* in, cudaSurfaceObject_t relay, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) surf2Dwrite(in[i], relay, i % 1024 * 8, i / 1024);
}
__global__ void take(cudaSurfaceObject_t relay, int2* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = surf2Dread<int2>(relay, i % 1024 * 8, i / 1024);
}

void offset_copy(const double* in, double* out, int n, int offset) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int2>();
  cudaMallocArray(&resource.res.array.array, &format, 1024, n / 1024 + 1, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t relay = 0;
  cudaCreateSurfaceObject(&relay, &resource);
  put<<<(n + 255) / 256, 256>>>((const int2*)in + offset, relay, n);
  take<<<(n + 255) / 256, 256>>>(relay, (int2*)out + offset, n);
  cudaDeviceSynchronize();
  cudaDestroySurfaceObject(relay);
  cudaFreeArray(resource.res.array.array);
}
"""


class Programs(FolderTest):
    maxDiff = None

    def assert_calls_as_recorded(self, backend):
        done = warplab("profile", HERE / "calls.cu", "-w", "--backend", backend)
        skip_if_no_gpu(done)
        self.assertEqual(done.returncode, 0, done.stderr)
        recorded = (HERE / "calls.txt").read_text()
        self.assertEqual(done.stdout[: len(recorded)], recorded)
        self.assertIn("because its width is 0", flat(done.stdout + done.stderr))

    def test_calls_answer_as_nvidias_runtime_does(self):
        self.assert_calls_as_recorded("emulator")

    def test_the_same_on_a_gpu(self):
        self.assert_calls_as_recorded("gpu")

    def test_each_mistake_is_found_and_nothing_else(self):
        done = warplab("profile", HERE / "mistakes.cu", "--backend", "emulator", "--json", "-")
        hazards = json.loads(done.stdout)["hazards"]
        self.assertCountEqual([hazard["kernel"].split("(")[0] for hazard in hazards], MISTAKES)
        for hazard in hazards:
            kind, words = MISTAKES[hazard["kernel"].split("(")[0]]
            self.assertEqual(hazard["kind"], kind, hazard["message"])
            self.assertRegex(hazard["message"], words)


class InALab(FolderTest):
    def measures(self, source, backend="emulator"):
        done = warplab("check", "offset-copy", self.save("mine.cu", source), "--backend", backend, "--json", "-")
        skip_if_no_gpu(done)
        self.assertEqual(done.returncode, 1, done.stderr)
        result = json.loads(done.stdout)
        self.assertEqual(check_named(result, "correct")["status"], "pass", result)
        return {limit["counter"]: limit["value"] for limit in check_named(result, "aligned")["limits"]}

    def test_a_fetch_counts_as_the_load_that_it_replaces(self):
        fetched = self.measures(COPY.replace("LOAD", "tex1Dfetch<int2>(texture, i)"))
        self.assertEqual(fetched, self.measures(COPY.replace("LOAD", "in[i]")))
        self.assertEqual(fetched["global_load_requests"], 2**20 / 32)

    def test_a_surface_counts_as_loads_and_stores(self):
        relayed = self.measures(RELAY)
        self.assertEqual(relayed["global_load_requests"], 2 * 2**20 / 32)
        self.assertEqual(relayed["global_write_requests"], 2 * 2**20 / 32)

    def test_a_gpu_gives_the_same_counts(self):
        for source in (COPY.replace("LOAD", "tex1Dfetch<int2>(texture, i)"), RELAY):
            self.assertEqual(self.measures(source, "gpu"), self.measures(source))


if __name__ == "__main__":
    unittest.main()
