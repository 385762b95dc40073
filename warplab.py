"""warplab in a notebook. `%load_ext warplab` gives `%%check LAB`, `%%profile` and `%warplab`: see docs/notebooks.md."""

from __future__ import annotations

import html
import importlib.metadata
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# The first line of a saved cell. It takes the place of the `%%` line, so that a report's line numbers are the cell's.
MARK = "// Saved from a notebook cell, and replaced each time that the cell runs."

# The page has a frame to itself, which keeps its styles from the notebook and the notebook from its script. It says
# how tall it is.
FRAME = """<iframe class="warplab-report" title="warplab's report" sandbox="allow-scripts" srcdoc="{page}"
  style="width: 100%; height: 40rem; border: 0"></iframe>
<script>
window.warplabFrames ??= addEventListener('message', event => {{
  for (const frame of document.querySelectorAll('iframe.warplab-report')) {{
    if (frame.contentWindow === event.source) frame.style.height = `${{Number(event.data.warplabHeight)}}px`;
  }}
}}) ?? true;
</script>"""

# A kernel asks programs for colour.
COLOUR = re.compile(r"\x1b\[[\d;]*m")


class CellError(Exception):
    """The cell cannot be run. IPython shows the message without a traceback."""

    def _render_traceback_(self) -> list[str]:
        return [f"warplab: {self}"]


@dataclass
class Report:
    """A cell's result: the page, and text for a notebook that shows no HTML."""

    page: str
    text: str

    def _repr_mimebundle_(self, **unused: object) -> dict[str, str]:
        text = with_magics(self.text)
        _, found, advice = COLOUR.sub("", text).rpartition("\nNext ")
        below = f"<pre>Next {html.escape(advice)}</pre>" if found else ""
        page = re.sub(r'(<code class="command">)\S*warplab(?= )', r"\1%warplab", self.page)
        return {"text/html": FRAME.format(page=html.escape(page)) + below, "text/plain": text}


def with_magics(text: str) -> str:
    """The commands that warplab suggests, as a cell would have them."""
    return re.sub(
        rf"(?m)^((?:{COLOUR.pattern})*(?:Next|Then|Hint|) +(?:{COLOUR.pattern})*)\S*warplab(?= )", r"\1%warplab", text
    )


def program() -> Path:
    """The warplab that this file came with. A kernel's PATH often lacks the kernel's own environment."""
    in_checkout = Path(__file__).resolve().with_suffix("")
    if in_checkout.is_file():
        return in_checkout
    for wheel in importlib.metadata.distributions(name="warplab"):
        for file in wheel.files or []:
            if file.parts[-2:] == ("bin", "warplab"):
                return Path(str(file.locate())).resolve()
    if on_path := shutil.which("warplab"):
        return Path(on_path)
    raise CellError("cannot find the program. Install warplab's wheel in this kernel, or put `warplab` on its PATH.")


def words_of(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError as error:
        raise CellError(f"cannot read the line `{line}`: {error}.") from None


def run(arguments: list[str], keep_output: bool = False) -> tuple[int, str]:
    """Runs warplab, showing what it prints as it comes. Returns its status, and its standard output if that is kept."""
    with tempfile.TemporaryFile() as kept:
        with subprocess.Popen(
            [program(), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=kept if keep_output else subprocess.PIPE,
            stderr=subprocess.PIPE if keep_output else subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                for line in process.stdout or process.stderr or []:
                    sys.stdout.write(with_magics(line))
            except KeyboardInterrupt:
                process.kill()
                raise
        kept.seek(0)
        return process.returncode, kept.read().decode(errors="replace")


def save(cell: str, file: Path) -> None:
    if file.exists() and not file.read_bytes().startswith(MARK.encode()):
        raise CellError(f"the cell would be saved as {file}, but that is a file of your own. Rename it.")
    try:
        file.write_text(f"{MARK}\n{cell}", encoding="utf-8")
    except OSError as error:
        raise CellError(f"cannot save the cell as {file}: {error.strerror}.") from None


def report_on(command: list[str], options: list[str], keep_output: bool) -> tuple[int, Report | None]:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        if "--html" in options[:-1]:
            page = Path(options[options.index("--html") + 1])
        status, text = run([*command, "--html", str(page), *options], keep_output)
        # A page of the user's naming may be left from an earlier run.
        if not page.is_file() or (status == 2 and page.parent != Path(folder)):
            sys.stdout.write(text)
            return status, None
        return status, Report(page.read_text(encoding="utf-8"), text or "warplab's report is a web page.")


def check(line: str, cell: str) -> Report | None:
    """%%check LAB [OPTION...]

    Grades the cell as `warplab check` grades a file, and shows the report below it.
    """
    words = words_of(line)
    if not words or words[0].startswith("-"):
        raise CellError("name the lab first, as in `%%check transpose`. `%warplab list` shows the labs.")
    name = Path(words[0]).name
    # In the lab's own folder it counts towards the best score.
    folder = Path("labs", name) if Path("labs", name).is_dir() else Path()
    file = folder / f"{name}.cell.cu"
    save(cell, file)
    status, report = report_on(["check", words[0], str(file)], words[1:], keep_output=True)
    if status not in (0, 1):
        raise CellError("there is no grade.")
    return report


def profile(line: str, cell: str) -> Report | None:
    """%%profile [OPTION...] [-- ARGUMENT...]

    Runs the cell, a whole CUDA program, as `warplab profile` does, and shows the report below what it prints.
    """
    options = words_of(line)
    file = Path("profile.cell.cu")
    save(cell, file)
    status, report = report_on(["profile", str(file), "--quiet"], options, keep_output=False)
    if status == 2 and not report:
        raise CellError("there is no profile.")
    return report


def warplab(line: str) -> None:
    """%warplab COMMAND...

    Runs any other command, such as `%warplab hint transpose`.
    """
    run(words_of(line))


def load_ipython_extension(shell: Any) -> None:
    magics: list[tuple[Callable[..., object], str]] = [(check, "cell"), (profile, "cell"), (warplab, "line")]
    for function, kind in magics:
        shell.register_magic_function(function, kind)
