"""The `glpick` command, which is a program inside the package."""

import os
import signal
import sys

from .dataset_process import command_path


def main() -> None:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # or the command would inherit Python's choice
    os.execv(command_path(), ["glpick", *sys.argv[1:]])


if __name__ == "__main__":
    main()
