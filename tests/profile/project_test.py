"""`warplab profile` on a program of several files, named one by one or by a build system."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from probes.record import HERE, PARTS, PROJECT
from support import NVCC, FolderTest, flat, warplab

FILES = [f"src/{part}" for part in PARTS]
FLAGS = ["-Iinclude", "-DSIZE=1024", "-rdc=true"]
# Without the count of registers, which is the compiler's choice.
SUMS = [line for line in (HERE / "project.txt").read_text().splitlines() if line.startswith("cudaSuccess")]


def profile(*words, **how):
    return warplab("profile", "--backend", "emulator", *words, **how)


class Copied(unittest.TestCase):
    """The tests of a class share a copy of the project, and so what has been compiled."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.root = shutil.copytree(PROJECT, Path(folder.name).resolve() / "my project")
        cls.cache = Path(folder.name) / "cache"

    def profile(self, *words):
        return profile(*words, cwd=self.root, env={"WARPLAB_CACHE": str(self.cache), "COLUMNS": "200"})

    def assert_ran(self, done):
        self.assertEqual([line for line in done.stdout.splitlines() if "cudaSuccess" in line], SUMS, done.stderr)


class NamedFiles(Copied):
    def test_kernels_of_one_name_stay_apart(self):
        result = json.loads(self.profile(*FILES, *FLAGS, "--json", "-").stdout)
        self.assertEqual(result["files"], FILES)
        steps = [launch for launch in result["launches"] if launch["kernel"] == "step(float*)"]
        stores = [(launch["file"], launch["counters"]["global_store_sectors"]) for launch in steps]
        self.assertEqual(stores, [("left/steps.cu", 16), ("right/steps.cu", 128)])
        done = self.profile(*FILES, *FLAGS)
        self.assert_ran(done)
        self.assertIn("step(float*) in left/steps.cu\n", done.stdout)

    def test_every_report_names_the_right_file(self):
        page, report = self.root / "page.html", self.root / "report.json"
        text = self.profile(*FILES, *FLAGS, "--html", page, "--json", report, "--", "race").stdout
        self.assertRegex(text, r"race in collide.*\s+right/steps.cu:20\s")
        (hazard,) = json.loads(report.read_text())["hazards"]
        self.assertEqual((hazard["file"], hazard["line"]), ("right/steps.cu", 20))
        for name in ("left/steps.cu", "right/steps.cu", "callee.cu", "../include/twice.cuh"):
            self.assertIn(f">{name}<", page.read_text())
        lines = self.profile(*FILES, *FLAGS, "--format", "gcc", "--", "race").stdout
        self.assertRegex(lines, r"(?m)^src/right/steps.cu:20:1: error: race")
        self.assertRegex(lines, r"(?m)^src/callee.cu:12:3: warning: bank-conflict")
        self.assertNotIn("left/", lines)

    def test_only_changed_files_are_compiled_again(self):
        def compiled():
            self.assert_ran(self.profile(*FILES, *FLAGS, "--quiet"))
            return {(path, path.stat().st_ino) for path in self.cache.rglob("code.o")}

        before = compiled()
        self.assertEqual(compiled(), before)
        for file, users in (("src/sum.c", 1), ("include/twice.cuh", 2)):
            with (self.root / file).open("a") as text:
                text.write("/* A change. */\n")
            after = compiled()
            self.assertEqual(len(after - before), users, file)
            before = after

    def test_what_does_not_link_is_explained(self):
        for words, advice in (
            ([*FILES[:-1], *FLAGS], "src/caller.cu uses"),
            ([*FILES[:2], *FLAGS], "Name the program's other files too"),
            ([*FILES[1:], *FLAGS], "None of the files has a main()"),
            (["src/tool.cu", "src/caller.cu", "-Iinclude"], "add -rdc=true"),
            ([*FILES, "src/tool.cu", *FLAGS], "src/main.cpp and src/tool.cu each define main"),
            (["src/tool.cu", "input.txt"], "Arguments for the program go after --"),
            (["src/tool.cu", "src/missing.cu"], "src/missing.cu"),
            ([*FILES, "--json", "src/sum.c"], "would overwrite"),
        ):
            with self.subTest(advice):
                done = self.profile(*words)
                self.assertEqual(done.returncode, 2)
                self.assertIn(advice, flat(done.stderr))


