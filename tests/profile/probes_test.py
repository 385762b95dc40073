"""Programs that use graphs, cuBLAS, registered memory and several files print and count what they did on an H100."""

import csv
import json
import subprocess
import unittest

from probes.record import COUNTED, HERE, PROBES
from support import CHECKOUT, NVCC, FolderTest, skip_if_no_gpu, warplab


class OnTheEmulator(FolderTest):
    backend = "emulator"
    maxDiff = None

    def setUp(self):
        super().setUp()
        version = subprocess.check_output([NVCC, "--version"], text=True)
        if "release 13.0" not in version:
            self.skipTest("the recordings are of CUDA 13.0")

    def assert_as_recorded(self, name, *flags):
        report = self.folder / "report.json"
        done = warplab("profile", *PROBES[name], *flags, "--backend", self.backend, "--quiet", "--json", report)
        skip_if_no_gpu(done)
        self.assertEqual(done.returncode, 0, done.stderr)
        result = json.loads(report.read_text())
        if result["gpu"] and "H100" not in result["gpu"] and "H200" not in result["gpu"]:
            self.skipTest("the recordings are of an H100")
        self.assertEqual(done.stdout, (HERE / f"{name}.txt").read_text())
        if name in COUNTED:
            counters, *rows = csv.reader((HERE / f"{name}.tsv").read_text().splitlines(), delimiter="\t")
            ours = sorted([launch["counters"][counter] for counter in counters] for launch in result["launches"])
            self.assertEqual(ours, [list(map(int, row)) for row in rows])
            self.assertEqual(result["hazards"], [])

    def test_graphs(self):
        self.assert_as_recorded("graphs")

    def test_wrong_uses_of_graphs(self):
        self.assert_as_recorded("graph_errors")

    def test_registered_memory(self):
        self.assert_as_recorded("registered")

    def test_several_files(self):
        self.assert_as_recorded("project")

    def test_cublas(self):
        self.assert_as_recorded("blas")

    def test_cublas_with_our_own_header(self):
        self.assert_as_recorded("blas", "-I", CHECKOUT / "grader/standin/include")


class OnAGpu(OnTheEmulator):
    backend = "gpu"


if __name__ == "__main__":
    unittest.main()
