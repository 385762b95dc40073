"""A product by cuBLAS is summed in the order of a plain kernel's, so that programs which compare the two pass."""

import unittest
from pathlib import Path

from support import warplab


class Order(unittest.TestCase):
    def test_no_element_differs_at_any_size_or_number_of_cores(self):
        program = Path(__file__).with_name("blas_order.cu")
        for cores in ("1", "3"):
            done = warplab("profile", program, "--backend", "emulator", "--quiet", "--threads", cores)
            self.assertEqual(done.stdout.split(), ["0"] * 9, done.stderr)


if __name__ == "__main__":
    unittest.main()
