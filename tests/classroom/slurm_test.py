"""`warplab grade --slurm` against a real one-node Slurm, in a network namespace of its own. Needs root."""

import os
import shutil
import socket
import subprocess
import sys
import unittest
from pathlib import Path

from small_course import FULL, NAIVE, STUB, CourseTest
from support import WARPLAB, flat, wait_until

SKIPPED = 77
CONFIGURATION = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
SlurmdParameters=config_overrides
GresTypes=seat
NodeName={host} NodeAddr=127.0.0.1 CPUs=2 Gres=seat:2 State=UNKNOWN
PartitionName=main Nodes={host} Default=YES State=UP
PartitionName=course Nodes={host} State=DOWN
"""


def slurm(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout


class Slurm(CourseTest):
    def setUp(self) -> None:
        """Jobs in the partition `course` wait until it is opened, which lets a test act on them first."""
        super().setUp()
        folder = self.folder / "slurm"
        host = socket.gethostname().partition(".")[0]
        os.environ["SLURM_CONF"] = str(self.save("slurm/slurm.conf", CONFIGURATION.format(host=host, folder=folder)))
        self.save("slurm/gres.conf", "Name=seat Count=2 Flags=CountOnly\n")
        subprocess.run(["mungekey", "--create", f"--keyfile={folder}/munge.key"], check=True)
        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed", "log")]
        self.start("munged", "--foreground", "--force", f"--socket={folder}/munge.sock", *files)
        wait_until((folder / "munge.sock").exists, "munged")
        self.start("slurmctld", "-D", "-c")
        self.start("slurmd", "-D")
        wait_until(
            lambda: slurm("sinfo", "--noheader", "--partition=main", "--format=%t").strip() == "idle", "the node"
        )
        for student, source in (("student01", FULL), ("student02", NAIVE), ("student03", STUB)):
            self.save(f"class/{student}/transpose.cu", source)

    def start(self, *command: str | Path) -> subprocess.Popen[bytes]:
        with (self.folder / f"{Path(command[0]).name}.log").open("wb") as log:
            process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process

    def grade(self, *options: str) -> subprocess.Popen[bytes]:
        return self.start(WARPLAB, "grade", "transpose", "class", "--out", self.out, "--slurm", *options)

    def said(self) -> str:
        return flat((self.folder / "warplab.log").read_text())

    def queued_job(self) -> str:
        wait_until(lambda: "Submitted" in self.said(), "the job to be submitted")
        return slurm("squeue", "--noheader", "--format=%F").split()[0]

    def test_a_cancelled_task_is_named_and_graded_by_the_next_run(self) -> None:
        self.out = self.folder / "it's out"
        grader = self.grade("--partition", "course", "--account", "gpu101", "--gres", "seat:1", "--sbatch", "comment=x")
        job = self.queued_job()
        details = slurm("scontrol", "show", "job", job)
        for passed_on in ("Partition=course", "Account=gpu101", "seat:1", "ArrayTaskId=0-2", "Comment=x"):
            self.assertIn(passed_on, details)
        slurm("scancel", f"{job}_1")
        slurm("scontrol", "update", "PartitionName=course", "State=UP")

        self.assertEqual(grader.wait(), 1, self.said())
        self.assertEqual(self.scores(), {"student01": "100", "student02": "error", "student03": "0"})
        self.assertIn(f"student02: Slurm task {job}_1", self.said())

        before = self.results()
        self.assertEqual(self.grade().wait(), 0, self.said())
        self.assertEqual(self.scores(), {"student01": "100", "student02": "55", "student03": "0"})
        self.assertLess(before.items(), self.results().items())

    def test_a_rerun_collects_the_array_that_a_killed_run_left(self) -> None:
        self.assertEqual(self.grade("--partition", "nowhere").wait(), 2)
        self.assertIn("Invalid partition", self.said())

        first = self.grade("--partition", "course", "--tasks", "2")
        job = self.queued_job()
        first.kill()
        first.wait()
        second = self.grade("--partition", "course")
        wait_until(lambda: f"Waiting for Slurm job {job}" in self.said(), "the second run")
        slurm("scontrol", "update", "PartitionName=course", "State=UP")

        self.assertEqual(second.wait(), 0, self.said())
        self.assertNotIn("Submitted", self.said())
        self.assertEqual(self.scores(), {"student01": "100", "student02": "55", "student03": "0"})


def main() -> None:
    os.environ["PATH"] += ":/usr/sbin"
    if "WARPLAB_OWN_NETWORK" in os.environ:
        # With 127.0.0.1 alone, the daemons cannot resolve their own host.
        subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
        subprocess.run(["ip", "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)
        unittest.main()
    missing = [tool for tool in ("slurmctld", "slurmd", "sbatch", "munged", "ip") if not shutil.which(tool)]
    if missing or subprocess.run(["unshare", "--net", "true"], check=False).returncode != 0:
        print("skipped: needs", ", ".join(missing) or "root, for a network namespace")
        sys.exit(SKIPPED)
    os.environ["WARPLAB_OWN_NETWORK"] = "1"
    os.execvp("unshare", ["unshare", "--net", sys.executable, *sys.argv])


if __name__ == "__main__":
    main()
