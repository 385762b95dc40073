"""`%load_ext warplab`, in a real Jupyter kernel."""

import html
import importlib.util
import json
import os
import re
import shutil
import sys
import unittest
from pathlib import Path

from support import CHECKOUT, NAIVE_TRANSPOSE, TEST_TOOLS, WARPLAB, FolderTest, reference_solution
from support.browser import CHROMIUM, Browser

NAIVE = NAIVE_TRANSPOSE.read_text()
ECHO = """#include <cstdio>
__global__ void fill(int* out) { out[threadIdx.x * STEP] = 1; }  // </iframe>"><script>document.title = 'ran'</script>
int main(int, char** words) {
  int* out;
  cudaMalloc(&out, 32 * STEP * sizeof(int));
  fill<<<1, 32>>>(out);
  printf("given %s, é\\n", words[1]);
  return 2;
}
"""


def printed(cell):
    return "".join(output["text"] for output in cell.outputs if output.output_type == "stream")


def error_of(cell):
    return "\n".join(line for output in cell.outputs if output.output_type == "error" for line in output.traceback)


def shown(cell, kind="text/html"):
    (result,) = (output for output in cell.outputs if output.output_type == "execute_result")
    return result.data[kind]


def page_of(cell):
    return html.unescape(re.search(r'srcdoc="([^"]*)"', shown(cell))[1])


class Notebook(FolderTest):
    def run_cells(self, *sources):
        """With the extension beside its program, as in a checkout."""
        import nbclient
        import nbformat
        from traitlets.config import Config

        home = self.folder / "checkout"
        home.mkdir()
        shutil.copy(CHECKOUT / "warplab.py", home)
        (home / "warplab").symlink_to(WARPLAB)
        start = f"import sys\nsys.path.insert(0, {str(home)!r})\n%load_ext warplab"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in (start, *sources)])
        os.environ.update(IPYTHONDIR=str(self.folder / "ipython"), JUPYTER_DATA_DIR=str(self.folder / "jupyter"))
        where = {"metadata": {"path": self.folder}}
        sockets = Config({"KernelManager": {"transport": "ipc", "ip": str(self.folder / "kernel")}})
        nbclient.NotebookClient(notebook, allow_errors=True, resources=where, config=sockets).execute()
        self.assertEqual(notebook.cells[0].outputs, [])
        return notebook.cells[1:]

    def test_a_student_checks_asks_and_mends(self):
        mended = reference_solution("transpose").read_text()
        _, naive, hint, right = self.run_cells(
            "%warplab init .",
            f"%%check transpose --backend emulator\n{NAIVE}",
            "%warplab hint transpose",
            f"%%check transpose --backend emulator\n{mended}",
        )
        store = next(number for number, line in enumerate(NAIVE.splitlines(), 2) if "out[" in line)
        self.assertIn(f">transpose.cell.cu:{store}</a>", page_of(naive))
        self.assertIn('<figure class="sectors">', page_of(naive))
        self.assertIn("45/100", shown(naive, "text/plain"))
        self.assertRegex(shown(naive), r"<pre>Next +%warplab hint transpose")
        self.assertRegex(printed(hint), "transpose.cell.cu fails .*coalesced-stores")
        self.assertIn("55 points more than attempt 1", page_of(right))
        self.assertEqual(json.loads((self.folder / ".warplab/progress/transpose.json").read_text())["best"], 100)
        stub = (CHECKOUT / "labs/transpose/.stub").read_text()
        self.assertEqual((self.folder / "labs/transpose/transpose.cu").read_text(), stub)

    def test_one_case_shows_its_values_and_the_command_that_explains_them(self):
        source = (CHECKOUT / "tests/study/stuck/one-weight-short.cu").read_text()
        command = "%warplab debug stencil-halos stencil-halos.cell.cu --case 2"
        case, traced = self.run_cells(f"%%check stencil-halos --case 2 --backend emulator\n{source}", command)
        self.assertEqual(page_of(case).count('<td class="number bad">'), 2)
        self.assertIn(f'<code class="command">{command}</code>', page_of(case))
        self.assertRegex(shown(case), f"<pre>Next +{command}")
        self.assertIn("%warplab check stencil-halos", printed(traced))

    def test_a_labs_images_are_shown(self):
        course = CHECKOUT / "examples/course"
        source = (course / "solutions/blur/attempts/mistake-wraps-around.cu").read_text()
        (cell,) = self.run_cells(f"%%check '{course}/labs/blur' --backend emulator\n{source}")
        self.assertIn("data:image/png;base64,", page_of(cell))

    def test_mistakes_get_a_sentence_and_cost_no_file(self):
        own = self.save("offset-copy.cell.cu", "my evening")
        no_lab, misspelt, quote, taken, broken = self.run_cells(
            "%%check\nint x;",
            "%%check trnaspose\nint x;",
            "%%check 'transpose\nint x;",
            "%%check offset-copy\nint x;",
            "%%profile\nint main() { return missing; }",
        )
        self.assertRegex(error_of(no_lab), "^warplab: name the lab first")
        self.assertIn("Did you mean 'transpose'?", printed(misspelt))
        self.assertEqual(error_of(misspelt), "warplab: there is no grade.")
        self.assertRegex(error_of(quote), "^warplab: cannot read the line")
        self.assertIn("a file of your own", error_of(taken))
        self.assertEqual(own.read_text(), "my evening")
        self.assertIn('profile.cell.cu(2): error: identifier "missing"', printed(broken))
        self.assertEqual(error_of(broken), "warplab: there is no profile.")

    def test_a_profile_follows_what_the_program_prints_in_a_frame_that_fits(self):
        (cell,) = self.run_cells(f"%%profile -DSTEP=8 --backend emulator -- 'two words'\n{ECHO}")
        self.assertIn("given two words, é", printed(cell))
        self.assertIn("32 sectors in 8 lines", page_of(cell))
        if not CHROMIUM:
            self.skipTest("Chromium is not installed, so the frame was not drawn")
        browser = Browser()
        self.addCleanup(browser.close)
        browser.open(self.save("output.html", f"<!DOCTYPE html><meta charset=utf-8><title>kept</title>{shown(cell)}"))
        browser.wait_until("document.querySelector('iframe').style.height.endsWith('px')")
        self.assertGreater(browser.evaluate("document.querySelector('iframe').offsetHeight"), 800)
        self.assertEqual(browser.evaluate("[document.title, document.body.children.length]"), ["kept", 2])
        if folder := os.environ.get("SCREENSHOTS"):
            browser.screenshot(Path(folder, "notebook.png"))

    def test_the_colab_notebook_runs(self):
        cells = json.loads((CHECKOUT / "packaging/colab.ipynb").read_text())["cells"]
        first, *others = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        done = self.run_cells(first.partition("%load_ext warplab\n")[2], *others)
        self.assertEqual([error_of(cell) for cell in done], [""] * len(done))
        _, handout, check, hint, profile = done
        self.assertIn("<h1", shown(handout))
        self.assertIn("0/100", page_of(check))
        self.assertIn("Hint 1/", printed(hint))
        self.assertIn("Stride", page_of(profile))


if __name__ == "__main__":
    if not all(importlib.util.find_spec(name) for name in ("nbclient", "ipykernel")):
        python = TEST_TOOLS / "bin/python"
        if python.exists() and Path(sys.prefix) != TEST_TOOLS:
            os.execv(python, [python, *sys.argv])
        print("Skipped: Jupyter is not installed. `scripts/setup --ci` installs it.")
        sys.exit(77)
    unittest.main()
