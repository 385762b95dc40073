"""The course as a whole: every lab is handed out, in order, and what was stored when it had five labs is kept."""

import json
import re
import shutil
import unittest

from support import CHECKOUT, LABS, ORDER, FolderTest, check, reference_solution, warplab

# As the second release wrote them into results and progress. A lab that now grades otherwise must leave this table.
HASHES = {
    "offset-copy": "f6000e72d592e205eed5e6849b71d02e8c9fb85b961d08219308aa5e0afaf8d9",
    "transpose": "e5bf619aecfe6af8d749d7ef916059ef8d06cd722a57f141bfd59f17aa0ea2b4",
    "stencil-halos": "52ec36df706543fa262f553276add0873ce5eada763630b52d953a422c4addd7",
    "write-through": "48975a9c061325b1c3069622989f8a5e30514fb11e11a7efe2aa4258ecba8c00",
    "fill-the-gpu": "32374c50ba3369ad63259b02b89ade43b95494197a4d00011be1ef83e912c31e",
}


class Course(FolderTest):
    def warplab(self, *words):
        done = warplab(*words, cwd=self.folder, env={"WARPLAB_LABS": "", "LC_ALL": "C.UTF-8", "COLUMNS": "80"})
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def listed(self):
        return dict(re.findall(r"^[✓→ ] ([a-z-]+) +(-|\d+/100) ", self.warplab("list"), re.M))

    def assert_holds_every_lab_in_order(self):
        self.assertEqual(list(self.listed()), LABS)
        self.assertEqual(re.findall(r"`labs/([a-z-]+)/", (self.folder / "README.md").read_text()), LABS)
        for lab in LABS:
            stub = (CHECKOUT / "labs" / lab / ".stub").read_text()
            self.assertEqual((self.folder / "labs" / lab / f"{lab}.cu").read_text(), stub)
            for target in re.findall(r"\]\(([^)]+)\)", (self.folder / "handouts" / f"{lab}.md").read_text()):
                self.assertTrue((self.folder / "handouts" / target).is_file(), f"{lab} links to {target}")
        self.assertFalse((self.folder / "solutions").exists())

    def test_no_two_labs_share_a_place(self):
        self.assertEqual(len(set(ORDER.values())), len(LABS))

    def test_init(self):
        self.warplab("init", ".")
        self.assert_holds_every_lab_in_order()
        self.assertNotIn("lacks", self.warplab("list"))

    def test_the_starter_kit(self):
        self.warplab("export", "starter", "--out", "kit")
        self.folder /= "kit"
        self.assert_holds_every_lab_in_order()

    def test_a_folder_with_fewer_labs_gains_the_rest_and_keeps_its_work(self):
        scores = dict(zip(list(HASHES)[:4], (100, 100, 55, 30)))
        for lab, best in scores.items():
            self.save(f"labs/{lab}/{lab}.cu", "my work")
            self.save(f".warplab/progress/{lab}.json", json.dumps({"format": 1, "best": best, "hints_shown": {}}))
        kept = {lab: f"{best}/100" for lab, best in scores.items()}
        self.assertEqual(self.listed(), kept)
        self.assertRegex(self.warplab("list"), rf"lacks {len(LABS) - len(kept)} labs? .* init \. adds")

        self.warplab("init", ".")
        self.assertEqual(self.listed(), dict.fromkeys(LABS, "-") | kept)
        self.assertEqual({(self.folder / "labs" / lab / f"{lab}.cu").read_text() for lab in kept}, {"my work"})

    def test_the_labs_that_moved_keep_their_hashes(self):
        file = self.save("broken.cu", "#error\n")
        self.assertEqual({lab: check(lab, file)["lab_hash"] for lab in HASHES}, HASHES)

    def test_a_class_is_stale_after_a_change_to_its_lab_but_not_after_a_move(self):
        manifest = shutil.copytree(CHECKOUT / "labs/offset-copy", self.folder / "labs/offset-copy") / "lab.toml"
        today = manifest.read_text()
        manifest.write_text(re.sub(r"(?m)^order = .*", "order = 1", today))
        work = self.save("handed-in/s01/offset-copy.cu", reference_solution("offset-copy").read_text())
        grade = ["grade", "offset-copy", "--out", "class", "--backend", "emulator"]
        self.warplab(*grade, "handed-in")

        manifest.write_text(today)
        self.assertNotIn("has changed", self.warplab(*grade, work, "--add", "--student", "s02"))
        manifest.write_text(today.replace("max = 1.02", "max = 1.03"))
        self.assertIn("has changed", self.warplab(*grade, work, "--add", "--student", "s03"))
        self.assertEqual((self.folder / "class/grades.csv").read_text().count(",100,100,"), 3)


if __name__ == "__main__":
    unittest.main()
