"""The wheel's `warplab` command, which hands over to the real program inside this package."""

import os
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "bin", "warplab")
    os.execv(program, ["warplab", *sys.argv[1:]])


if __name__ == "__main__":
    main()
