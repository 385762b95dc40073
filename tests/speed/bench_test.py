"""`bench` and `compare` with no GPU, and the limits on speed, registers and occupancy."""

import json
import re
import shutil
import unittest
from pathlib import Path

from support import CHECKOUT, LABS, NAIVE_TRANSPOSE, FolderTest, check, check_named, flat, reference_solution, warplab

SUBMISSIONS = Path(__file__).with_name("submissions")
WRONG = CHECKOUT / "solutions/transpose/attempts/mistake-float-tile.cu"


def bench(lab, file, *options):
    done = warplab("bench", lab, file, "--backend", "emulator", "--json", "-", *options)
    return done.returncode, json.loads(done.stdout)


class SpeedCheck(unittest.TestCase):
    def test_each_solution_has_full_marks_and_room_to_spare_on_speed(self):
        for lab in LABS:
            with self.subTest(lab):
                result = check(lab, reference_solution(lab))
                speed = result["checks"][-1]
                self.assertEqual((speed["id"], speed["status"]), ("speed", "pass"))
                self.assertEqual(result["score"], 100)
                asked = speed["limits"][0]["min"] / speed["limits"][0]["value"]
                # With partial credit, a near miss costs little.
                self.assertTrue(0.18 < asked < (0.9 if speed["limits"][0]["zero_at"] else 0.7), asked)
                self.assertTrue(result["bench"]["sampled"])

    def test_a_lab_that_names_a_card_for_speed_is_timed_on_that_one(self):
        result = check("tensor-matmul", reference_solution("tensor-matmul"), "--device", "rtx4090")
        self.assertEqual((result["device"], result["score"]), ("rtx4090", 100))
        self.assertIn("This lab's speed is always estimated for the h100.", result["notes"])

    def test_a_slow_step_is_judged_on_a_sample_as_no_point_is_at_stake(self):
        result = check("transpose", NAIVE_TRANSPOSE)
        self.assertEqual((result["score"], result["bench"]["sampled"]), (45, True))
        self.assertEqual(check_named(result, "speed")["diagnoses"][0]["pattern"], "stride")

    def test_a_file_that_times_itself_gets_a_bandwidth_that_a_card_could_have(self):
        result = check("offset-copy", SUBMISSIONS / "offset-copy/times-itself.cu")
        rates = [int(rate) for rate in re.findall(r"(\d+) GB/s", result["program_output"])]
        self.assertTrue(rates and all(1000 < rate < 3350 for rate in rates), rates)
        self.assertIn("estimates for the h100", " ".join(result["notes"]))
        self.assertRegex(check_named(result, "wide")["message"], r"^[\d,]+ \w+ requests, .*the limit is")


class Slow(unittest.TestCase):
    def test_each_submission_gets_its_verdict(self):
        for lab in sorted(SUBMISSIONS.iterdir()):
            with self.subTest(lab.name):
                done = warplab(
                    "lab", "verify", lab.name, *sorted(lab.glob("*.cu")), "--backend", "emulator", "--jobs", "1"
                )
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


