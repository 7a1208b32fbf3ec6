#!/usr/bin/env python3
"""Rewrites the table of intrinsics from installed LLVM releases. Other releases keep their rows."""

import argparse
import re
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from pathlib import Path

from libllvm import read_intrinsics

SOURCES = Path(__file__).resolve().parent.parent / "crates/ir/src"
GENERIC = SOURCES / "intrinsics/generic"
OF_TARGETS = SOURCES / "intrinsics/targets"
RELEASES: list[str] = re.findall(r'V\w+ = "([\d.]+)"', (SOURCES / "release.rs").read_text())
TARGETS: list[str] = re.findall(r'^    "(\w+)",$', (SOURCES / "intrinsics/mod.rs").read_text(), re.MULTILINE)

# The signatures by release, then by name.
Table = dict[str, dict[str, str]]


def load() -> Table:
    table: Table = defaultdict(dict)
    for folder in (GENERIC, OF_TARGETS):
        signatures = dict(line.split(" ", 1) for line in (folder / "signatures.txt").read_text().splitlines())
        for line in (folder / "names.txt").read_text().splitlines():
            name, *runs = line.split()
            for run in runs:
                first, last, key = re.split("[-=]", run)
                for release in RELEASES[RELEASES.index(first) : RELEASES.index(last) + 1]:
                    table[release][name] = signatures[key]
    return table


def folder_of(name: str) -> Path:
    _, word, *rest = name.split(".")
    return OF_TARGETS if rest and word in TARGETS else GENERIC


def row(table: Table, name: str, keys: dict[str, str]) -> str:
    words = [name]
    for signature, group in groupby(RELEASES, lambda release: table[release].get(name)):
        releases = list(group)
        if signature is not None:
            words.append(f"{releases[0]}-{releases[-1]}={keys[signature]}")
    return " ".join(words)


def save(whole: Table, folder: Path) -> None:
    table = {
        release: {name: signature for name, signature in whole[release].items() if folder_of(name) == folder}
        for release in RELEASES
    }
    # Numbered by age, so that a new release only appends signatures.
    keys: dict[str, str] = {}
    for release in RELEASES:
        for _, signature in sorted(table[release].items()):
            keys.setdefault(signature, f"{len(keys):04x}")
    names = sorted({name for intrinsics in table.values() for name in intrinsics})
    (folder / "names.txt").write_text("".join(f"{row(table, name, keys)}\n" for name in names))
    (folder / "signatures.txt").write_text("".join(f"{key} {signature}\n" for signature, key in keys.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="an installed release, in a folder named like 3.9 or 22")
    folders: list[Path] = parser.parse_args().folders
    releases = [folder.name for folder in folders]
    if unknown := set(releases) - set(RELEASES):
        parser.error(f"not listed in release.rs: {', '.join(sorted(unknown))}")
    table = load()
    # Two libLLVMs cannot share a process.
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        table.update(zip(releases, pool.map(read_intrinsics, releases, folders)))
    for folder in (GENERIC, OF_TARGETS):
        save(table, folder)


if __name__ == "__main__":
    main()
