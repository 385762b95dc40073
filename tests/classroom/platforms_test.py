"""The ways in which a score could reach the wrong student or the wrong column, on each platform."""

import unittest
import zipfile

from tiny_course import ANSWERS, TinyCourse

COURSE = 'format = 1\nbackend = "emulator"\n[late]\npercent_per_day = 10\n[labs.scale]\ndue = "2026-10-05 23:59"\n'
CANVAS = "Student,ID,SIS Login ID,{} (8)\nOne,1,s01,\nTwo,2,s02,\nThree,3,s03,\n"


class Platforms(TinyCourse):
    def setUp(self) -> None:
        super().setUp()
        self.add_lab("scale")
        self.save("course.toml", COURSE)

    def grade(self, status: int, source: str, *options: str) -> str:
        return self.run_for(status, "grade", "scale", source, "--out", "out", "--gradebook", "book.csv", *options)

    def test_a_moodle_groups_score_goes_to_its_members(self) -> None:
        self.save(
            "book.csv",
            "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n"
            'Participant 1,One,-,Team B,,10,"Tuesday, 6 October 2026, 9:00 AM",-\n'
            'Participant 2,Two,-,Team A,,10,"Monday, 5 October 2026, 11:59 PM",-\n'
            'Participant 3,Three,-,Team A,,10,"Monday, 5 October 2026, 11:59 PM",-\n'
            'Participant 4,Four,-,Default group,,10,"Monday, 5 October 2026, 1:00 PM",-\n',
        )
        self.save("overrides.csv", "student,lab,score,reason\nThree,scale,50,a private reason\n")
        folders = {"Team A_1": 100, "Team B_2": 30, "Default group": 30}
        files = {f"{name}_assignsubmission_file/scale.cu": score for name, score in folders.items()}
        self.run_for(0, "grade", "scale", self.download("class.zip", files), "--out", "out")
        again = self.run_for(1, "regrade", "scale", "out", "--apply", "--gradebook", "book.csv")
        self.assertIn("seems to be a group", again)
        self.assertEqual(list(self.column("out/gradebook.csv", "Grade", key="Full name").values()), ["", "", "5", ""])

        self.assertIn("Upload gradebook.csv first", self.grade(0, "class.zip"))
        grades = self.column("out/gradebook.csv", "Grade", key="Full name")
        self.assertEqual(grades, {"One": "2.7", "Two": "10", "Three": "5", "Four": "3"})
        with zipfile.ZipFile(self.folder / "out/feedback.zip") as returned:
            self.assertNotIn(b"private reason", returned.read("Team A_1_assignsubmission_file_/scale-feedback.html"))

    def test_canvas_needs_the_labs_column_and_a_file_of_groups(self) -> None:
        self.download("class.zip", {"teama_2_77_scale.cu": 30})
        self.save("book.csv", CANVAS.format("Lab 1"))
        self.assertIn('--column one of: "Lab 1 (8)"', self.grade(2, "class.zip"))
        self.assertFalse((self.folder / "out").exists())
        self.assertIn("Left ungraded: One; Three", self.grade(0, "class.zip", "--column", "8"))

        self.save("groups.csv", "student,group\ns01,Team A\ns02,Team A\n")
        self.grade(0, "class.zip", "--column", "8", "--groups", "groups.csv")
        self.assertEqual(list(self.column("out/gradebook.csv", "Lab 1 (8)", key="ID").values()), ["30", "30", ""])

    def test_brightspace_asks_about_namesakes(self) -> None:
        book = (
            "Username,Last Name,First Name,Scale Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\r\n"
            "#s01,One,Student,{},#\r\n#s02,Twin,Student,,#\r\n#s03,Twin,Student,{},#\r\n"
        )
        self.save("book.csv", book.format("", ""))
        folders = {"7-5 - Student One - Oct 6, 2026 1201 AM": 100, "8-5 - Student Twin - Oct 5, 2026 1158 PM": 30}
        self.download("class.zip", {f"{name}/scale.cu": score for name, score in folders.items()})
        self.assertIn("could be Student Twin (s02) or Student Twin (s03)", self.grade(1, "class.zip"))
        self.assertEqual((self.folder / "out/gradebook.csv").read_bytes(), book.format(18, "").encode())

        self.save("matches.csv", "student,login\n8,s03\n")
        self.grade(0, "class.zip")
        self.assertEqual((self.folder / "out/gradebook.csv").read_bytes(), book.format(18, 6).encode())
        self.assertEqual(self.table("out/grades.csv")["Student Twin (s02)"]["status"], "missing")

    def test_blackboard(self) -> None:
        book = '"Last Name"\t"Username"\t"Scale [Total Pts: 20 Score] |44"\n"Öne"\t"s01"\t"{}"\n"Two"\t"s02"\t""\n'
        self.save("book.csv", book.format("Needs Grading").encode("utf-16"))
        self.grade(0, self.download("class.zip", {"Scale_s01_attempt_2026-10-07-10-00-00_scale.cu": 100}))
        self.assertEqual((self.folder / "out/gradebook.csv").read_bytes(), book.format(16).encode("utf-16"))

    def test_what_is_added_stays_until_the_student_hands_in_again(self) -> None:
        def scores() -> list[str]:
            return list(self.column("out/gradebook.csv", "Scale (8)", key="ID").values())

        self.save("book.csv", CANVAS.format("Scale"))
        self.download("class.zip", {"one_1_70_scale.cu": 0, "two_2_71_scale.cu": 30})
        self.save("scale.cu", ANSWERS[100])
        self.assertIn("holds no graded class", self.grade(2, "class.zip", "--add"))
        self.grade(0, "class.zip")
        self.assertIn("Give --student", self.grade(2, "scale.cu", "--add"))
        self.assertIn("not of transpose", self.run_for(2, "grade", "transpose", "class.zip", "--out", "out", "--add"))
        self.save("report/s02.pdf", "%PDF")
        self.assertIn("two keeps the earlier file", self.grade(1, "report", "--add"))

        self.grade(0, "scale.cu", "--add", "--student", "s01")
        for options in ([], ["--add"]):
            self.grade(0, "class.zip", *options)
            self.assertEqual(scores(), ["100", "30", ""])
        self.grade(0, "class.zip", "--drop-added")
        self.assertEqual(scores(), ["0", "30", ""])

        self.grade(0, "scale.cu", "--add", "--student", "s01")
        self.grade(0, self.download("later.zip", {"one_1_90_scale-1.cu": 30, "two_2_71_scale.cu": 30}))
        self.assertEqual(scores(), ["30", "30", ""])


if __name__ == "__main__":
    unittest.main()
