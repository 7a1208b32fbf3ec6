#!/usr/bin/env python3
"""Prints where each back end passes arguments and results, for the types whose place changed between releases."""

import argparse
import re
import subprocess
from pathlib import Path

MACHINES = [
    "x86_64-linux-gnu",
    "x86_64-pc-windows-msvc",
    "i686-linux-gnu -mcpu=pentium4",
    "aarch64-linux-gnu",
    "arm64-apple-macosx",
    "armv7-linux-gnueabihf",
    "armv7-linux-gnueabi",
    "powerpc64le-linux-gnu",
    "powerpc64-linux-gnu",
    "powerpc-linux-gnu",
    "powerpc64-ibm-aix",
    "riscv64 -mattr=+d -target-abi=lp64d",
    "riscv32",
    "s390x-linux-gnu",
    "mips-linux-gnu",
    "mips64el-linux-gnuabi64",
    "sparcv9-linux-gnu",
    "sparc-linux-gnu",
    "wasm32-unknown-unknown",
    "loongarch64 -mattr=+d",
    "hexagon",
    "msp430",
    "avr",
]
TYPES = ["half", "bfloat", "fp128", "i128", "<2 x half>", "<8 x half>", "<8 x bfloat>", "<2 x i32>", "<2 x float>"]
CONVERSION = r"f2h|h2f|trunc[sd]f|extendhf|CVT.*(HP|PH|B[HS])|PS2PH|FCVT"


def probe(ty: str, release: float) -> str:
    """Functions that take the type after one, five and nine words, and one that returns it."""
    pointer, word_pointer = ("ptr", "ptr") if release >= 15 else (f"{ty}*", "i32*")
    text = f"@value = external global {ty}\n@word = external global i32\n"
    for count in (1, 5, 9):
        text += f"define void @after{count}({'i32, ' * count}{ty} %x, i32 %next) {{\n"
        text += f"store volatile {ty} %x, {pointer} @value\nstore volatile i32 %next, {word_pointer} @word\n"
        text += "ret void\n}\n"
    return text + f"define {ty} @result() {{\n%x = load volatile {ty}, {pointer} @value\nret {ty} %x\n}}\n"


def places(name: str, code: str) -> str:
    """The last registers and stack offsets that a function's machine code reads, or the registers that it sets."""
    pattern = r"[%$]([A-Za-z]\w*)(?:<def>)? = COPY" if name == "result" else r"[%$]([A-Za-z]\w*) in "
    registers = [found.lower() for found in re.findall(pattern, code) if not found.startswith("vreg")]
    offsets = sorted(int(found or 0) for found in re.findall(r"fixed, at location \[SP([+-]\d+)?\]", code))
    converted = ["converted"] if re.search(CONVERSION, code) else []
    return " ".join([*registers[-3:], *map(str, offsets[-2:]), *converted])


def passing(folder: Path, machine: str, ty: str) -> str | None:
    """None if the release cannot compile the probe."""
    release = float(folder.name)
    stage = "finalize-isel" if release >= 9 else "expand-isel-pseudos"
    command = [str(folder / "bin/llc"), *f"-mtriple={machine}".split(), f"-print-after={stage}", "-o", "-"]
    done = subprocess.run(command, input=probe(ty, release), capture_output=True, text=True, check=False)
    functions = re.findall(r"(?s)# Machine code for function (\w+):(.*?)# End machine", done.stderr)
    return None if done.returncode else " | ".join(places(name, code) for name, code in functions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each is named after its release, and holds bin/llc")
    parser.add_argument("--machine", action="append", help="a triple and flags for llc, in place of the usual ones")
    options = parser.parse_args()
    folders = sorted(options.folders, key=lambda folder: float(folder.name))
    for machine in options.machine or MACHINES:
        for ty in TYPES:
            changes: list[tuple[str, str]] = []
            for folder in folders:
                way = passing(folder, machine, ty)
                if way is not None and (not changes or changes[-1][1] != way):
                    changes.append((folder.name, way))
            if len(changes) > 1:
                print(f"{machine}: {ty}", *(f"  {release}: {way}" for release, way in changes), sep="\n", flush=True)


if __name__ == "__main__":
    main()