class BuildSystems(Copied):
    def configure(self, *command):
        nvcc = Path(shutil.which(NVCC))
        env = {**os.environ, "PATH": f"{nvcc.parent}:{os.environ['PATH']}", "CXX": "g++"}
        if shutil.which(command[0]) is None or not list(nvcc.resolve().parents[1].glob("lib*/libcudart.so")):
            self.skipTest(f"this needs {command[0]} and a whole CUDA toolkit")
        done = subprocess.run(command, cwd=self.root, env=env, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def assert_both_programs_run(self, database):
        self.assertIn("2 programs: tool and whole", flat(self.profile(database).stderr))
        self.assert_ran(self.profile(database, "--target", "whole"))
        tool = json.loads(self.profile(database, "--target", "tool", "--json", "-").stdout)
        self.assertEqual((tool["files"], tool["exit_status"]), (["src/tool.cu"], 0))

    def test_cmake(self):
        self.configure("cmake", "-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_CUDA_ARCHITECTURES=90")
        self.assert_both_programs_run(".")

    def test_meson(self):
        self.configure("meson", "setup", "out")
        self.assert_both_programs_run("out/compile_commands.json")


class SmallPrograms(FolderTest):
    def test_a_library_that_was_rebuilt_is_linked_again(self):
        main = self.save("main.cu", "int answer();\nint main() { return answer(); }\n")
        for answer in (7, 8):
            self.save("answer.cpp", f"int answer() {{ return {answer}; }}\n")
            for command in ("g++ -c answer.cpp", "ar rc libcuda_mine.a answer.o"):
                subprocess.run(command.split(), cwd=self.folder, check=True)
            done = profile(main, f"-L{self.folder}", "-lcuda_mine")
            self.assertEqual(done.returncode, answer, done.stderr)

    def test_a_race_between_two_files_names_both(self):
        self.save("store.cu", "__device__ void store(int* data) { data[threadIdx.x] = 1; }\n")
        self.save(
            "main.cu",
            "__device__ void store(int* data);\n"
            "__global__ void both(int* data) { store(data); data[64 + threadIdx.x] = data[63 - threadIdx.x]; }\n"
            "int main() { int* data; cudaMalloc(&data, 512); both<<<1, 64>>>(data); }\n",
        )
        result = json.loads(profile("main.cu", "store.cu", "-rdc=true", "--json", "-", cwd=self.folder).stdout)
        (hazard,) = (each for each in result["hazards"] if each["kind"] == "race")
        self.assertEqual((hazard["file"], hazard["other"]["file"]), ("store.cu", "main.cu"))
        self.assertIn("on line 2 of main.cu", hazard["message"])

    def test_each_module_has_its_own_variables(self):
        self.save("main.cu", "void a();\nvoid b();\nint main() { a(); b(); }\n")
        for number, name in enumerate("ab", 1):
            self.save(
                f"{name}.cu",
                f"#include <cstdio>\nstatic __managed__ int sum = {number};\n__constant__ int step = {number}0;\n"
                "namespace { __global__ void add() { sum += step; } }\n"
                f'void {name}() {{ add<<<1, 1>>>(); cudaDeviceSynchronize(); std::printf("%d ", sum); }}\n',
            )
        done = profile("main.cu", "a.cu", "b.cu", "--quiet", cwd=self.folder)
        self.assertEqual(done.stdout, "11 22 ", done.stderr)

    def test_a_launch_from_a_kernel_is_refused_by_name(self):
        file = self.save("nested.cu", "__global__ void go(int n) { if (n) go<<<1, 1>>>(n - 1); }\nint main() {}\n")
        done = profile(file, "-rdc=true")
        self.assertEqual(done.returncode, 2)
        self.assertIn("dynamic parallelism", flat(done.stderr))


if __name__ == "__main__":
    unittest.main()
