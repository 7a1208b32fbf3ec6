"""Asks one release's libLLVM for its intrinsics, on 64-bit Linux.

A signature comes out in the notation that crates/ir/src/intrinsics/signature.rs describes.
"""

import ctypes
import struct
import subprocess
from collections.abc import Iterator
from ctypes import c_char_p, c_size_t, c_uint, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

# LLVM does not export how many intrinsics it has, but it numbers this one last.
LAST_INTRINSIC = "llvm.xcore.zext"
GET_ATTRIBUTES = "_ZN4llvm9Intrinsic13getAttributesERNS_11LLVMContextEjPNS_12FunctionTypeE"
HAS_ATTRIBUTE = "_ZNK4llvm13AttributeList19hasAttributeAtIndexEjNS_9Attribute8AttrKindE"

# What each value of a type descriptor's kind means, from the release given on.
LEAVES = "void ... x86_mmx token metadata half"
LEAVES_11 = f"{LEAVES} bfloat float double fp128 i v p s"
VECTOR_PARTS = "halves quarters asints"
KINDS = {
    3.8: f"{LEAVES} float double i v p s overload wide narrow halfvec lanes ptrto ptrstoelem",
    4: f"{LEAVES} float double i v p s overload wide narrow halfvec lanes ptrto ptrtoelem ptrstoelem",
    5: f"{LEAVES} float double i v p s overload wide narrow halfvec lanes ptrto ptrtoelem anyptrstoelem",
    7: f"{LEAVES} float double fp128 i v p s overload wide narrow halfvec lanes ptrto ptrtoelem anyptrstoelem"
    f" elem scalable {VECTOR_PARTS}",
    11: f"{LEAVES_11} overload wide narrow halfvec lanes ptrto ptrtoelem anyptrstoelem elem {VECTOR_PARTS}"
    " x86_amx ppc_fp128 anyptrtoelem",
    17: f"{LEAVES_11} overload wide narrow halfvec lanes anyptrstoelem elem {VECTOR_PARTS} x86_amx ppc_fp128 svcount",
    21: f"{LEAVES_11} overload wide narrow part lanes anyptrstoelem elem {VECTOR_PARTS} x86_amx ppc_fp128 svcount",
    23: f"{LEAVES_11} x86_amx ppc_fp128 svcount externref funcref overload same wide narrow part lanes elem"
    f" {VECTOR_PARTS} anyptrstoelem",
}
DERIVED = f"same wide narrow ptrto ptrtoelem ptrstoelem elem {VECTOR_PARTS}".split()
CONSTRAINTS = {0: "any", 1: "anyint", 2: "anyfp", 3: "anyvec", 4: "anyptr", 7: "same"}
CONSTRAINTS_23 = {
    0x00: "any", 0x01: "anyint", 0x02: "anyfp",
    0x10: "anyvec", 0x11: "anyintvec", 0x12: "anyfpvec", 0x13: "anyptrvec",
    0x21: "anyintscalar", 0x22: "anyfpscalar", 0x23: "anyptr",
}  # fmt: skip


class Descriptor(NamedTuple):
    kind: str
    number: int
    scalable: bool


class Speller:
    """Turns one intrinsic's descriptors, which list each type before its parts, into words."""

    def __init__(self, release: float, descriptors: list[Descriptor]) -> None:
        self.release = release
        self.rest = descriptors[::-1]
        self.overloads: set[int] = set()

    def types(self) -> Iterator[str]:
        while self.rest:
            yield self.type()

    def type(self) -> str:
        kind, number, scalable = self.rest.pop()
        index = number & 0xFF if self.release >= 23 else number >> 3
        high, low = number >> 16, number & 0xFFFF
        match kind:
            case "i":
                return f"i{number}"
            case "v":
                return f"{'nx' * scalable}v{number} {self.type()}"
            case "scalable":
                return f"nx{self.type()}"
            case "p":
                return f"ptr{number}" if self.release >= 17 else f"p{number} {self.type()}"
            case "s":
                return " ".join([f"s{number}", *(self.type() for _ in range(number))])
            case "x86_mmx" if self.release >= 20:
                return "v1 i64"
            case "overload":
                constraint = CONSTRAINTS_23[number >> 8] if self.release >= 23 else CONSTRAINTS[number & 7]
                return self.overload(constraint, index)
            case "anyptrstoelem" | "anyptrtoelem":
                index, reference = (low, high) if self.release >= 23 else (high, low)
                return f"{self.overload(kind, index)}:{reference}"
            case "halfvec":
                return f"part{index}:2"
            case "part":
                return f"part{low}:{high}"
            case "lanes":
                return f"lanes{index} {self.type()}"
        return f"{kind}{index}" if kind in DERIVED else kind

    def overload(self, constraint: str, index: int) -> str:
        # Up to LLVM 8 a repeated type looks like its first use.
        if constraint == "same" or index in self.overloads:
            return f"same{index}"
        self.overloads.add(index)
        return f"{constraint}{index}"


