"""The files that `init` writes for editors."""

import json
import re
import subprocess
import unittest

from support import NAIVE_TRANSPOSE, FolderTest, flat, warplab


class EditorFiles(FolderTest):
    def init(self, **env):
        done = warplab("init", self.folder, env=env)
        self.assertEqual(done.returncode, 0, done.stderr)
        return flat(done.stdout)

    def problems(self, label, file):
        """Runs a task as VS Code does, and returns what its matcher makes of the output."""
        tasks = json.loads((self.folder / ".vscode/tasks.json").read_text())["tasks"]
        (task,) = (each for each in tasks if label in each["label"])
        variables = {"${file}": str(file), "${fileDirnameBasename}": file.parent.name}
        words = [task["command"], *(variables.get(word, word) for word in task["args"])]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, check=False)
        pattern = task["problemMatcher"]["pattern"]
        matches = [re.match(pattern["regexp"], line) for line in (done.stdout + done.stderr).splitlines()]
        return [tuple(match[pattern[part]] for part in ("file", "line", "severity")) for match in matches if match]

    def test_the_tasks_find_their_problems(self):
        self.init()
        naive = NAIVE_TRANSPOSE.read_text()
        file = self.save("labs/transpose/my: attempt.cu", naive)
        store = next(str(number) for number, line in enumerate(naive.splitlines(), 1) if "out[" in line)
        self.assertEqual(set(self.problems("check", file)), {(str(file), store, kind) for kind in ("error", "warning")})
        puzzle = file.with_name("puzzle.cu")
        self.assertEqual(
            {(name, kind) for name, _, kind in self.problems("profile", puzzle)}, {(str(puzzle), "warning")}
        )

    def test_a_users_own_are_kept_and_named(self):
        own = [self.save(name, "mine") for name in (".clangd", ".vscode/tasks.json")]
        said = self.init()
        self.assertEqual([file.read_text() for file in own], ["mine", "mine"])
        self.assertIn("Your .clangd differs", said)
        self.assertIn("Your .vscode/tasks.json differs", said)

    def test_its_own_are_not_remarked_on(self):
        self.init()
        self.assertNotIn("differs", self.init())

    def test_the_labs_are_written_even_if_these_cannot_be(self):
        self.save(".vscode", "a file")
        said = self.init(WARPLAB_NVCC="/no/such/nvcc")
        self.assertIn("Did not write .vscode/tasks.json", said)
        self.assertIn("Did not write .clangd: found no CUDA compiler", said)
        self.assertTrue((self.folder / "labs/transpose/transpose.cu").exists())


if __name__ == "__main__":
    unittest.main()
