"""Graphs, cuBLAS and registered memory in the search for races and missing waits, and in a lab."""

import json
import unittest
from pathlib import Path

from support import FolderTest, check, flat, reference_solution, warplab

PROGRAM = Path(__file__).with_name("orders.cu")


class Orders(FolderTest):
    def profile(self, scenario):
        report = self.folder / "report.json"
        done = warplab("profile", PROGRAM, "--backend", "emulator", "--quiet", "--json", report, "--", scenario)
        self.assertTrue(report.exists(), done.stderr)
        return {**json.loads(report.read_text()), "printed": done.stdout}

    def test_ordered_work_gets_no_warning(self):
        for scenario, printed in (("edge", "3 6"), ("late-fork", "3 6"), ("same-stream", "3 1")):
            with self.subTest(scenario):
                result = self.profile(scenario)
                self.assertEqual((result["hazards"], result["printed"]), ([], printed + " 3\n"))

    def test_work_with_no_edge_between_it_races(self):
        for scenario, words in (
            ("no-edge", "another branch of a graph"),
            ("early-fork", "another branch of a graph"),
            ("other-stream", "in another stream"),
            ("blas-other-stream", "A cublasSscal"),
        ):
            with self.subTest(scenario):
                hazards = self.profile(scenario)["hazards"]
                self.assertEqual({hazard["kind"] for hazard in hazards}, {"race"})
                self.assertIn(words, hazards[0]["message"])

    def test_the_host_must_wait(self):
        lines = PROGRAM.read_text().splitlines()
        for scenario, value in (("unawaited-graph", "6"), ("unawaited-registered", "5")):
            with self.subTest(scenario):
                result = self.profile(scenario)
                (hazard,) = result["hazards"]
                self.assertEqual(hazard["kind"], "missing-wait")
                self.assertIn(f"// {scenario}", lines[hazard["line"] - 1])
                self.assertEqual(result["printed"].split()[-1], value)

    def test_a_graph_can_be_drawn(self):
        drawing = flat(self.profile("drawing")["printed"])
        self.assertIn('0 [label="_Z4fillPff"]; 1 [label="HOST"]; 0 -> 1; 2 [label="EMPTY"]; 0 -> 2;', drawing)

    def test_cublas_is_listed_and_has_no_counts(self):
        result = self.profile("blas-same-stream")
        self.assertEqual((result["printed"], result["hazards"]), ("CUBLAS_STATUS_SUCCESS\n9 0 3\n", []))
        self.assertEqual(result["library_calls"], [{"name": "cublasSscal", "calls": 1}])
        self.assertEqual([launch["kernel"] for launch in result["launches"]], ["fill(float*, float)"])
        self.assertRegex(" ".join(result["notes"]), "outside the emulator.* no counts and no time")

    def test_mistakes_are_explained(self):
        for scenario, words in (
            ("blas-too-long", "does not fit in that allocation's 256 bytes"),
            ("blas-on-host", "is not in device memory"),
            ("waits-in-capture", "wait after cudaGraphLaunch"),
        ):
            with self.subTest(scenario):
                self.assertIn(words, " ".join(self.profile(scenario)["notes"]))
        self.assertIn("memory that outlives a graph's launch", self.profile("graph-memory")["unsupported"])


class InALab(FolderTest):
    def submission(self, before, after):
        """The solution of transpose, with other host code around its launch."""
        text = reference_solution("transpose").read_text()
        start = text.rindex("\n", 0, text.index("<<<"))
        launch = text[start : text.rindex("}")].replace(">>>", ", cudaStreamPerThread>>>")
        return self.save("transpose.cu", f"#include <cublas_v2.h>\n{text[:start]}\n{before}{launch}{after}\n}}\n")

    def test_cublas_gets_no_grade(self):
        file = self.submission("cublasHandle_t handle; cublasCreate(&handle);", "")
        done = warplab("check", "transpose", file, "--backend", "emulator")
        self.assertEqual(done.returncode, 2)
        self.assertIn("cuBLAS (cublasCreate), which a lab's submission may not", flat(done.stderr))

    def test_a_graph_is_graded_as_its_launches_are(self):
        file = self.submission(
            "cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);",
            "cudaGraph_t graph; cudaStreamEndCapture(cudaStreamPerThread, &graph);"
            "cudaGraphExec_t exec; cudaGraphInstantiate(&exec, graph); cudaGraphLaunch(exec, 0);",
        )
        self.assertEqual(check("transpose", file)["score"], 100)


if __name__ == "__main__":
    unittest.main()
