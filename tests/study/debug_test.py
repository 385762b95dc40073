"""`debug` follows an element back by every way that a value can take, and explains races and memory errors."""

import json
import unittest

from support import CHECKOUT, FolderTest, check, check_named, line_of, warplab

LAB = CHECKOUT / "tests/study/ways/labs/ways"
WAYS = LAB / "ways.cu"


def line(mark):
    return line_of(WAYS, f"// at:{mark}")


def debug(way, *options):
    done = warplab("debug", LAB, WAYS, "--case", f"{way},64", "--json", "-", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def traced(way, element):
    return debug(way, "--element", element)["element"]


def elements(uses):
    return [use["elements"] for use in uses]


def said(notes):
    return " ".join(note["message"] for note in notes)


class Ways(unittest.TestCase):
    def test_a_tile_has_its_own_indices_and_writer(self):
        element = traced(1, "out[10]")
        self.assertEqual((element["writer"], element["line"]), ("thread 10 of block 0", line("drain")))
        root, tile, scale = element["links"]
        self.assertEqual(root["formula"], "3*tile[2][1] - scale[1]")
        self.assertEqual(
            [tile[key] for key in ("formula", "origin", "line")], ["in[17]", "by thread 17 of block 0", line("fill")]
        )
        self.assertEqual((scale["value"], scale["origin"]), ("5", "by a cudaMemcpy"))
        self.assertEqual(int(element["actual"]), 3 * int(tile["value"]) - 5)

    def test_a_shared_element_can_be_asked_for(self):
        self.assertEqual(elements(traced(1, "tile[2][1]")["inputs"]), ["in[17]"])

    def test_shuffles(self):
        element = traced(2, "out[37]")
        self.assertEqual(
            (elements(element["inputs"]), elements(element["route"])), (["in[37] to in[40]"], ["shuffles"])
        )

    def test_local_memory_and_a_call_carry_only_the_value_that_was_chosen(self):
        element = traced(3, "out[21]")
        self.assertEqual((elements(element["inputs"]), elements(element["route"])), (["in[5]"], ["local memory"]))

    def test_atomics(self):
        element = traced(4, "out[1]")
        self.assertEqual((element["writes"], elements(element["inputs"])), (16, ["in[1], in[5], … in[61]"]))
        self.assertEqual(element["links"][1]["origin"], "by a cudaMemset")

    def test_an_asynchronous_copy_is_charged_to_the_line_that_started_it(self):
        _, stage = traced(5, "out[7]")["links"]
        self.assertEqual([stage[key] for key in ("element", "formula", "line")], ["stage[72]", "in[10]", line("async")])

    def test_scratch_and_an_earlier_launch(self):
        element = traced(6, "out[3]")
        self.assertEqual(elements(element["inputs"]), ["in[60]"])
        self.assertEqual(element["links"][1]["origin"], "by thread 3 of block 0 in `reverse` (launch 1)")
        self.assertEqual(elements(traced(6, "halfway[0]")["inputs"]), ["in[63]"])

    def test_an_index_is_told_from_a_value(self):
        element = traced(7, "out[9]")
        self.assertEqual(elements(element["inputs"]), [f"in[{element['expected']}]"])
        self.assertEqual(elements(element["indexed_by"]), ["in[9]"])

    def test_an_instruction_with_no_rule_uses_all_its_lanes(self):
        self.assertEqual(elements(traced(8, "out[40]")["inputs"]), ["in[32] to in[63]"])

    def test_a_vector_is_followed_part_by_part(self):
        self.assertEqual(elements(traced(15, "out[5]")["inputs"]), ["in[6]"])

    def test_an_input_that_counts_twice(self):
        self.assertIn("up to 2 times: in[4].", said(traced(17, "out[3]")["suspicions"]))

    def test_padding_is_counted_and_a_run_of_max_is_one_call(self):
        total, kept = traced(21, "out[0]")["links"][:2]
        self.assertEqual(total["formula"], "row[40] + (63 terms of zero padding)")
        self.assertEqual((kept["element"], kept["formula"]), ("row[40]", "in[0]"))
        self.assertCountEqual(
            traced(21, "out[1]")["links"][0]["formula"][4:-1].split(", "), ["0", "in[0]", "in[1]", "in[2]"]
        )

    def test_a_store_says_what_chose_its_place(self):
        self.assertEqual(traced(24, "out[0]")["links"][1]["element"], "index from in[3]")


class Faults(unittest.TestCase):
    def test_a_thread_that_was_turned_away(self):
        element = debug(9)["element"]
        self.assertEqual((element["place"], element["writes"], element["writer"]), ("out[63]", 0, None))
        self.assertRegex(
            said(element["writers"]),
            rf"^Nobody .* Thread 63 of block 0 .* line {line('copy')}, where it found 63 >= 63",
        )

    def test_a_thread_that_was_never_launched(self):
        self.assertIn("thread 32 of the grid, but `copy` has only 32", said(debug(10)["element"]["writers"]))

    def test_several_writers(self):
        found = debug(11)
        self.assertRegex(
            said(found["element"]["writers"]),
            "2 times, by 2 threads. First thread 0 of block 0 .* Last thread 0 of block 1",
        )
        self.assertIn("no barrier reaches across blocks", said(found["hazards"][0]["notes"]))

    def test_a_missing_barrier_is_placed_by_the_order_of_the_code(self):
        for way, advice in [
            (13, f"missing after line {line('put')} and before line {line('get')}"),
            (12, f"missing after line {line('use')} and before the loop comes round to line {line('refill')}"),
        ]:
            with self.subTest(way):
                self.assertIn(advice, said(debug(way)["hazards"][0]["notes"]))

    def test_an_overrun_shows_the_test_that_let_it_through(self):
        hazard = debug(14)["hazards"][0]
        self.assertIn("Thread 64 of block 0 reads `src[64]`, past the end", hazard["message"])
        self.assertIn(f"On line {line('guard')} it found 64 <= 64.", said(hazard["notes"]))

    def test_scratch_that_nothing_wrote(self):
        self.assertIn("used in[0], which nothing had written", said(debug(16)["element"]["suspicions"]))

    def test_a_copy_that_nobody_waits_for_or_that_is_too_short(self):
        self.assertIn(f"Line {line('unawaited')} starts an asynchronous copy", said(debug(22)["element"]["suspicions"]))
        self.assertIn("stopped after 2 of the 512 bytes of from", said(debug(23)["element"]["suspicions"]))

    def test_a_gap_is_laid_to_the_launch_that_left_it(self):
        notes = debug(25)["element"]["suspicions"]
        self.assertIn("`fill_by_x` (launch 1) wrote other elements", said(notes))
        self.assertNotIn("Give it a value", said(notes))
        self.assertEqual(notes[-1]["line"], line("swapped"))

    def test_a_helpers_caller_and_a_refused_launch_have_their_lines(self):
        self.assertIn(line("helper"), [note["line"] for note in debug(26)["hazards"][0]["notes"]])
        self.assertEqual(debug(27)["failure"][0]["line"], line("empty"))
        self.assertEqual(check_named(check(str(LAB), WAYS, "--case", "27,64"), "correct")["line"], line("empty"))

    def test_a_fault_that_needs_another_order_or_an_earlier_call(self):
        for way, cause in [(18, "reverse order"), (19, "kept from one call to the next")]:
            with self.subTest(way):
                found = debug(way)
                self.assertTrue(found["element"]["wrong"])
                self.assertIn(cause, " ".join(found["notes"]))


class Usage(FolderTest):
    def test_bad_options_exit_2_and_name_the_cause(self):
        for options, cause in [
            (["--case", "1"], "way and n"),
            (["--case", "1,x"], "whole number"),
            (["--case", "1,65"], "n from 1 to 64"),
            (["--case", "1,64", "--element", "out[64]"], "from out[0] to out[63]"),
            (["--case", "1,64", "--element", "otu[0]"], "Did you mean 'out'?"),
            (["--case", "1,64", "--element", "out[i]"], "whole numbers"),
        ]:
            with self.subTest(options):
                done = warplab("debug", LAB, WAYS, *options)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)

    def test_a_hidden_case_is_never_traced_or_told_from_any_other(self):
        file = self.save("ways.cu", WAYS.read_text().replace("calls_of_19++ == 0", "calls_of_19 == 0"))
        done = warplab("debug", LAB, file)
        self.assertIn("hidden case", done.stdout)
        self.assertNotRegex(done.stdout.replace(str(file), ""), r"\b5[67]\b")
        hidden, other = (
            json.loads(warplab("check", LAB, file, "--case", row, "--json", "-").stdout) for row in ("20,57", "20,58")
        )
        self.assertEqual((hidden["notes"], hidden["failed_case"]["hidden"]), (other["notes"], False))


if __name__ == "__main__":
    unittest.main()