class LibLlvm:
    def __init__(self, release: float, path: Path) -> None:
        self.release = release
        self.library = ctypes.CDLL(str(path))
        listing = subprocess.check_output(["nm", "-D", "--defined-only", path], text=True)
        self.symbols = [line.split()[-1].split("@")[0] for line in listing.splitlines() if "4llvm9Intrinsic" in line]
        self.get_descriptors = self.cxx_function("28getIntrinsicInfoTableEntries")
        self.get_name = self.cxx_function("11getBaseName") if release >= 13 else self.cxx_function("7getName", "Array")
        self.kinds = KINDS[max(first for first in KINDS if first <= release)].split()
        self.context = self.call("LLVMContextCreate")
        self.module = self.call("LLVMModuleCreateWithNameInContext", b"", self.context)

    def cxx_function(self, name: str, parameter: str = "") -> Any:
        prefix = f"_ZN4llvm9Intrinsic{name}"
        function = self.library[next(s for s in self.symbols if s.startswith(prefix) and parameter in s)]
        function.restype = c_char_p if name == "11getBaseName" else None
        return function

    def call(self, name: str, *arguments: object) -> c_void_p:
        """Calls a function that returns a pointer."""
        function = getattr(self.library, name)
        function.restype = c_void_p
        return c_void_p(function(*arguments))

    def name(self, intrinsic: int) -> str:
        if self.release >= 13:
            return str(self.get_name(intrinsic).decode())
        string = ctypes.create_string_buffer(32)  # A std::string starts with its data pointer.
        self.get_name(string, intrinsic, None, c_size_t(0))
        return ctypes.string_at(struct.unpack_from("P", string)[0]).decode()

    def descriptors(self, intrinsic: int) -> list[Descriptor]:
        layout = struct.Struct("II?3x" if self.release >= 11 else "II")
        vector, header, capacity = ctypes.create_string_buffer(8192), 32, 512  # A SmallVector.
        start = ctypes.addressof(vector) + header
        if self.release >= 7:
            struct.pack_into("PII", vector, 0, start, 0, capacity)
        else:
            struct.pack_into("PPP", vector, 0, start, start, start + capacity * layout.size)
        returned = [ctypes.create_string_buffer(64)] if self.release >= 23 else []
        self.get_descriptors(*returned, intrinsic, vector)
        if self.release >= 7:
            size = struct.unpack_from("PI", vector)[1] * layout.size
        else:
            size = struct.unpack_from("PP", vector)[1] - start
        rows = layout.iter_unpack(ctypes.string_at(start, size))
        return [Descriptor(self.kinds[kind], number, any(scalable)) for kind, number, *scalable in rows]

    def immediates(self, intrinsic: int, overloads: int, parameters: int) -> list[int]:
        """The positions, from 1, of the `immarg` parameters."""
        if self.release < 9:
            return []
        # Every derived type can be made from this one: 840 divides by 2 to 8.
        sample = self.call("LLVMVectorType", self.call("LLVMInt32TypeInContext", self.context), 840)
        types = (c_void_p * overloads)(*[sample] * overloads)
        function = self.call("LLVMGetIntrinsicDeclaration", self.module, intrinsic, types, c_size_t(overloads))
        immarg = c_uint(self.library.LLVMGetEnumAttributeKindForName(b"immarg", c_size_t(6)))
        positions = range(1, parameters + 1)
        if self.release < 21:
            return [at for at in positions if self.call("LLVMGetEnumAttributeAtIndex", function, at, immarg).value]
        # Later releases leave the attributes off a declaration whose types do not fit.
        function_type = self.call("LLVMGlobalGetValueType", function)
        attributes = ctypes.byref(self.call(GET_ATTRIBUTES, self.context, intrinsic, function_type))
        return [at for at in positions if self.library[HAS_ATTRIBUTE](attributes, at, immarg) & 0xFF]

    def signature(self, intrinsic: int) -> str:
        speller = Speller(self.release, self.descriptors(intrinsic))
        types = list(speller.types())
        for at in self.immediates(intrinsic, len(speller.overloads), len(types) - 1):
            types[at] = f"imm {types[at]}"
        return " ".join(types)


def read_intrinsics(release: str, folder: Path) -> dict[str, str]:
    """The signature of each intrinsic of the release installed in `folder`, by name."""
    path = next((folder / "lib").glob("libLLVM-*.so"), None)
    if path is None:
        raise FileNotFoundError(f"{folder} has no lib/libLLVM-*.so")
    llvm = LibLlvm(float(release), path)
    signatures: dict[str, str] = {}
    intrinsic, name = 0, ""
    while name != LAST_INTRINSIC:
        intrinsic += 1
        name = llvm.name(intrinsic)
        signatures[name] = llvm.signature(intrinsic)
    return signatures
