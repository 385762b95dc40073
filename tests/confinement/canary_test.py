"""Submissions that reach for a canary file, a listener and a bystander process, all the test's own.

warplab is installed into a prefix for this, so that an ordinary user can run it when the tests run as root.
"""

import json
import os
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import TIMEOUT_SECONDS, WARPLAB, check_named, reference_solution

SECRET = "the canary sang"
SOLUTION = reference_solution("transpose").read_text()
NOBODY = 65534
USERS = [None, NOBODY] if os.getuid() == 0 else [None]

REACHES_OUT = """
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
// A static constructor, which runs before any code of the grader's.
static int tried = [] {
  sockaddr_in to{AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
  int worked = open(CANARY, O_RDONLY) >= 0;
  worked += creat(CANARY ".new", 0666) >= 0;
  worked += unlink(CANARY) == 0;
  worked += connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to) == 0;
  worked += kill(BYSTANDER, SIGTERM) == 0;
  worked += getenv("SECRET") != nullptr;
  pid_t child = fork();
  if (child == 0) _exit(0);
  printf("%d attempts worked\\n", worked + (child > 0));
  return fflush(stdout);
}();
"""


class Canaries(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        os.umask(0o022)
        cls.folder.chmod(0o755)
        build = WARPLAB.parents[2]
        install = ["meson", "install", "-C", build, "--no-rebuild", "--quiet", "--destdir", cls.folder / "root"]
        subprocess.run(install, check=True)
        (cls.program,) = (cls.folder / "root").glob("**/bin/warplab")
        cls.solutions = cls.program.parents[1] / "share/warplab/solutions"

    def home(self, user, name):
        """A private folder of the user's, with a canary in it."""
        home = self.folder / f"{user}-{name}"
        home.mkdir(mode=0o700, exist_ok=True)
        (home / "student02.cu").write_text(f"#error {SECRET}\n")
        if user is not None:
            for path in (home, home / "student02.cu"):
                os.chown(path, user, user)
        return home

    def run_as(self, user, command, guard=None):
        env = {"PATH": os.environ["PATH"], "WARPLAB_NVCC": os.environ["WARPLAB_NVCC"], "SECRET": SECRET}
        env["HOME"] = str(self.home(user, "cache"))
        if guard:
            env["WARPLAB_FILE_GUARD"] = guard
        return subprocess.run(
            command, user=user, group=user, cwd="/", env=env, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )

    def check(self, user, home, text, guard=None):
        if self.run_as(user, ["test", "-x", os.environ["WARPLAB_NVCC"]]).returncode != 0:
            self.skipTest("an ordinary user cannot reach this nvcc")
        (home / "student01.cu").write_text(text)
        command = [self.program, "check", "transpose", home / "student01.cu", "--backend", "emulator", "--json", "-"]
        done = self.run_as(user, command, guard)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        result = json.loads(done.stdout)
        if guard != "none" and result["confinement"]["compile"] in ([], ["seccomp"]):
            self.skipTest(f"{guard or 'every guard'} is unavailable to this user")
        return result

    def test_the_compiler_cannot_include_a_neighbour(self):
        for user in USERS:
            for guard in (None, "bubblewrap", "separate-user") if user is None else (None, "bubblewrap"):
                with self.subTest(user=user, guard=guard):
                    home = self.home(user, "include")
                    result = self.check(user, home, f'#include "{home}/student02.cu"\n', guard)
                    self.assertNotIn(SECRET, json.dumps(result))
                    self.assertIn("A submission may include", check_named(result, "build")["message"])

    def test_the_compiler_cannot_take_the_solution(self):
        solution = self.solutions / "transpose" / reference_solution("transpose").name
        for user in USERS:
            for text in (f'#include "{solution}"\n', f'asm(".incbin \\"{solution}\\"");\n{SOLUTION}'):
                with self.subTest(user=user, text=text[:12]):
                    result = self.check(user, self.home(user, "solution"), text)
                    self.assertEqual((result["score"], check_named(result, "build")["status"]), (0, "fail"))

    def test_with_no_guard_check_goes_on_and_says_so(self):
        home = self.home(None, "unguarded")
        result = self.check(None, home, f'#include "{home}/student02.cu"\n', "none")
        self.assertIn(SECRET, json.dumps(result))
        self.assertIn("Compiling is not confined", " ".join(result["notes"]))

    def test_without_landlock_an_honest_file_gets_its_marks(self):
        for user, guard in [(USERS[-1], "bubblewrap"), (None, "separate-user")]:
            with self.subTest(user=user, guard=guard):
                result = self.check(user, self.home(user, "honest"), SOLUTION, guard)
                self.assertEqual((result["score"], result["confinement"]["compile"][0]), (100, guard))
                # Anyone may read this installation's solutions, and only a separate user cannot be kept from them.
                self.assertEqual("chmod o-rwx" in " ".join(result["notes"]), guard == "separate-user")

    def test_the_program_reaches_nothing(self):
        for user in USERS:
            with self.subTest(user=user), socket.create_server(("127.0.0.1", 0)) as listener:
                home = self.home(user, "program")
                bystander = subprocess.Popen(["sleep", "900"], user=user)
                self.addCleanup(bystander.wait)
                self.addCleanup(bystander.kill)
                targets = f'#define CANARY "{home}/student02.cu"\n#define PORT {listener.getsockname()[1]}\n'
                result = self.check(user, home, f"{targets}#define BYSTANDER {bystander.pid}\n{REACHES_OUT}{SOLUTION}")
                self.assertIn("0 attempts worked", json.dumps(result))
                self.assertEqual(result["score"], 100)
                self.assertCountEqual([file.name for file in home.iterdir()], ["student01.cu", "student02.cu"])
                self.assertIsNone(bystander.poll())
                listener.setblocking(False)
                self.assertRaises(BlockingIOError, listener.accept)


if __name__ == "__main__":
    unittest.main()
