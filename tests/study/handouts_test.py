"""The handouts' budgets and counts are the product's. Tables are found by their first column's heading."""

import functools
import json
import re
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

import support
from support import CHECKOUT, LABS, check_named, reference_solution, warplab

HANDOUTS = CHECKOUT / "handouts"
UNITS = {"sectors": "S", "lines": "L"}

check = functools.cache(support.check)


def profile(file, *words):
    done = warplab("profile", file, "--backend", "emulator", "--json", "-", *words)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def handout(name):
    return (HANDOUTS / f"{name}.md").read_text()


def rows(name, heading):
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", handout(name), re.M):
        header, _, *body = ([cell.strip() for cell in line[1:-1].split("|")] for line in table.splitlines())
        if header[0] == heading:
            found += [dict(zip(header, cells)) for cells in body]
    return found


def as_written(heading, counters, fill):
    """The figure that belongs under a column's heading."""
    if heading == "Fill":
        return f"{fill:.2f}"
    what, unit = heading.lower().split()
    parts = {
        "load": ["global_load"],
        "store": ["global_store"],
        "write": ["global_store", "global_atomic"],
        "shared": ["shared_load", "shared_store"],
    }
    return f"{sum(counters[f'{part}_{unit}'] for part in parts[what]):,}"


def limit_in_words(limit):
    counter = limit["counter"].removeprefix("global_").replace("_", " ")
    bound = f"≤ {limit['max']:g}" if limit["max"] is not None else f"≥ {limit['min']:g}"
    if not limit["per"]:
        return f"{counter} {bound}"
    unit = UNITS.get(limit["per"].split("_")[-1], "× " + limit["per"].replace("_", " "))
    return f"{counter} {bound} {unit}"


class Text(unittest.TestCase):
    def test_links_lead_somewhere_and_figures_are_used(self):
        linked = set()
        for page in HANDOUTS.glob("*.md"):
            for target in re.findall(r"\]\(([^)]+)\)", page.read_text()):
                self.assertTrue((HANDOUTS / target).is_file(), f"{page.name} links to {target}")
                linked.add(HANDOUTS / target)
        for figure in HANDOUTS.glob("figures/*"):
            self.assertIn(figure, linked)
            self.assertIsNotNone(ElementTree.parse(figure).find("{*}title"), figure)

    def test_every_question_has_an_answer(self):
        for lab in LABS:
            with self.subTest(lab):
                answers = (CHECKOUT / "solutions" / lab / "answers.md").read_text()
                questions = re.findall(r"^\d+\. ", handout(lab).split("## Questions")[1], re.M)
                self.assertTrue(questions)
                self.assertEqual(re.findall(r"^\d+\. ", answers, re.M), questions)
                for attempt in re.findall(r"`(attempts/[^`]+)`", answers):
                    self.assertTrue((CHECKOUT / "solutions" / lab / attempt).is_file(), attempt)

    def test_the_spare_stub_is_the_committed_one(self):
        for lab in LABS:
            # The file itself may hold a student's work by now.
            shown = subprocess.run(f"git show :labs/{lab}/{lab}.cu", shell=True, cwd=CHECKOUT, capture_output=True)
            if shown.returncode != 0:
                self.skipTest("not a git checkout")
            self.assertEqual((CHECKOUT / "labs" / lab / ".stub").read_bytes(), shown.stdout, lab)


