"""The handouts' budgets and counts are the product's. Tables are found by their first column's heading."""

import functools
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

import support
import tomllib
from support import CHECKOUT, LABS, ORDER, check_named, reference_solution, warplab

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


def figures_of(counters, fill):
    """What belongs under each heading that names a count, such as "Load sectors" or "Warp instructions"."""
    counts = {name.removeprefix("global_").replace("_", " ").capitalize(): value for name, value in counters.items()}
    for unit in "requests", "sectors":
        counts[f"Write {unit}"] = counts[f"Store {unit}"] + counts[f"Atomic {unit}"]
    for unit in "requests", "wavefronts":
        counts[f"Shared {unit}"] = sum(counts[f"Shared {kind} {unit}"] for kind in ("load", "store", "atomic"))
    return {heading: f"{value:,}" for heading, value in counts.items()} | {"Fill": f"{fill or 0:.2f}"}


def bounds_in_words(limit):
    """What a handout must say of a limit. If it is set against an expression, the handout words that as it likes."""
    counter, per = limit["counter"].removeprefix("global_").replace("_", " "), limit.get("per", "")
    for bound in (f"{sign} {limit[key]:g}" for key, sign in (("min", "≥"), ("max", "≤")) if key in limit):
        if not per:
            yield f"{counter} {bound}"
        elif unit := re.fullmatch(r"ideal_[a-z]+_(sectors|lines)", per):
            yield f"{counter} {bound} {UNITS[unit[1]]}"
        else:
            yield bound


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

    def test_each_handout_has_its_labs_number_and_a_picture(self):
        for lab in LABS:
            self.assertRegex(handout(lab), rf"\A# Lab {ORDER[lab]}: ")
            self.assertIn("](figures/", handout(lab), lab)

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
                checks = tomllib.loads((CHECKOUT / "labs" / lab / "lab.toml").read_text())["check"]
                graded = {f"`{each['id']}`": each for each in checks if "points" in each}
                written = {row["Check"]: row for row in rows(lab, "Check")}
                self.assertEqual(list(written), list(graded))
                for name, each in graded.items():
                    self.assertEqual(written[name]["Points"], str(each["points"]), name)
                    bounds = [words for limit in each.get("limits", []) for words in bounds_in_words(limit)]
                    self.assertEqual(len(re.findall("[≤≥]", written[name]["Limits"])), len(bounds), name)
                    for words in bounds:
                        self.assertRegex(written[name]["Limits"], re.escape(words) + r"(?!\.?\d)")


class Tables(unittest.TestCase):
    def assert_row(self, row, figures):
        headings = row.keys() & figures.keys()
        self.assertTrue(headings, "no column is a count")
        self.assertEqual({h: row[h] for h in headings}, {h: figures[h] for h in headings})


class Puzzles(Tables):
    def test_counts(self):
        puzzles = list(CHECKOUT.glob("labs/*/puzzle.cu"))
        self.assertTrue(puzzles)
        for puzzle in puzzles:
            lab, result = puzzle.parent.name, profile(puzzle, "--metrics", "fill")
            self.assertEqual((result["exit_status"], result["hazards"]), (0, []), lab)
            self.assertTrue(rows(lab, "Launch"), lab)
            for row in rows(lab, "Launch"):
                with self.subTest(lab=lab, launch=row["Launch"]):
                    launch = result["launches"][int(row["Launch"]) - 1]
                    self.assert_row(row, figures_of(launch["counters"], launch["metrics"].get("fill")))

    def test_the_missing_flag_mends_the_transpose(self):
        (launch,) = profile(CHECKOUT / "labs/transpose/puzzle.cu", "-DTILED")["launches"]
        for side in "load", "store":
            counters = launch["counters"]
            self.assertEqual(counters[f"global_{side}_sectors"], 4 * counters[f"global_{side}_requests"])


class Steps(Tables):
    """To try one lab alone, name it in $LAB."""

    labs = [os.environ["LAB"]] if "LAB" in os.environ else LABS

    def test_the_size_of_the_job(self):
        for lab in self.labs:
            if re.search(r"\bS\s=\s\d", handout(lab)):
                stated = re.findall(r"S\s=\s([\d,]+)\sand\sL\s=\s([\d,]+\d)", handout(lab))
                job = check(lab, reference_solution(lab))["counted"][0]["job_load_bytes"]
                self.assertEqual(stated, [(f"{job // 32:,}", f"{job // 128:,}")], lab)

    def test_counts_and_scores(self):
        for lab in self.labs:
            files = [*sorted(CHECKOUT.glob(f"solutions/{lab}/attempts/step-*.cu")), reference_solution(lab)]
            self.assertEqual(len(rows(lab, "Step")), len(files), lab)
            for row, file in zip(rows(lab, "Step"), files):
                with self.subTest(lab=lab, step=row["Step"]):
                    result = check(lab, file)
                    case = next(case for case in result["counted"] if case["device"] == "h100")
                    self.assertEqual(row["Score"], str(result["score"]))
                    progress = {"Cases right": str(result["cases"]["right"])}
                    self.assert_row(row, figures_of(case["counters"], case["fill"]) | progress)
                    if not result["bench"]:
                        self.assertEqual((row["Score"], row["Estimated"]), ("0", ""))
                        continue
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

    def test_the_whole_program_prints_what_the_text_says(self):
        pieces = re.findall(r"```cpp\n((?:__global__|int main).*?)```", handout("primer"), re.S)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "twice.cu")
            file.write_text("#include <cstdio>\n" + "".join(pieces))
            done = warplab("profile", file, "--backend", "emulator")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn(f"It prints `{done.stdout.splitlines()[0]}`", handout("primer"))

    def test_metric_names_mean_the_same(self):
        table = [[name.strip("`") for name in row.values() if name] for row in rows("primer", "warplab")]
        self.assertTrue(table)
        asked = ",".join(dict.fromkeys(name for names in table for name in names))
        for launch in profile(self.PROGRAM, "--metrics", asked)["launches"]:
            for names in table:
                self.assertEqual({launch["metrics"][name] for name in names}, {launch["counters"][names[0]]}, names)


if __name__ == "__main__":
    unittest.main()
