#!/usr/bin/env python3
"""Rewrites the tables of data layouts, processors and features from installed LLVM releases."""

import argparse
import re
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from back_ends import Names, open_release

CRATES = Path(__file__).resolve().parent.parent / "crates"
FACTS = CRATES / "translate/src/facts"
RELEASES: list[str] = re.findall(r'V\w+ = "([\d.]+)"', (CRATES / "ir/src/release.rs").read_text())

# The back ends that read a function's processor and features, each with one of its architectures.
BACK_ENDS = {
    "aarch64": "aarch64", "amdgcn": "amdgcn", "arm": "arm", "hexagon": "hexagon", "loongarch": "loongarch64",
    "mips": "mips", "powerpc": "powerpc64", "r600": "r600", "riscv": "riscv64", "sparc": "sparc", "systemz": "s390x",
    "wasm": "wasm32", "x86": "x86_64",
}  # fmt: skip
# No GPU stands in for another, so what their names imply is of no use.
GPUS = ("amdgcn", "r600")

# A module gets the first triple that has its architecture and names no other vendor, system or environment.
# `@FIRST-LAST` leaves out the releases that misread a triple.
TRIPLES = """
    x86_64-unknown-linux-gnux32 x86_64-unknown-linux-muslx32@13- x86_64-unknown-nacl@-21 x86_64
    i686-unknown-darwin i686-unknown-windows-gnu i686-unknown-windows-cygnus i686-unknown-windows-itanium
    i686-unknown-windows i686-unknown-elfiamcu@3.9- i686-unknown-nacl@-21 i686
    aarch64-unknown-linux-gnu_ilp32@12- aarch64 aarch64_be arm64_32-unknown-watchos arm armeb thumb thumbeb
    nvptx64 nvptx amdgcn-unknown-unknown-amdgiz@-6 amdgcn r600
    riscv64 riscv32 riscv64be riscv32be loongarch64 loongarch32
    wasm32-unknown-emscripten wasm32 wasm64-unknown-emscripten wasm64
    powerpc64le-unknown-linux powerpc64le powerpc64-unknown-linux-musl powerpc64-unknown-linux powerpc64-unknown-aix
    powerpc64-unknown-freebsd powerpc64-unknown-openbsd powerpc64-unknown-lv2 powerpc64
    powerpc-unknown-aix powerpc-unknown-darwin@-7 powerpc powerpcle
    s390x-unknown-zos s390x sparcv9 sparc sparcel bpfel bpfeb
    mips64-unknown-linux-gnuabin32@8- mips64-unknown-linux-muslabin32@20- mips64 mips
    mips64el-unknown-linux-gnuabin32@8- mips64el-unknown-linux-muslabin32@20- mips64el mipsel
    spirv64-intel spirv64 spirv32 spirv avr hexagon lanai msp430 ve xcore
"""


class Answers(NamedTuple):
    layouts: dict[str, str | None]
    names: dict[str, Names]


def ask(folder: Path, earlier: Answers | None) -> Answers:
    release = open_release(folder)
    layouts: dict[str, str | None] = {}
    for entry in TRIPLES.split():
        triple, _, releases = entry.partition("@")
        first, _, last = releases.partition("-")
        is_understood = float(first or 0) <= float(folder.name) <= float(last or "inf")
        layouts[triple] = release.layout(triple) if is_understood else None
    names = {}
    for back_end, triple in BACK_ENDS.items():
        former = [name for name in earlier.names[back_end] if not name.startswith("+")] if earlier else []
        found = release.names(triple, former)
        names[back_end] = dict.fromkeys(found) if back_end in GPUS else found
    return Answers(layouts, names)


def layout_row(triple: str, answers: dict[str, Answers]) -> str:
    known = [(release, layout) for release, answer in answers.items() if (layout := answer.layouts[triple])]
    changes = [next(run) for _, run in groupby(known, lambda pair: pair[1])]
    return " ".join([triple, *(f"{release}={layout}" for release, layout in changes)])


def direct(name: str, names: Names) -> str:
    """The features that a name implies, but for those that follow from the others."""
    implied = names[name] or set()
    indirect = {further for feature in implied for further in names[feature] or ()}
    return ",".join(sorted(feature[1:] for feature in implied - indirect))


def fill_in(history: dict[str, Names]) -> None:
    """Where a release does not tell what a name implies, it is taken to be as in the next."""
    later: Names = {}
    for names in reversed(history.values()):
        for name in [name for name, implied in names.items() if implied is None]:
            names[name] = (later.get(name) or set()) & names.keys()
        later = names


def name_row(name: str, history: dict[str, Names]) -> str:
    """A feature gets a new run when it implies others. A processor implies what it did at the end of a run."""

    def what_counts(release: str) -> str | None:
        if name not in history[release]:
            return None
        return direct(name, history[release]) if name.startswith("+") else ""

    words = [name]
    for key, group in groupby(history, what_counts):
        run = list(group)
        if key is not None:
            words.append(f"{run[0]}-{run[-1]}={direct(name, history[run[-1]])}".rstrip("="))
    return " ".join(words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="an installed release, in a folder named like 3.9 or 22")
    folders = {folder.name: folder for folder in parser.parse_args().folders}
    if list(filter(folders.get, RELEASES)) != RELEASES[-len(folders) :]:
        parser.error("give every release of release.rs from the oldest that you have")
    answers: dict[str, Answers] = {}
    earlier = None
    # Two libLLVMs cannot share a process.
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        for release in RELEASES[-len(folders) :]:
            earlier = answers[release] = pool.submit(ask, folders[release], earlier).result()
    triples = [entry.partition("@")[0] for entry in TRIPLES.split()]
    (FACTS / "layouts.txt").write_text("".join(f"{layout_row(triple, answers)}\n" for triple in triples))
    for back_end in BACK_ENDS:
        history = {release: answer.names[back_end] for release, answer in answers.items() if answer.names[back_end]}
        fill_in(history)
        rows = [name_row(name, history) for name in sorted({name for names in history.values() for name in names})]
        (FACTS / f"processors/{back_end}.txt").write_text("".join(f"{row}\n" for row in [next(iter(history)), *rows]))


if __name__ == "__main__":
    main()
