"""The commands, which are the same code as the native ones."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable

from . import _native


def run(name: str, command: Callable[[list[str]], int]) -> int:
    # Python's own handler would wait for the command to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return command([name, *sys.argv[1:]])


def main() -> int:
    return run("llconv", _native.run_llconv)


def main_linker() -> int:
    return run("ld.llconv", _native.run_llconv)


def main_bcinfo() -> int:
    return run("bcinfo", _native.run_bcinfo)


if __name__ == "__main__":
    sys.exit(main())
