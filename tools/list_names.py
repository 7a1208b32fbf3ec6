#!/usr/bin/env python3
"""Lists the attributes, module flags and metadata that a libLLVM looks up by name and that our tables lack.

It finds each string whose address x86-64 code loads as an argument just before it calls one of LLVM's look-ups.
Names that are put together or compared in place escape it.
"""

import argparse
import re
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

TABLES = Path(__file__).resolve().parent.parent / "crates/translate/src/facts/strings"

# The last byte of `lea rsi, [rip + ...]` and of `lea rdx, [rip + ...]` before the offset.
SECOND_ARGUMENT, THIRD_ARGUMENT = b"\x35", b"\x15"
LOAD = re.compile(rb"\x48\x8d([\x35\x15])(....)", re.DOTALL)
CALL_OR_JUMP = re.compile(rb"(?=([\xe8\xe9])(....))", re.DOTALL)
JUMP_THROUGH_SLOT = re.compile(rb"\xff\x25(....)", re.DOTALL)
BYTES_BEFORE_CALL = 48


class LookUp(NamedTuple):
    table: str
    symbol: str
    argument: bytes = SECOND_ARGUMENT


LOOK_UPS = [
    LookUp("attributes.rs", r"_ZNK4llvm(8Function|13AttributeList|8CallBase)\d+(get|has)FnAttr\w*9StringRef"),
    LookUp("attributes.rs", r"_ZNK4llvm(12AttributeSet|8Argument)12(get|has)AttributeENS_9StringRef"),
    LookUp("attributes.rs", r"_ZN4llvm6AMDGPU\d+getInteger\w*Attribute"),
    LookUp("attributes.rs", r"_ZNK4llvm13AttributeList\d+(get|has)Attribute(AtIndex)?Ej\w*9StringRef", THIRD_ARGUMENT),
    LookUp("module_flags.rs", r"_ZNK4llvm6Module13getModuleFlagE"),
    LookUp("metadata.rs", r"_ZNK4llvm6Module16getNamedMetadataE"),
    LookUp("metadata.rs", r"_ZNK4llvm\w+(getMetadata(Impl)?|getMDKindID)ENS_9StringRef"),
]


class Section(NamedTuple):
    address: int
    data: bytes


def rows(*command: str | Path) -> list[list[str]]:
    return [line.split() for line in subprocess.check_output(command, text=True).splitlines()]


def relative(address: int, offset: bytes) -> int:
    return address + int(struct.unpack("<i", offset)[0])


def read_sections(library: Path) -> dict[str, Section]:
    data, listing = library.read_bytes(), subprocess.check_output(["readelf", "-SW", library], text=True)
    headers = re.findall(r"\] (\S+)\s+PROGBITS\s+(\S+)\s+(\S+)\s+(\S+)", listing)
    return {
        name: Section(int(address, 16), data[int(offset, 16) : int(offset, 16) + int(size, 16)])
        for name, address, offset, size in headers
    }


def entry_points(library: Path, sections: dict[str, Section]) -> dict[int, LookUp]:
    """The address of each look-up, and of each stub that jumps to one."""
    direct = {
        int(address, 16): look_up
        for address, _, symbol in rows("nm", "-D", "--defined-only", library)
        for look_up in LOOK_UPS
        if re.match(look_up.symbol, symbol)
    }
    relocations = (row for row in rows("readelf", "-rW", library) if len(row) > 3 and "JUMP_SLOT" in row[2])
    slots = {int(row[0], 16): direct[int(row[3], 16)] for row in relocations if int(row[3], 16) in direct}
    stubs = sections.get(".plt", Section(0, b""))
    jumps = JUMP_THROUGH_SLOT.finditer(stubs.data)
    targets = {stubs.address + jump.start(): relative(stubs.address + jump.end(), jump[1]) for jump in jumps}
    return direct | {stub: slots[slot] for stub, slot in targets.items() if slot in slots}


def looked_up(library: Path) -> Iterator[tuple[str, str]]:
    """Each name with the file that should have its row."""
    sections = read_sections(library)
    code, strings, look_ups = sections[".text"], sections[".rodata"], entry_points(library, sections)
    for load in LOAD.finditer(code.data):
        start = relative(code.address + load.end(), load[2]) - strings.address
        if not 0 <= start < len(strings.data):
            continue
        for call in CALL_OR_JUMP.finditer(code.data, load.end(), load.end() + BYTES_BEFORE_CALL):
            callee = relative(code.address + call.end(2), call[2])
            if callee in look_ups and look_ups[callee].argument == load[1]:
                yield look_ups[callee].table, strings.data[start : strings.data.index(0, start)].decode("latin-1")
            if callee in look_ups or 0 <= callee - code.address < len(code.data):
                break


def has_row(table: str, name: str) -> bool:
    names = re.findall(r'"([^"\n]+)"', (TABLES / table).read_text())
    return any(name.startswith(known[:-1]) if known.endswith("*") else name == known for known in names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="each holds lib/libLLVM-*.so")
    for folder in parser.parse_args().folders:
        for library in (folder / "lib").glob("libLLVM-*.so"):
            for table, name in sorted(set(looked_up(library))):
                if not has_row(table, name):
                    print(f"{folder.name}: {table}: {name}")


if __name__ == "__main__":
    main()
