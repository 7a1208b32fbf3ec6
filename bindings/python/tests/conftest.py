"""The tests are of the installed package, and run from any folder."""

import subprocess
import sys
from pathlib import Path

import pytest

PROGRAMS = Path(__file__).parents[3] / "crates/llconv/tests/fixtures/programs"


@pytest.fixture
def programs():
    return PROGRAMS


@pytest.fixture
def command():
    """Runs one of the package's commands."""

    def run(name, *arguments, **options):
        line = [Path(sys.executable).with_name(name), *arguments]
        return subprocess.run(line, capture_output=True, check=False, **options)

    return run
