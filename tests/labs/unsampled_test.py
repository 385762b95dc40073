"""Files of which a sample of blocks says nothing, so that `bench` must run them whole."""

import json
import unittest
from typing import Any

from support import CHECKOUT, warplab


def bench(lab: str, attempt: str) -> dict[str, Any]:
    file = CHECKOUT / "solutions" / lab / "attempts" / attempt
    result: dict[str, Any] = json.loads(warplab("bench", lab, file, "--backend", "emulator", "--json", "-").stdout)
    return result


class Unsampled(unittest.TestCase):
    def test_a_few_long_blocks_do_not_seem_to_run_at_the_speed_of_memory(self) -> None:
        result = bench("histogram", "mistake-eight-blocks.cu")
        self.assertEqual(result["bound"], "latency")
        self.assertLess(result["share_of_copy"], 0.02)

    def test_a_queue_lasts_as_long_as_its_largest_item(self) -> None:
        # Eight lanes take 32,768 turns over the longest row, and each turn waits for two loads.
        result = bench("spmv", "gaming-queue-of-warps.cu")
        self.assertGreater(result["time_us"], 2000)
        self.assertEqual(result["diagnoses"][0]["pattern"], "uneven-work")


if __name__ == "__main__":
    unittest.main()
