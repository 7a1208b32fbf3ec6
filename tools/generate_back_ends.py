#!/usr/bin/env python3
"""Writes the table of what each back end compiles, by giving probes to each release's `llc`. See README.md."""

import argparse
import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

from back_end_probes import Probe, probes

CRATES = Path(__file__).resolve().parent.parent / "crates"
TABLE = CRATES / "translate/src/facts/back_ends.txt"
FIRST_WITH_BFLOAT = 11
PROBES = list(probes())
# What becomes of these says nothing about another architecture.
NOT_PORTABLE = ("atomic", "move", "arithmetic", "rounding")

# A triple for each column, with the flags that make its processor an ordinary one. The first is built in every release.
BACK_ENDS = [
    "x86_64-linux-gnu", "i686-linux-gnu -mattr=+sse2", "aarch64-linux-gnu", "armv7-linux-gnueabihf",
    "riscv32-linux-gnu -mattr=+m,+a,+f,+d", "riscv64-linux-gnu -mattr=+m,+a,+f,+d",
    "powerpc-linux-gnu", "powerpc64le-linux-gnu", "mips-linux-gnu", "mips64-linux-gnuabi64",
    "sparc-linux-gnu", "sparcv9-linux-gnu", "s390x-linux-gnu",
    "loongarch32-linux-gnu -mattr=+d", "loongarch64-linux-gnu -mattr=+d", "wasm32-unknown-unknown",
    "nvptx64-nvidia-cuda -mcpu=sm_60", "amdgcn-amd-amdhsa -mcpu=gfx900",
    "hexagon-linux-musl", "ve-linux-gnu", "avr", "msp430", "lanai", "xcore", "bpfel",
]  # fmt: skip

# Functions that libgcc may lack, and those for `long double`. Calling one is a fault unless the newest does too.
SUSPECTS = re.compile(
    r"\b(?:__mulo.i4|__sync_\w+_(?:8|16)|__multi3|__u?(?:div|mod)(?:ti3|ei4)|__fix\w+ti|__float(?:un)?ti.f"
    r"|(?:sqrt|fma|floor|roundeven|fmin|fminimum|fminimum_num|llrint|ldexp|frexp|modf|sin|sincos|tan|pow|fmod)l)\b"
)
ROUNDS_TO_16_BITS = re.compile(r"__gnu_f2h_ieee|__aeabi_f2h|__truncsf[hb]f2|vcvtb\.f16\.f32")


@cache
def intrinsic_releases() -> dict[str, list[tuple[float, float]]]:
    rows = (line.split(" ", 1) for line in (CRATES / "ir/src/intrinsics/generic/names.txt").read_text().splitlines())
    return {name: [(float(a), float(b)) for a, b in re.findall(r"([\d.]+)-([\d.]+)=", runs)] for name, runs in rows}


class Compiler:
    """One release's `llc`, for one back end."""

    def __init__(self, folder: Path, back_end: str) -> None:
        self.release = float(folder.name)
        triple, *flags = back_end.split()
        # The fast selectors fall back on the general one, so only that can fail.
        flags += ["-O0", "-fast-isel=false", *["-global-isel=false"] * (self.release >= 5)]
        # Some probes send it round for ever. The signal makes it say in which function.
        self.command = ["prlimit", "--cpu=2:4", "--core=0", str(folder / "bin/llc"), f"-mtriple={triple}", *flags]

    def run(self, text: str) -> tuple[str | None, str]:
        """The assembly, unless there was an error, and the messages."""
        environment = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}
        done = subprocess.run(self.command, input=text.encode(), capture_output=True, env=environment, check=False)
        messages = done.stderr.decode(errors="replace")
        if re.search(r"<stdin>:\d+:\d+: error", messages):
            sys.exit(f"LLVM {self.release:g} cannot parse a probe: {messages}")
        return None if done.returncode else done.stdout.decode(errors="replace"), messages

    def has(self, name: str) -> bool:
        return any(first <= self.release <= last for first, last in intrinsic_releases()[f"llvm.{name}"])

    def can_say(self, probe: Probe) -> bool:
        return bool(probe.write("f", self.has)[0]) and (
            probe.type_class != "bfloat" or self.release >= FIRST_WITH_BFLOAT
        )

    def compile(self, batch: list[Probe]) -> dict[Probe, str]:
        """The assembly of each probe that compiles. A batch that fails is split where the messages point."""
        if not batch:
            return {}
        written = [probe.write(f"probe{number}", self.has) for number, probe in enumerate(batch)]
        declarations = sorted({line for _, lines in written for line in lines})
        assembly, messages = self.run("\n".join([*(text for text, _ in written), *declarations]))
        if assembly is not None:
            parts = re.split(r"(?m)^(?:\.visible \.func )?_?probe(\d+)[:(]", assembly)
            return {batch[int(number)]: text for number, text in zip(parts[1::2], parts[2::2], strict=True)}
        if len(batch) == 1:
            return {}
        # The function that is named is tried alone, since another's declarations may be to blame.
        named = re.search(r"function:? '?@?probe(\d+)", messages)
        at = int(named[1]) if named else len(batch) // 2
        return self.compile(batch[:at]) | self.compile(batch[at : at + 1]) | self.compile(batch[at + 1 :])


def is_sound(probe: Probe, assembly: str, newest: str) -> bool:
    if probe.names == "rounding" and len(ROUNDS_TO_16_BITS.findall(re.sub(r"(?m)^\s*\..*", "", assembly))) == 1:
        return False
    return set(SUSPECTS.findall(assembly)) <= set(SUSPECTS.findall(newest))


def last_failures(folders: list[Path], back_end: str, fallback: dict[Probe, float]) -> dict[Probe, float]:
    """The newest release that fails on each probe. One without this back end fails where the fallback does."""
    failures: dict[Probe, float] = {}
    newest: dict[Probe, str] = {}
    for compiler in (Compiler(folder, back_end) for folder in folders):
        is_built = compiler.run("define void @f() {\nret void\n}\n")[0] is not None
        for is_portable in (False, True):
            # Where a back end cannot compute with a 16-bit float, llconv expands all intrinsics on it anyway.
            emulated = {probe.type_class for probe in failures if probe.names == "arithmetic"}
            live = [probe for probe in PROBES if probe not in failures and compiler.can_say(probe)]
            live = [probe for probe in live if (probe.names not in NOT_PORTABLE) == is_portable]
            live = [probe for probe in live if not is_portable or probe.type_class not in emulated]
            if is_built:
                compiled = compiler.compile(live)
                newest = compiled | newest
                failed = [p for p in live if p not in compiled or not is_sound(p, compiled[p], newest[p])]
            else:
                failed = [probe for probe in live if is_portable and fallback.get(probe, 0) >= compiler.release]
            failures |= dict.fromkeys(failed, compiler.release)
    return failures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each is named after its release and holds bin/llc")
    folders = sorted(parser.parse_args().folders, key=lambda folder: -float(folder.name))
    columns: list[dict[Probe, float]] = []
    for back_end in BACK_ENDS:
        print(back_end, file=sys.stderr)
        columns.append(last_failures(folders, back_end, columns[0] if columns else {}))
    lines = [" ".join(back_end.split("-")[0] for back_end in BACK_ENDS)]
    for probe in PROBES:
        if any(probe in column for column in columns):
            cells = " ".join(f"{column[probe]:3g}" if probe in column else "  -" for column in columns)
            lines.append(f"{cells} | {probe.type_class} | {probe.names}")
    TABLE.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
