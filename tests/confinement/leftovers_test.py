"""However the supervisor ends, no process and no scratch file stays behind."""

import os
import signal
import subprocess
import unittest

from support import WARPLAB, FolderTest, descendants, process_status, wait_until

MACROS = "".join(f"#define M{i + 1} M{i} M{i}\n" for i in range(40))
ENDLESS_COMPILE = f"#define M0\n{MACROS}M40\n"
ENDLESS_KERNEL = """
#include <unistd.h>
__global__ void spin(volatile int* out) { while (true) *out = 1; }
void transpose(const int*, int* out, int, int) { spin<<<1, 1>>>(out); pause(); }
int main() { pause(); }
"""


def alive(process):
    row = process_status(process)
    return row is not None and row[1] != "Z"


class Leftovers(FolderTest):
    def interrupt(self, command, text, when_running, end):
        scratch = self.folder / "tmp"
        scratch.mkdir()
        supervisor = subprocess.Popen(
            [WARPLAB, *command, self.save("endless.cu", text), "--backend", "emulator"],
            env={**os.environ, "TMPDIR": str(scratch)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            start_new_session=True,
            # A background job of a shell would otherwise pass on its deafness to Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.addCleanup(supervisor.wait)
        self.addCleanup(supervisor.kill)
        seen = {}

        def has_started():
            self.assertIsNone(supervisor.poll(), "it ended by itself")
            seen.update(descendants(supervisor.pid))
            return when_running in seen.values()

        wait_until(has_started, when_running)
        self.assertTrue(any(scratch.iterdir()))
        end(supervisor.pid)
        supervisor.wait(60)
        # Sooner than any of the children's own limits would end them.
        wait_until(lambda: not any(map(alive, seen)), f"the end of {seen}", seconds=20)
        self.assertEqual(list(scratch.iterdir()), [])

    def test_ctrl_c_while_compiling(self):
        self.interrupt(["check", "transpose"], ENDLESS_COMPILE, "cc1plus", lambda id: os.killpg(id, signal.SIGINT))

    def test_kill_while_compiling(self):
        self.interrupt(["check", "transpose"], ENDLESS_COMPILE, "cc1plus", lambda id: os.kill(id, signal.SIGKILL))

    def test_kill_of_the_whole_group_while_a_kernel_runs(self):
        self.interrupt(["check", "transpose"], ENDLESS_KERNEL, "program", lambda id: os.killpg(id, signal.SIGKILL))

    def test_kill_while_profiling(self):
        self.interrupt(["profile"], ENDLESS_KERNEL, "program", lambda id: os.kill(id, signal.SIGKILL))


if __name__ == "__main__":
    unittest.main()