class Commands(FolderTest):
    def test_bench_estimates_what_check_does(self):
        status, result = bench("transpose", NAIVE_TRANSPOSE)
        self.assertEqual((status, result["estimated"]), (0, True))
        self.assertEqual(result["share_of_copy"], check("transpose", NAIVE_TRANSPOSE)["bench"]["share_of_copy"])
        self.assertGreater(bench("transpose", NAIVE_TRANSPOSE, "--device", "t4")[1]["time_us"], 2 * result["time_us"])

    def test_a_card_of_ones_own_goes_by_its_name_in_words_and_by_its_file_in_json(self):
        text = re.sub(r"(?m)^name = .*", 'name = "Lab GPU"', (CHECKOUT / "cards/h100.toml").read_text())
        options = ["--backend", "emulator", "--device", self.save("mine.toml", text), "--json", "out.json"]
        program = self.save("program.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n")
        for command, words in (
            (["check", "transpose", NAIVE_TRANSPOSE], "modelling the Lab GPU (mine.toml)"),
            (["check", "transpose", self.save("empty.cu", "")], "modelling the card in mine.toml"),
            (["bench", "transpose", NAIVE_TRANSPOSE], "Lab GPU (mine.toml)"),
            (["profile", program], "modelling the Lab GPU (mine.toml)"),
        ):
            with self.subTest(command):
                done = warplab(*command, *options, cwd=self.folder)
                self.assertEqual(json.loads((self.folder / "out.json").read_text())["device"], "mine.toml")
                self.assertIn(words, flat(done.stdout))
                self.assertNotIn("the mine.toml", flat(done.stdout))

    def test_bench_times_nothing_that_is_wrong(self):
        for file in WRONG, SUBMISSIONS / "transpose/invalid-when-large.cu", self.save("broken.cu", "int x = ;"):
            status, result = bench("transpose", file)
            self.assertEqual((status, result["time_us"]), (1, None), file)
            self.assertTrue(result["failure"])

    def test_compare_keeps_the_order_given_and_explains(self):
        files = [NAIVE_TRANSPOSE, WRONG, reference_solution("transpose")]
        report, page = self.folder / "compared.json", self.folder / "compared.html"
        done = warplab("compare", "transpose", *files, "--json", report, "--html", page)
        self.assertEqual(done.returncode, 1, done.stderr)
        naive, wrong, tiled = json.loads(report.read_text())["files"]
        self.assertEqual([naive["file"], wrong["file"], tiled["file"]], [str(file) for file in files])
        self.assertEqual((wrong["time_us"], tiled["bound"]), (None, "dram"))
        self.assertGreater(naive["time_us"], 3 * tiled["time_us"])
        self.assertRegex(done.stdout, r"write sectors +67,108,864 +n/a +8,388,608")
        self.assertIn("as long as the fastest", page.read_text())

    def test_compare_needs_two_of_a_kind(self):
        for words in (
            ["transpose", NAIVE_TRANSPOSE],
            [NAIVE_TRANSPOSE, WRONG],
            ["a.json", NAIVE_TRANSPOSE],
            ["transpose", NAIVE_TRANSPOSE, "a.json"],
        ):
            done = warplab("compare", *words)
            self.assertEqual(done.returncode, 2)
            self.assertIn("two or more", done.stderr)


class Authors(FolderTest):
    LAB = "aos-to-soa"

    def check_with(self, limits):
        """The example lab, whose cases.cpp always makes its values, with one more check."""
        shutil.copytree(CHECKOUT / "examples/course", self.folder, dirs_exist_ok=True)
        manifest = self.folder / "labs" / self.LAB / "lab.toml"
        text = re.sub(r"(?m)^bench = .*", "bench = [1_048_576]", manifest.read_text())
        manifest.write_text(f'{text}\n[[check]]\nid = "more"\npoints = 5\nlimits = [{limits}]\n')
        return check(self.LAB, self.folder / "solutions" / self.LAB / f"{self.LAB}.cu", "--labs", str(self.folder))

    def test_registers_and_occupancy_are_limited_with_no_run_at_the_bench_size(self):
        result = self.check_with('{ counter = "registers", max = 4 }, { counter = "occupancy", min = 0.5 }')
        registers, occupancy = check_named(result, "more")["limits"]
        self.assertEqual((registers["value"], registers["met"]), (result["kernels"][0]["registers"], False))
        self.assertEqual((occupancy["value"], occupancy["met"]), (1, True))
        self.assertIsNone(result["bench"])

    def test_points_are_lost_only_once_every_block_has_run(self):
        self.assertTrue(self.check_with('{ counter = "speed", min = 0.1 }')["bench"]["sampled"])
        result = self.check_with('{ counter = "speed", min = 5 }')
        self.assertEqual((check_named(result, "more")["status"], result["bench"]["sampled"]), ("fail", False))


if __name__ == "__main__":
    unittest.main()
