"""The page's table of a student's attempts, and the file that they are kept in."""

import html
import json
import re
import unittest

from support import CHECKOUT, NAIVE_TRANSPOSE, FolderTest, flat, reference_solution, warplab

NAIVE = NAIVE_TRANSPOSE.read_text()
RIGHT = reference_solution("transpose").read_text()


def text_of(markup):
    return flat(html.unescape(re.sub("<[^>]*>", " ", markup)))


class Attempts(FolderTest):
    def setUp(self):
        super().setUp()
        self.history = self.folder / ".warplab/progress/transpose.attempts.json"

    def check(self, source, *options, lab="transpose"):
        """Returns the section's text, and sets `self.rows`."""
        file = self.save("labs/transpose/transpose.cu", source)
        options = ("--backend", "emulator", "--no-machine-code", "--html", "-", *options)
        done = warplab("check", lab, file, *options, cwd=self.folder)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        section = done.stdout.partition('<h2 id="attempts">')[2].split("<h2")[0].split("<details")[0]
        rows = re.findall("<tr.*?</tr>", section, re.DOTALL)
        self.rows = [[text_of(cell) for cell in re.findall("<t[hd][ >].*?</t[hd]>", row, re.DOTALL)] for row in rows]
        return text_of(section)

    def stored(self):
        return [(each["number"], each["score"]) for each in json.loads(self.history.read_text())["attempts"]]

    def test_each_is_compared_with_those_before(self):
        self.assertEqual(self.check(NAIVE), "")
        self.assertIn("45 points fewer than attempt 1. Now failing: build. Your best is 45 points", self.check("?"))
        self.assertIn("100 points more than attempt 2. Now passing: build. It is your best", self.check(RIGHT))
        heads, now, change, broken, naive = self.rows
        writes = heads.index("global write sectors")
        self.assertEqual([row[writes] for row in (now, broken, naive)], ["196,608", "–", "1,572,864"])
        self.assertEqual((change[0], change[writes - 2]), ("change since attempt 1", "▼ 88%"))
        self.assertNotIn("global load sectors", heads, "it never changed")
        self.assertEqual((heads[-1], now[-1][0], naive[-1][0]), ("estimated time", "≈", "≈"))

        self.check(RIGHT, "--device", "a100")
        self.assertEqual(self.stored(), [(1, 45), (2, 0), (3, 100)])
        self.assertEqual(set(self.rows[-1][3:]), {"–"}, "another card's figures are not compared")

        self.assertEqual(self.check(RIGHT, lab=str(CHECKOUT / "labs/transpose")), "", "graded for somebody else")

    def test_the_best_outlasts_the_others(self):
        self.check("?")
        (attempt,) = json.loads(self.history.read_text())["attempts"]
        many = [{**attempt, "number": n, "source_hash": str(n), "score": 70 if n == 1 else 0} for n in range(1, 31)]
        self.history.write_text(json.dumps({"format": 1, "attempts": many}))
        self.assertIn("Your best is 70 points, in attempt 1.", self.check("?"))
        self.assertEqual([number for number, _ in self.stored()], [1, *range(3, 32)])
        self.assertEqual([int(row[0].split()[0]) for row in self.rows[1:]], [*range(31, 21, -1), 1])

    def test_progress_from_before_there_were_attempts_is_kept(self):
        old = json.loads((CHECKOUT / "tests/release1/stored/progress.json").read_text())
        progress = self.save(".warplab/progress/transpose.json", json.dumps(old))
        self.check("?")
        new = json.loads(progress.read_text())
        self.assertEqual([new[key] for key in ("format", "best", "hints_shown")], [1, old["best"], old["hints_shown"]])
        self.assertEqual(self.stored(), [(1, 0)])

    def test_a_damaged_file_is_set_aside_and_a_later_one_left_alone(self):
        self.save(".warplab/progress/transpose.attempts.json", '{"format": 1, "attem')
        self.check("?")
        self.assertEqual(self.history.with_suffix(".json.damaged").read_text(), '{"format": 1, "attem')
        self.assertEqual(self.stored(), [(1, 0)])
        self.history.write_text('{"format": 2}')
        self.assertEqual(self.check("??"), "")
        self.assertEqual(self.history.read_text(), '{"format": 2}')


if __name__ == "__main__":
    unittest.main()
