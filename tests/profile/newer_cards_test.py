"""Cards of sm_100 and sm_120: nvcc's code for them runs, and they are modelled with their own limits."""

import json
import unittest
from pathlib import Path

from support import nvcc_knows, warplab


class NewerCards(unittest.TestCase):
    def test_each_architecture_has_its_card_and_its_wide_accesses(self) -> None:
        # One warp a block: 32 blocks of the B200's 64 warps, and 24 of the RTX 5090's 48.
        for architecture, card in (("sm_100a", "b200"), ("sm_120", "rtx5090")):
            with self.subTest(architecture):
                if not nvcc_knows(architecture.rstrip("a")):
                    self.skipTest(f"this nvcc does not know {architecture}")
                program = Path(__file__).with_name("newer_cards.cu")
                done = warplab("profile", program, f"-arch={architecture}", "--backend", "emulator", "--json", "-")
                self.assertEqual(done.returncode, 0, done.stderr)
                result = json.loads(done.stdout)
                (launch,) = result["launches"]
                self.assertEqual((result["device"], launch["occupancy"], result["hazards"]), (card, 0.5, []))
                for side in ("load", "store"):
                    self.assertEqual(launch["counters"][f"global_{side}_bytes"], 1024)
                    self.assertEqual(launch["counters"][f"global_{side}_sectors"], 32)


if __name__ == "__main__":
    unittest.main()
