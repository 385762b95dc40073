"""The shape of the source tree: includes point one way, and what only a GPU runs keeps up with the labs."""

import re
import unittest

from support import CHECKOUT, LABS

MODULES = re.findall(r"^subdir\('(\w+)'\)", (CHECKOUT / "grader/meson.build").read_text(), re.MULTILINE)
# The supervisor reaches a back end only as a separate process, and the stand-in is linked into students' programs.
WORKERS = {"emulator", "gpu"}


def fault(file: str, included: str) -> str | None:
    """Why `file` may not include `included`; both are paths from the root."""
    here, there = file.split("/"), included.split("/")
    if ".." in there:
        return "includes are written from the root"
    if here[0] == "common":
        return "common/ depends on no module" if there[0] == "grader" else None
    if here[1] == "standin" and there[0] == "common" and there[1] != "wire":
        return "the stand-in knows only the wire"
    if there[0] != "grader" or here[1] == there[1]:
        return None
    if here[1] == "standin":
        return "the stand-in knows only the wire"
    if MODULES.index(there[1]) > MODULES.index(here[1]):
        return f"{there[1]} comes after {here[1]} in grader/meson.build"
    if there[1] in WORKERS and not file.endswith("_test.cpp"):
        return f"{there[1]} is a back end, which runs in a process of its own"
    return None


class Includes(unittest.TestCase):
    def test_the_rule_tells_the_directions_apart(self) -> None:
        self.assertIsNone(fault("grader/cli/main.cpp", "grader/ptx/module.hpp"))
        self.assertIsNotNone(fault("grader/ptx/module.hpp", "grader/cli/command.hpp"))
        self.assertIsNotNone(fault("common/text.cpp", "grader/ptx/module.hpp"))
        self.assertIsNotNone(fault("grader/standin/memory.cpp", "common/text.hpp"))
        self.assertIsNotNone(fault("grader/grading/check.cpp", "grader/emulator/warp.hpp"))

    def test_every_folder_has_its_place_in_the_order(self) -> None:
        self.assertCountEqual([folder.name for folder in (CHECKOUT / "grader").iterdir() if folder.is_dir()], MODULES)

    def test_includes_point_one_way(self) -> None:
        includes = [
            (str(file.relative_to(CHECKOUT)), included)
            for top in ("common", "grader")
            for file in (CHECKOUT / top).rglob("*.?pp")
            for included in re.findall(r'^#include "(.+)"$', file.read_text(), re.MULTILINE)
            # Tests also hold CUDA programs, with includes of their own.
            if (CHECKOUT / included).exists() or not file.name.endswith("_test.cpp")
        ]
        self.assertGreater(len(includes), 100)
        faults = [f"{file} includes {name}: {why}" for file, name in includes if (why := fault(file, name))]
        self.assertFalse(faults, "\n" + "\n".join(faults))


class Sanitizer(unittest.TestCase):
    def test_its_program_can_call_every_lab(self) -> None:
        called = re.findall(r"defined\(LAB_(\w+)\)", (CHECKOUT / "tests/gpu/sanitizer_main.cuh").read_text())
        self.assertCountEqual([name.replace("_", "-") for name in called], LABS)


if __name__ == "__main__":
    unittest.main()
