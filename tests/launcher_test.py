"""./warplab and its scripts on machines unlike this one."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]


def write_script(path: Path, body: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


class CopiedBuild(unittest.TestCase):
    def test_it_runs_as_it_is_where_the_libraries_are_missing(self) -> None:
        for with_ninja_file in (False, True):
            with self.subTest(with_ninja_file), tempfile.TemporaryDirectory() as folder:
                root = Path(folder)
                shutil.copy(CHECKOUT / "warplab", root)
                shutil.copytree(CHECKOUT / "scripts", root / "scripts")
                write_script(root / "build/grader/cli/warplab", 'echo "ran $1"')
                if with_ninja_file:
                    (root / "build/build.ninja").touch()
                    (root / "build/checkout-path").write_text("/somewhere/else\n")
                for tool in ("dpkg-query", "apt-get", "sudo"):
                    write_script(root / "tools" / tool, "exit 1")
                environment = {**os.environ, "PATH": f"{root / 'tools'}:{os.environ['PATH']}"}
                done = subprocess.run(
                    [root / "warplab", "list"], env=environment, capture_output=True, text=True, check=False
                )
                self.assertEqual((done.stdout, done.stderr), ("ran list\n", ""))


class Progress(unittest.TestCase):
    def build_with(self, ending: str) -> subprocess.CompletedProcess[str]:
        """A build of 40 steps, with its output in a pipe."""
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder).resolve()
            shutil.copytree(CHECKOUT / "scripts", root / "scripts")
            write_script(root / "scripts/setup", "")
            write_script(root / "tools/meson", "")
            steps = 'for i in $(seq 40); do echo "${NINJA_STATUS-}Compiling" | sed "s/%f/$i/; s/%t/40/"; done'
            write_script(root / "tools/ninja", f"{steps}\n{ending}")
            environment = {**os.environ, "PATH": f"{root / 'tools'}:{os.environ['PATH']}"}
            return subprocess.run(
                [root / "scripts/build"], env=environment, capture_output=True, text=True, check=False
            )

    def test_a_log_gets_a_line_for_each_tenth(self) -> None:
        done = self.build_with("exit 0")
        self.assertEqual(done.returncode, 0)
        self.assertEqual(re.findall(r"built (\d+) of 40 parts", done.stderr), [str(n) for n in range(4, 41, 4)])

    def test_a_failure_is_shown(self) -> None:
        done = self.build_with("echo 'error: no such thing'; exit 1")
        self.assertEqual(done.returncode, 2)
        self.assertIn("error: no such thing", done.stderr)


class Packages(unittest.TestCase):
    def all_installed(self, *listing: str) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            write_script(Path(folder, "dpkg-query"), "\n".join(f"echo '{line} '" for line in listing))
            environment = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}
            return subprocess.run([CHECKOUT / "scripts/setup", "--check"], env=environment, check=False).returncode == 0

    def test_one_that_another_provides_counts_as_installed(self) -> None:
        merged, *rest = re.findall(r"[\w-]+-dev\b|node-\w+", (CHECKOUT / "scripts/setup").read_text())
        others = [f"installed {package}" for package in rest]
        self.assertTrue(self.all_installed(*others, f"installed successor {merged} (= 2), something-else"))
        self.assertFalse(self.all_installed(*others, f"config-files {merged}"))
        self.assertFalse(self.all_installed(*others, f"installed {merged}-doc"))


if __name__ == "__main__":
    unittest.main()
