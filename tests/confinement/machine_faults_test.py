"""Whatever the machine does, a right file gets its grade, or no grade with the cause and exit status 2."""

import contextlib
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from support import LABS, TIMEOUT_SECONDS, WARPLAB, FolderTest, descendants, reference_solution

LAB = "write-through"
RIGHT = reference_solution(LAB).read_text()
GIB, MIB = 1 << 30, 1 << 20


def command(file, *more, lab=LAB):
    return [WARPLAB, "check", lab, file, "--backend", "emulator", *more]


def under(limits):
    def apply():
        for which, most in limits.items():
            resource.setrlimit(which, (most, most))

    return apply


def run(words, **options):
    options = {"stdout": subprocess.PIPE, **options}
    return subprocess.run(words, stderr=subprocess.PIPE, text=True, timeout=TIMEOUT_SECONDS, check=False, **options)


def flip_a_bit(path, rng):
    content = bytearray(path.read_bytes() or b"\0")
    content[rng.randrange(len(content))] ^= 1
    path.write_bytes(content)


def replace_with(make):
    def damage(path, rng):
        path.unlink()
        make(path)

    return damage


DAMAGE = {
    "a flipped bit": flip_a_bit,
    "zeros": lambda path, rng: path.write_bytes(bytes(path.stat().st_size)),
    "half": lambda path, rng: os.truncate(path, path.stat().st_size // 2),
    "gone": lambda path, rng: path.unlink(),
    "no permissions": lambda path, rng: path.chmod(0),
    "a folder": replace_with(Path.mkdir),
    "a pipe": replace_with(os.mkfifo),
}


class Limits(FolderTest):
    CLUSTER = {resource.RLIMIT_AS: 8 * GIB, resource.RLIMIT_FSIZE: 100 * MIB}

    def test_every_lab_is_graded_under_a_clusters_and_autolabs_limits(self):
        for lab in LABS:
            with self.subTest(lab):
                done = run(command(reference_solution(lab), lab=lab), preexec_fn=under(self.CLUSTER))
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_managed_memory_works_under_them_until_it_runs_out(self):
        file = self.save(
            "managed.cu",
            "__global__ void set(char* p) { *p = 7; }\n"
            "int main(int, char** words) { char* p; cudaMallocManaged(&p, atoi(words[1]) << 20);\n"
            "  set<<<1, 1>>>(p); cudaDeviceSynchronize(); return *p; }\n",
        )
        profile = [WARPLAB, "profile", file, "--backend", "emulator", "--"]
        self.assertEqual(run([*profile, "64"], preexec_fn=under(self.CLUSTER)).returncode, 7)
        done = run([*profile, "200"], preexec_fn=under(self.CLUSTER))
        self.assertEqual(done.returncode, 2)
        self.assertIn("ulimit -f", done.stderr)

    def test_limits_too_low_to_grade_under_give_no_grade(self):
        for which, most in ((resource.RLIMIT_AS, 60 * MIB), (resource.RLIMIT_FSIZE, 100_000)):
            with self.subTest(which):
                file = self.save("fresh.cu", f"{RIGHT}// {time.time_ns()}\n")
                done = run(command(file), preexec_fn=under({which: most}))
                self.assertEqual(done.returncode, 2, done.stdout + done.stderr)

    def test_a_report_that_cannot_be_written_is_no_grade(self):
        file = reference_solution(LAB)
        with open("/dev/full", "w") as full:
            ways = {
                "text": run(command(file), stdout=full),
                "json on standard output": run(command(file, "--json", "-"), stdout=full),
                "a full disk": run(command(file, "--junit", "/dev/full")),
                "no standard output": run(command(file), preexec_fn=lambda: os.close(1)),
                "a file for a folder": run(command(file, "--html", self.save("file", "") / "report.html")),
            }
        for name, done in ways.items():
            with self.subTest(name):
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, "[Cc]annot write")


class Cache(FolderTest):
    def test_the_grade_survives_damage_to_every_file(self):
        env = {**os.environ, "WARPLAB_CACHE": str(self.folder / "cache")}
        words, rng = command(reference_solution(LAB)), random.Random(1)
        self.assertEqual(run(words, env=env).returncode, 0)
        kinds = list(DAMAGE)
        for _ in range(2):
            for file in sorted(path for path in (self.folder / "cache").rglob("*") if path.is_file()):
                DAMAGE[rng.choice(kinds)](file, rng)
            done = run(words, env=env)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        shutil.rmtree(self.folder / "cache/compiled")
        self.save("cache/compiled", "no longer a folder")
        self.assertEqual(run(words, env=env).returncode, 0)


class Killed(FolderTest):
    def check_while_killing(self, victim, number):
        """Signals every process of that name that the check starts."""
        file = self.save("fresh.cu", f"{RIGHT}long long made_at = {time.time_ns()};\n")
        words = command(file, "--json", self.folder / "result.json")
        signalled = set()
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as check:
            while check.poll() is None:
                for process, name in descendants(check.pid).items():
                    if name.endswith(victim) and process not in signalled:
                        signalled.add(process)
                        with contextlib.suppress(ProcessLookupError):
                            os.kill(process, number)
                time.sleep(0.01)
            said = check.stderr.read()
        self.assertTrue(signalled, f"no {victim} was seen")
        if check.returncode != 2:
            self.assertEqual(json.loads((self.folder / "result.json").read_text())["score"], 100, said)
        else:
            self.assertRegex(said, "killed|cannot compile even")

    def test_the_death_of_any_of_its_processes_is_not_a_zero(self):
        run(command(reference_solution(LAB)))
        victims = [
            ("cicc", signal.SIGTERM),
            ("cc1plus", signal.SIGKILL),
            ("nvcc", signal.SIGHUP),
            ("collect2", signal.SIGKILL),
            ("ld", signal.SIGTERM),
            ("program", signal.SIGKILL),
            ("program", signal.SIGTERM),
            ("warplab-emulato", signal.SIGKILL),
        ]
        for victim, number in victims:
            with self.subTest(victim=victim, signal=number.name):
                self.check_while_killing(victim, number)


if __name__ == "__main__":
    unittest.main()