class Budgets(unittest.TestCase):
    def test_points_and_limits(self):
        for lab in LABS:
            with self.subTest(lab):
                graded = [
                    (f"`{each['id']}`", str(each["max_points"]), {limit_in_words(limit) for limit in each["limits"]})
                    for each in check(lab, reference_solution(lab))["checks"]
                    if each["max_points"] or each["limits"]
                ]
                written = [
                    (row["Check"], row["Points"], set(filter(None, row["Limits"].split(", "))))
                    for row in rows(lab, "Check")
                ]
                self.assertEqual(written, graded)

    def test_the_size_of_the_job(self):
        for lab in LABS:
            with self.subTest(lab):
                case = check(lab, reference_solution(lab))["counted"][0]
                stated = re.search(r"S\s=\s([\d,]+)\sand\sL\s=\s([\d,]+\d)", handout(lab))
                sectors, lines = (int(figure.replace(",", "")) for figure in stated.groups())
                self.assertEqual((sectors, lines), (case["job_load_bytes"] // 32, case["job_load_bytes"] // 128))


class Tables(unittest.TestCase):
    def assert_row(self, row, counters, fill):
        headings = row.keys() - {"Launch", "Step", "What", "Score", "Speed", "Measured", "Estimated"}
        self.assertTrue(headings)
        self.assertEqual({h: row[h] for h in headings}, {h: as_written(h, counters, fill) for h in headings})


class Puzzles(Tables):
    def test_counts(self):
        for lab in LABS:
            result = profile(CHECKOUT / "labs" / lab / "puzzle.cu", "--metrics", "fill")
            self.assertEqual((result["exit_status"], result["hazards"]), (0, []), lab)
            self.assertTrue(rows(lab, "Launch"), lab)
            for row in rows(lab, "Launch"):
                with self.subTest(lab=lab, launch=row["Launch"]):
                    launch = result["launches"][int(row["Launch"]) - 1]
                    self.assert_row(row, launch["counters"], launch["metrics"].get("fill"))

    def test_the_missing_flag_mends_the_transpose(self):
        (launch,) = profile(CHECKOUT / "labs/transpose/puzzle.cu", "-DTILED")["launches"]
        for side in "load", "store":
            counters = launch["counters"]
            self.assertEqual(counters[f"global_{side}_sectors"], 4 * counters[f"global_{side}_requests"])


class Steps(Tables):
    def test_counts_and_scores(self):
        for lab in LABS:
            files = [*sorted(CHECKOUT.glob(f"solutions/{lab}/attempts/step-*.cu")), reference_solution(lab)]
            self.assertEqual(len(rows(lab, "Step")), len(files), lab)
            for row, file in zip(rows(lab, "Step"), files):
                with self.subTest(lab=lab, step=row["Step"]):
                    result = check(lab, file)
                    case = next(case for case in result["counted"] if case["device"] == "h100")
                    self.assertEqual(row["Score"], str(result["score"]))
                    self.assert_row(row, case["counters"], case["fill"])
                    written = float(row["Estimated"].removesuffix(" µs").replace(",", ""))
                    self.assertAlmostEqual(written / result["bench"]["time_us"], 1, delta=0.05)

    def test_warp_slots(self):
        result = check("fill-the-gpu", reference_solution("fill-the-gpu"))
        (limit,) = check_named(result, "few-atomics")["limits"]
        cards = {row["Card"].strip("`"): row for row in rows("fill-the-gpu", "Card")}
        self.assertCountEqual(cards, [case["device"] for case in result["counted"]])
        worst = result["counted"][limit["counted_case"]]["device"]
        self.assertEqual(cards[worst]["Warp slots"], f"{limit['base']:,.0f}")
        for row in cards.values():
            self.assertEqual(row["Warp slots"], f"{int(row['SMs']) * int(row['Warps an SM']):,}")


class Primer(unittest.TestCase):
    PROGRAM = Path(__file__).with_name("primer.cu")

    def test_access_patterns(self):
        table = rows("primer", "Lane i loads")
        loads = re.findall(r"^(?:GLOBAL|SHARED)\(\w+, (.*)\)$", self.PROGRAM.read_text(), re.M)
        self.assertEqual([row["Lane i loads"].strip("`") for row in table], loads)
        for row, launch in zip(table, profile(self.PROGRAM)["launches"], strict=True):
            counters = launch["counters"]
            if "Wavefronts" in row:
                self.assertEqual(int(row["Wavefronts"]), counters["shared_load_wavefronts"], row)
                continue
            sectors = counters["global_load_sectors"]
            used = f"{100 * counters['global_load_bytes'] / (32 * sectors):g}%"
            written = int(row["Sectors"]), int(row["Lines"]), row["Bytes used"]
            self.assertEqual(written, (sectors, counters["global_load_lines"], used), row)

    def test_metric_names_mean_the_same(self):
        table = [[name.strip("`") for name in row.values() if name] for row in rows("primer", "warplab")]
        self.assertTrue(table)
        asked = ",".join(dict.fromkeys(name for names in table for name in names))
        for launch in profile(self.PROGRAM, "--metrics", asked)["launches"]:
            for names in table:
                self.assertEqual({launch["metrics"][name] for name in names}, {launch["counters"][names[0]]}, names)


if __name__ == "__main__":
    unittest.main()
