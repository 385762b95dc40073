"""Each file in mistakes/LAB has one mistake or hazard, or only looks as if it had, and states its own verdict."""

import unittest
from pathlib import Path

from support import check, check_named, warplab

MISTAKES = Path(__file__).parent / "mistakes"


def line_of(file: Path, code: str) -> int:
    (number,) = (n for n, line in enumerate(file.read_text().splitlines(), 1) if code in line)
    return number


class Mistakes(unittest.TestCase):
    def test_each_gets_its_verdict(self) -> None:
        for lab in sorted(MISTAKES.iterdir()):
            with self.subTest(lab.name):
                files = sorted(lab.glob("*.cu"))
                self.assertTrue(files)
                done = warplab("lab", "verify", lab.name, *files, "--backend", "emulator", "--jobs", "1")
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_a_bad_access_has_its_line_thread_buffer_and_offset(self) -> None:
        file = MISTAKES / "write-through/one-byte-past-the-end.cu"
        result = check("write-through", file)
        (hazard,) = result["hazards"]
        self.assertEqual((hazard["buffer"], hazard["offset"], hazard["thread"]), ("records", 128, [0, 0, 0]))
        self.assertEqual(check_named(result, "memory-safe")["line"], line_of(file, "128 * count"))
        self.assertEqual(check_named(result, "correct")["status"], "pass")

    def test_a_race_is_one_finding_with_both_lines(self) -> None:
        file = MISTAKES / "transpose/tile-reused-without-barrier.cu"
        (race,) = check("transpose", file)["hazards"]
        self.assertEqual(
            {race["line"], race["other"]["line"]}, {line_of(file, "tile[y][x] ="), line_of(file, "= tile[x][y]")}
        )


if __name__ == "__main__":
    unittest.main()
