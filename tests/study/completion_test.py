"""Completion, in each shell that is installed."""

import os
import shutil
import subprocess
import unittest

from student import Student
from support import WARPLAB


class Completion(Student):
    def shell(self, name, *words):
        if not shutil.which(name):
            self.skipTest(f"{name} is not installed")
        path = f"{WARPLAB.parent}:{os.environ['PATH']}"
        environment = self.environment | {"PATH": path, "XDG_CONFIG_HOME": str(self.folder)}
        return subprocess.check_output([name, *words], cwd=self.home, env=environment, text=True).split()

    def test_bash(self):
        script = """source <(warplab completion bash); complete -p warplab >/dev/null || exit
            COMP_WORDS=(warplab wat) COMP_CWORD=1; _warplab warplab; echo "${COMPREPLY[@]}"
            COMP_WORDS=(warplab check tr) COMP_CWORD=2; _warplab warplab; echo "${COMPREPLY[@]}" """
        self.assertEqual(self.shell("bash", "-c", script), ["watch", "transpose"])

    def test_each_card_is_offered_once(self):
        self.assertEqual(self.warplab("__complete", "--", "check", "--device", "rtx"), "words rtx3060 rtx4090 rtx5090")

    def test_zsh(self):
        # Outside the line editor there is nothing to add matches to, so print what would be offered.
        script = """compdef() { :; }; _describe() { print -l ${(P)2}; }; source <(warplab completion zsh)
            words=(warplab check tr) CURRENT=3; _warplab
            words=(warplab completion '') CURRENT=3; _warplab"""
        self.assertEqual(self.shell("zsh", "-fc", script), ["transpose", "bash", "zsh", "fish"])

    def test_fish(self):
        script = """warplab completion fish | source
            complete -C 'warplab read pr'; complete -C 'warplab check transpose hand'"""
        self.assertEqual(self.shell("fish", "--no-config", "-c", script), ["primer", "handouts/"])


if __name__ == "__main__":
    unittest.main()
