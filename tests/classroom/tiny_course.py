"""A course of labs that scale an array. There are only three different answers, so a class of any size is quick."""

import csv
import io
import re
import zipfile
from pathlib import Path

from support import FolderTest, flat, warplab


def answer(index: str = "blockIdx.x * blockDim.x + threadIdx.x", value: str = "factor * in[i]") -> str:
    return f"""__global__ void each(const float* in, float* out, int n, float factor) {{
  const int i = {index};
  if (i < n) out[i] = {value};
}}
void scale(const float* in, float* out, int n, float factor) {{ each<<<(n + 255) / 256, 256>>>(in, out, n, factor); }}
"""


# By the score that each gets.
ANSWERS = {100: answer(), 30: answer(index="threadIdx.x * gridDim.x + blockIdx.x"), 0: answer(value="in[i]")}
CASES = '[cases]\nparameters = ["n"]\ncorrectness = [[33]]\ncounted = [[2048]]\n\n'


class TinyCourse(FolderTest):
    def run_for(self, status: int, *words: str) -> str:
        """What it printed, on one line."""
        done = warplab(*words, cwd=self.folder)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return flat(done.stdout + done.stderr)

    def add_lab(self, name: str) -> Path:
        self.run_for(0, "lab", "new", name)
        folder = self.folder / "labs" / name
        for file in folder.iterdir():
            text = file.read_text().replace(f"run_{name}", "scale")
            file.write_text(re.sub(r"\[cases\].*?(?=\[\[check\]\])", CASES, text, count=1, flags=re.S))
        return folder / "lab.toml"

    def download(self, name: str, scores: dict[str, int]) -> str:
        with zipfile.ZipFile(self.folder / name, "w") as archive:
            for path, score in scores.items():
                archive.writestr(path, ANSWERS[score])
        return name

    def table(self, name: str, key: str = "student") -> dict[str, dict[str, str]]:
        return {row[key]: row for row in csv.DictReader(io.StringIO((self.folder / name).read_text()))}

    def column(self, name: str, title: str, key: str = "student") -> dict[str, str]:
        return {who: row[title] for who, row in self.table(name, key).items()}
