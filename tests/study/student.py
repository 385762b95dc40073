"""A student in a folder made by `init`, who has come as far as offset-copy."""

import os

from support import CHECKOUT, LABS, FolderTest, flat, warplab

SOLUTIONS = CHECKOUT / "solutions/offset-copy"
PLAIN, REALIGNED = sorted(SOLUTIONS.glob("attempts/step-*.cu"))
SOLVED = SOLUTIONS / "offset-copy.cu"


class Student(FolderTest):
    def setUp(self):
        super().setUp()
        self.home = self.folder / "my labs"
        self.file = self.home / "labs/offset-copy/offset-copy.cu"
        self.environment = os.environ | {"WARPLAB_LABS": "", "WARPLAB_COMMAND": "", "CUDA_VISIBLE_DEVICES": ""}
        self.environment.update(LC_ALL="C.UTF-8", COLUMNS="80", TERM="xterm", NO_COLOR="1")
        self.warplab("init", self.home, cwd=self.folder)
        # This student has finished the labs before offset-copy.
        for lab in LABS[: LABS.index("offset-copy")]:
            self.save(f"my labs/.warplab/progress/{lab}.json", '{"format": 1, "best": 100, "hints_shown": {}}')

    def warplab(self, *words, status=0, cwd=None, **environment):
        """Both streams, on one line."""
        done = warplab(*words, cwd=cwd or self.home, env=self.environment | environment)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("\x1b", done.stdout)
        self.printed = done.stdout
        return flat(done.stdout + done.stderr)

    def assert_fits(self):
        self.assertLessEqual(max(map(len, self.printed.splitlines())), 80, self.printed)
