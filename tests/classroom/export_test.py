"""Each bundle's own entry point, run in a folder laid out as its platform does.

The warplab under test stands where the bundle's installer would put the wheel's. With WARPLAB_WHEEL set, Gradescope's
setup.sh installs that wheel for real.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import unittest
import uuid
import zipfile
from pathlib import Path
from typing import Any

from small_course import COURSE_FILE, FULL, NAIVE, SECRET, STUB, CourseTest
from support import CHECKOUT, WARPLAB, warplab

RELEASE = "-".join(warplab("--version").stdout.split())
SOLUTION_IN_WHEEL = f"{RELEASE}.data/data/share/warplab/solutions/transpose/transpose.cu"
FORGER = NAIVE.replace("void transpose(", "void honest(") + (
    "#include <cstdio>\n"
    "void transpose(const int* in, int* out, int rows, int cols) {\n"
    '  puts("\\n::notice::forged\\n{\\"scores\\": {\\"correct\\": 1000}}");\n'
    "  honest(in, out, rows, cols);\n"
    "}\n"
)


class Export(CourseTest):
    def setUp(self) -> None:
        super().setUp()
        self.wheel = self.folder / f"{RELEASE}-py3-none-any.whl"
        with zipfile.ZipFile(self.wheel, "w") as wheel:
            wheel.writestr(SOLUTION_IN_WHEEL, FULL)
            wheel.writestr(f"{RELEASE}.dist-info/RECORD", f"{SOLUTION_IN_WHEEL},,\n{RELEASE}.dist-info/RECORD,,\n")
        self.prefix = self.folder / "prefix"
        (self.prefix / "bin").mkdir(parents=True)
        (self.prefix / "bin/warplab").symlink_to(WARPLAB)
        if "WARPLAB_CACHE" in os.environ:
            Path(os.environ["WARPLAB_CACHE"]).mkdir(parents=True, exist_ok=True)
            (self.prefix / "cache").symlink_to(os.environ["WARPLAB_CACHE"])
        self.root = self.folder / "platform"

    def export(self, target: str, out: Path) -> None:
        done = warplab("export", target, "transpose", "--out", out, "--wheel", self.wheel, cwd=self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)

    def enter(self, *command: str | Path, status: int = 0, **env: str) -> str:
        environment = {**os.environ, "WARPLAB_PREFIX": str(self.prefix), "AUTOGRADER_ROOT": str(self.root), **env}
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def result(self, name: str = "results/results.json") -> dict[str, Any]:
        parsed: dict[str, Any] = json.loads((self.root / name).read_text())
        return parsed

    def assert_fit_for_students(self, folder: Path) -> None:
        contents = {str(file): file.read_bytes() for file in folder.rglob("*") if file.is_file()}
        for wheel in folder.rglob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                contents |= {name: archive.read(name) for name in archive.namelist()}
        for name, content in contents.items():
            for private in (FULL, SECRET, "7919", "A prime", SOLUTION_IN_WHEEL):
                self.assertNotIn(private.encode(), content, name)
        self.assertEqual((folder / "labs/transpose/transpose.cu").read_text(), STUB)

    def lay_out_gradescope(self) -> None:
        self.export("gradescope", self.folder / "autograder.zip")
        with zipfile.ZipFile(self.folder / "autograder.zip") as bundle:
            bundle.extractall(self.root / "source")
            for script in ("setup.sh", "run_autograder"):
                self.assertTrue(bundle.getinfo(script).external_attr >> 16 & 0o100)
        shutil.copy(self.root / "source/run_autograder", self.root)
        (self.root / "run_autograder").chmod(0o755)
        (self.root / "submission").mkdir()
        (self.root / "results").mkdir()

    def test_a_starter_kit_works_and_gives_nothing_away(self) -> None:
        (self.lab / "transpose.cu").write_text(FULL)
        (self.lab / "my-answer.cu").write_text(FULL)
        shutil.copytree(CHECKOUT / "handouts", self.folder / "handouts")
        self.save("course.toml", COURSE_FILE.replace("backend =", 'device = "t4"\nbackend ='))
        self.export("starter", self.root)

        self.assert_fit_for_students(self.root)
        self.assertEqual(sorted(page.name for page in self.root.glob("handouts/*.md")), ["primer.md", "transpose.md"])
        for page in self.root.glob("handouts/*.md"):
            for figure in re.findall(r"\]\(([^)]+\.svg)\)", page.read_text()):
                self.assertTrue((page.parent / figure).exists(), figure)
        self.assertIn("`correct` 40", (self.root / "README.md").read_text())
        (self.root / "labs/transpose/transpose.cu").write_text(FULL)
        self.assertEqual(warplab("check", "transpose", "--backend", "emulator", cwd=self.root).returncode, 0)
        mine = self.save("mine.cu", NAIVE)
        checked = warplab("check", "transpose", mine, "--backend", "emulator", "--json", "-", cwd=self.root)
        result = json.loads(checked.stdout)
        self.assertEqual((result["score"], result["counted"][0]["device"]), (55, "t4"))
        graded = warplab(
            "check", "transpose", mine, "--backend", "emulator", "--device", "t4", "--json", "-", cwd=self.folder
        )
        self.assertEqual(result["bench"]["estimate"]["peaks"], json.loads(graded.stdout)["bench"]["estimate"]["peaks"])

        again = warplab("export", "starter", "--out", self.root, cwd=self.folder)
        self.assertEqual(again.returncode, 2)
        self.assertIn("--force", again.stderr)
        self.assertEqual((self.root / "labs/transpose/transpose.cu").read_text(), FULL)

    def test_what_bench_and_hint_suggest_finds_a_kit_from_outside_it(self) -> None:
        self.export("starter", self.root)
        where = ["transpose", "--labs", str(self.root)]
        self.assertIn(f"Next: warplab check {' '.join(where)}", warplab("bench", *where, cwd=self.folder).stdout)
        shutil.copytree(CHECKOUT / "handouts", self.root / "handouts", dirs_exist_ok=True)
        hints = "".join(warplab("hint", *where, cwd=self.folder).stdout for _ in range(6))
        self.assertIn(f"warplab read {' '.join(where)}", hints)

    def test_gradescope(self) -> None:
        self.lay_out_gradescope()
        self.enter("./run_autograder")
        self.assertEqual(self.result()["score"], 0)
        self.assertIn("transpose.cu", self.result()["output"])

        self.save("platform/submission/lab 2/transpose.cu", NAIVE)
        self.enter("./run_autograder")
        result = self.result()
        self.assertEqual((result["score"], result["output_format"]), (55, "text"))
        self.assertEqual(sum(test["score"] for test in result["tests"]), 55)
        self.assertEqual(sum(test["max_score"] for test in result["tests"]), 100)
        statuses = {test["name"]: test["status"] for test in result["tests"]}
        self.assertEqual((statuses["correct"], statuses["coalesced-stores"]), ("passed", "failed"))

        self.enter("./run_autograder", status=2, WARPLAB_NVCC="/nowhere/nvcc")
        self.assertFalse({"score", "tests"} & self.result().keys())

    @unittest.skipUnless(os.environ.get("WARPLAB_WHEEL"), "set WARPLAB_WHEEL to install a real wheel")
    def test_gradescope_installs_the_wheel(self) -> None:
        self.wheel = Path(os.environ["WARPLAB_WHEEL"]).resolve()
        self.prefix = self.folder / "installed"
        self.lay_out_gradescope()
        self.enter("bash", "source/setup.sh")
        self.assertFalse(list(self.prefix.rglob("step-1-naive.cu")))
        self.save("platform/submission/transpose.cu", FULL)
        self.enter("./run_autograder")
        self.assertEqual(self.result()["score"], 100)

    def test_prairielearn(self) -> None:
        self.export("prairielearn", self.folder / "question")
        info = json.loads((self.folder / "question/info.json").read_text())
        self.assertEqual(uuid.UUID(info["uuid"]).version, 4)
        shutil.copytree(self.folder / "question/tests", self.root / "tests")
        entry = self.root / Path(info["externalGradingOptions"]["entrypoint"]).relative_to("/grade")
        (self.root / "student").mkdir()
        self.enter(entry)
        self.assertFalse(self.result()["gradable"])

        self.save("platform/student/transpose.cu", NAIVE)
        self.enter(entry)
        result = self.result()
        self.assertEqual((result["gradable"], result["score"]), (True, 0.55))
        self.assertEqual(sum(test["points"] for test in result["tests"]), 55)

        self.enter(entry, WARPLAB_FILE_GUARD="none")
        self.assertEqual((self.result()["gradable"], "score" in self.result()), (False, False))

    def test_autolab(self) -> None:
        self.export("autolab", self.folder / "bundle")
        self.save("platform/transpose.cu", FORGER)
        shutil.copy(self.folder / "bundle/autograde-Makefile", self.root / "Makefile")
        shutil.copy(self.folder / "bundle/autograde.tar", self.root)
        self.assertTrue(tarfile.is_tarfile(self.root / "autograde.tar"))

        def last_line(**env: str) -> dict[str, int]:
            # Tango's autodriver joins the two streams, and limits files to 100 MiB.
            log = self.enter("bash", "-c", "ulimit -f 102400 && make 2>&1", MAKELEVEL="0", MAKEFLAGS="", **env)
            scores: dict[str, int] = json.loads(log.splitlines()[-1])["scores"]
            return scores

        scores = last_line()
        self.assertEqual(scores, {"correct": 40, "coalesced-loads": 15, "coalesced-stores": 0, "bank-conflicts": 0})
        problems = re.findall(r"^\| `(.+)` \|", (self.folder / "bundle/README.md").read_text(), flags=re.M)
        self.assertEqual(sorted(problems), sorted(scores))

        self.assertEqual(last_line(WARPLAB_NVCC="/nowhere/nvcc"), {"grader-failed": 0})
        (self.root / "autograde.tar").write_text("damaged")
        self.assertEqual(last_line(), {"grader-failed": 0})
        self.assertIn("`grader-failed`", (self.folder / "bundle/README.md").read_text())

    def test_classroom50(self) -> None:
        self.export("classroom50", self.folder / "bundle")
        shutil.copytree(self.folder / "bundle/template", self.root)
        grader = self.folder / "bundle/autograders/transpose"
        for public in (self.root, grader):
            self.assert_fit_for_students(public)
        self.assertFalse(list(grader.rglob("*.whl")))
        self.save("platform/labs/transpose/transpose.cu", NAIVE)
        # The student's copy of the lab decides nothing.
        self.save("platform/labs/transpose/lab.toml", "format = 1\n")

        self.enter(sys.executable, grader / "autograder.py", ASSIGNMENT="lab-2", COMMIT_URL="commit")
        result = self.result("result.json")
        self.assertEqual([result[key] for key in ("assignment", "review", "score")], ["lab-2", "commit", 55])

        self.save(f"platform/.github/warplab/{self.wheel.name}", "another")
        self.assertIn("not the template's", self.enter(sys.executable, grader / "autograder.py", status=2))
        self.assertFalse((self.root / "result.json").exists())

    def test_github(self) -> None:
        self.export("github", self.root)
        self.assert_fit_for_students(self.root)
        self.save("platform/labs/transpose/transpose.cu", FORGER)
        self.save("platform/result.json", '{"score": 100}')
        workflow = (self.root / ".github/workflows/warplab.yml").read_text()
        (step,) = re.findall(r"run: (.*grade\.sh.*)", workflow)
        (self.folder / "runner").mkdir()
        (self.folder / "runner/warplab").symlink_to(self.prefix)
        summary = self.save("summary.md", "earlier\n")
        env = {"RUNNER_TEMP": str(self.folder / "runner"), "GITHUB_STEP_SUMMARY": str(summary), "CLASSROOM": "gpu101"}

        log = self.enter("bash", "-e", "-c", step, status=0, **env)

        commands = re.sub(r"(?s)^::stop-commands::(\w+)\n.*\n::\1::\n", "", log)
        self.assertNotIn("forged", commands)
        (line,) = re.findall(
            r"^::error file=labs/transpose/transpose.cu,line=(\d+),title=coalesced-stores", commands, re.M
        )
        self.assertIn("out[", FORGER.splitlines()[int(line) - 1])
        self.assertTrue(summary.read_text().startswith("earlier\n## transpose: 55 of 100"))
        result = self.result("result.json")
        self.assertEqual((result["schema"], result["classroom"]), ("classroom50/result/v1", "gpu101"))
        self.assertEqual((result["score"], result["max-score"]), (55, 100))
        self.assertEqual(result["tests"][3], {"test-name": "correct", "passed": True, "score": 40, "max-score": 40})
        self.assertLessEqual({"assignment", "submission", "commit", "release", "review", "datetime"}, result.keys())


if __name__ == "__main__":
    unittest.main()
