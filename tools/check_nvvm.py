#!/usr/bin/env python3
"""Sends each case for `nvvm` in crates/translate/tests/cases through llconv, libNVVM and ptxas.

A case is compiled for each target of its first line that llconv translates without a warning. The PTX must show the
text of each line `; ptx: TEXT`, with white space collapsed.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DEFAULTS = {"arch": "sm_75", "cuda": "12.9"}
REFUSED = 3


def check(llconv: Path, toolkits: Path, case: Path, settings: dict[str, str], folder: Path) -> bool:
    """False if llconv refuses it or warns."""
    bitcode, report, ptx = folder / "kernel.bc", folder / "report.json", folder / "kernel.ptx"
    flags = [f"--{key}={value}" for key, value in settings.items()] + [f"--from={case.read_text().split()[2]}"]
    convert: list[str | Path] = [llconv, "convert", case, "--to=nvvm", "--deny-warnings", "-o", bitcode]
    converted = subprocess.run([*convert, *flags, "--report", report], capture_output=True, text=True, check=False)
    if converted.returncode == REFUSED:
        return False
    converted.check_returncode()
    arch, toolkit = (DEFAULTS | settings)["arch"], toolkits / (DEFAULTS | settings)["cuda"]
    example: list[str | Path] = [sys.executable, ROOT / "examples/libnvvm.py", bitcode, "--report", report]
    ptx.write_bytes(subprocess.check_output([*example, "--arch", arch, "--toolkit", toolkit]))
    subprocess.check_call([next(toolkit.rglob("ptxas")), f"-arch={arch}", ptx, "-o", folder / "kernel.cubin"])
    for wanted in re.findall(r"(?m)^; ptx: (.*)", case.read_text()):
        if wanted not in " ".join(ptx.read_text().split()):
            sys.exit(f"the PTX lacks `{wanted}`:\n{ptx.read_text()}")
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llconv", type=Path)
    parser.add_argument("toolkits", type=Path, help="holds a folder for each CUDA release that a case names")
    options = parser.parse_args()
    for case in sorted(ROOT.glob("crates/translate/tests/cases/nvvm*.ll")):
        compiled = 0
        for request in re.findall(r"\d+ nvvm[^,\n]*", case.read_text().partition("\n")[0]):
            print(case.name, "to", request, flush=True)
            with tempfile.TemporaryDirectory() as folder:
                settings = dict(re.findall(r"(\w+)=(\S+)", request))
                compiled += check(options.llconv, options.toolkits, case, settings, Path(folder))
        if not compiled and "; ptx: " in case.read_text():
            sys.exit(f"{case.name} was compiled for no target")


if __name__ == "__main__":
    main()
