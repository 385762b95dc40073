"""What `profile` says of time: estimates, the findings that come of them, and the metrics that are made of them."""

import csv
import functools
import io
import json
import re
import unittest
from pathlib import Path

from support import FolderTest, flat, warplab

PROGRAM = Path(__file__).with_name("findings.cu")


@functools.cache
def run(*options):
    done = warplab("profile", PROGRAM, "--backend", "emulator", "--json", "-", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), flat(done.stderr)


def named(entries, key, name):
    return [each for each in entries if each[key].split("(")[0] == name]


def kernel(name, *options):
    (only,) = named(run(*options)[0]["kernels"], "name", name)
    return only


def patterns(name, *options):
    return [found["pattern"] for found in kernel(name, *options)["diagnoses"]]


class Findings(unittest.TestCase):
    def assert_told_apart(self, pattern, faulty, sound, *options):
        self.assertIn(pattern, patterns(faulty, *options))
        self.assertEqual(patterns(sound, *options), [])
        slow, fast = (kernel(name, *options)["estimate"]["time_us"] for name in (faulty, sound))
        self.assertGreater(slow, 1.2 * fast)

    def test_a_condition_that_idles_most_lanes_is_divergence(self):
        self.assert_told_apart("divergence", "sum_modulo", "sum_sequential")

    def test_so_is_a_branch_that_lanes_take_differently(self):
        self.assert_told_apart("divergence", "branches<true>", "branches<false>")

    def test_an_array_in_local_memory_loses_to_one_in_registers(self):
        self.assert_told_apart("spills", "accumulate<false>", "accumulate<true>")
        self.assertGreater(sum(line["local_store_sectors"] for line in kernel("accumulate<false>")["instructions"]), 0)

    def test_the_arguments_of_printf_are_no_spill(self):
        self.assertGreater(sum(line["local_store_sectors"] for line in kernel("greet")["instructions"]), 0)
        self.assertEqual(patterns("greet"), [])

    def test_doubles_are_an_accident_only_in_a_kernel_that_takes_none(self):
        self.assert_told_apart("doubles", "exp_double", "exp_float", "--device", "rtx4090")
        self.assertEqual(kernel("exp_double", "--device", "rtx4090")["estimate"]["bound"], "fp64")
        self.assertNotIn("doubles", patterns("exp_meant"))
        self.assertGreater(sum(line["fp64_flops"] for line in kernel("sum_meant")["instructions"]), 0)
        self.assertNotIn("doubles", patterns("sum_meant"))

    def test_four_blocks_are_too_few_once_they_take_long(self):
        (found,) = kernel("chain")["diagnoses"]
        self.assertEqual(found["pattern"], "too-few-blocks")
        self.assertIn("That is launch 11.", found["message"])

    def test_the_dearest_comes_first(self):
        self.assertEqual(patterns("two_faults")[0], "stride")
        self.assertEqual(patterns("two_faults")[-1], "misaligned")

    def test_launches_that_differ_only_in_instructions_are_not_folded(self):
        short, long = named(run()[0]["launches"], "kernel", "chain")
        self.assertGreater(long["thread_instructions"], 20000 * 1024)
        self.assertLess(short["thread_instructions"], 100 * 1024)

    def test_one_load_of_two_buffers_reads_neither_again(self):
        for name in "pick<false>", "pick<true>":
            self.assertNotIn("read-again", patterns(name))


class Estimates(FolderTest):
    def test_events_give_the_estimate_and_the_report_says_so(self):
        result, text = run()
        printed = float(re.search(r"copy took ([\d.]+) us", text).group(1))
        self.assertAlmostEqual(printed, result["launches"][-1]["estimate"]["time_us"], places=2)
        self.assertIn("are warplab's estimates for the h100", text)

    def test_events_time_a_launch_that_is_not_reported(self):
        printed = [re.search(r"copy took \S+", run(*more)[1]).group() for more in ((), ("--launch-count", "1"))]
        self.assertEqual(printed[0], printed[1])

    def test_other_tools_names_are_taken_and_marked(self):
        estimates = ["gpu__time_duration.sum", "dram_read_throughput", "l2_read_sectors"]
        result, text = run("--kernel", "copy", "--metrics", ",".join(["inst_executed", *estimates]))
        (launch,) = result["launches"]
        self.assertEqual(launch["estimated_metrics"], estimates)
        self.assertAlmostEqual(launch["metrics"][estimates[0]], 1000 * launch["estimate"]["time_us"], delta=1)
        self.assertAlmostEqual(
            launch["metrics"][estimates[1]] * launch["estimate"]["time_us"] / 1e6 / 2**24, 1, places=1
        )
        self.assertRegex(text, r"inst_executed [\d,]+ gpu__time_duration.sum [\d,]+ \(estimate\)")

    def test_the_table_and_the_page_have_them_too(self):
        page = self.folder / "page.html"
        done = warplab(
            "profile", PROGRAM, "--device", "h100", "--launch-count", "1", "--stop", "--csv", "-", "--html", page
        )
        (row,) = csv.DictReader(io.StringIO(done.stdout))
        self.assertEqual(float(row["estimated_time_us"]), run()[0]["launches"][0]["estimate"]["time_us"])
        self.assertRegex(page.read_text(), r"The roofline, by estimate.* 1: sum_modulo does [\d.]+ flops a byte")


class SavedProfiles(FolderTest):
    def saved(self, name):
        result = run()[0]
        alone = {"launches": named(result["launches"], "kernel", name), "kernels": [kernel(name)]}
        return self.save(f"{name}.json", json.dumps(result | alone))

    def test_are_compared_on_what_bounds_the_slower(self):
        files = [self.saved("accumulate<false>"), self.saved("accumulate<true>")]
        slow, fast = json.loads(warplab("compare", *files, "--json", "-").stdout)["files"]
        self.assertEqual([slow["file"], fast["file"]], [str(file) for file in files])
        self.assertEqual(slow["time_us"], kernel("accumulate<false>")["estimate"]["time_us"])
        self.assertIn("local sectors", slow["explanation"])

    def test_one_from_release_1_has_counts_and_no_time(self):
        old = Path(__file__).parents[1] / "release1/stored/profile.json"
        done = warplab("compare", old, self.saved("copy"), "--json", "-")
        self.assertEqual(done.returncode, 0, done.stderr)
        first = json.loads(done.stdout)["files"][0]
        self.assertIsNone(first["time_us"])
        self.assertGreater(first["counters"]["global_load_sectors"], 0)
        self.assertNotIn("warp_instructions", first["counters"])

    def test_anything_else_is_refused_by_name(self):
        good = self.saved("copy")
        for content, words in (
            ("{", "is not JSON"),
            ("[1]", "not a saved profile"),
            ('{"format": 2}', "later warplab"),
        ):
            done = warplab("compare", good, self.save("bad.json", content))
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, f"bad.json .*{words}")
        self.assertIn("would overwrite", warplab("compare", good, good, "--json", good).stderr)


if __name__ == "__main__":
    unittest.main()
