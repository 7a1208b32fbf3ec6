"""Asks one release's back ends for their data layouts, processors and features, on 64-bit Linux.

A release with a libLLVM is asked through it. Others are asked through `llc`, which does not tell what a name implies.
"""

import ctypes
import os
import re
import struct
import subprocess
import tempfile
from ctypes import byref, c_char_p, c_size_t, c_void_p
from pathlib import Path

# What each processor and `+feature` implies, directly or not. None where the release cannot be asked.
Names = dict[str, set[str] | None]

TARGET_MACHINE_BYTES = 2048
# A subtarget keeps its string of features. At one length, the words that describe the string are never zero.
FEATURE_STRING_BYTES = 100


class StringRef(ctypes.Structure):
    _fields_ = (("data", c_char_p), ("size", c_size_t))


def string_ref(text: str) -> StringRef:
    return StringRef(text.encode(), len(text))


def names_in_help(text: str) -> list[str]:
    processors, _, features = text.partition("Available features")
    row = re.compile(r"^  (\S+) +- ", re.MULTILINE)
    return sorted({*row.findall(processors), *(f"+{name}" for name in row.findall(features.split("Use +feature")[0]))})


class Llc:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "bin/llc"

    def run(self, triple: str, *flags: str) -> str:
        command: list[Path | str] = [self.path, f"-mtriple={triple}", *flags, "-o", "-"]
        done = subprocess.run(command, input="", text=True, capture_output=True, check=False)
        return done.stdout + done.stderr

    def layout(self, triple: str) -> str | None:
        found = re.search(r'target datalayout = "(.*)"', self.run(triple, "-print-after-all"))
        return found[1] if found else None

    def names(self, triple: str, _former: list[str]) -> Names:
        return dict.fromkeys(names_in_help(self.run(triple, "-mattr=help")))


class BackEnds:
    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path))
        listing = subprocess.check_output(["nm", "-D", "--defined-only", path], text=True)
        for symbol in re.findall(r"\bLLVMInitialize\w+Target(?:Info|MC)?\b", listing):
            self.library[symbol]()
        self.set_features = self.library[re.findall(r"_ZN4llvm15MCSubtargetInfo18setDefaultFeatures\w+", listing)[0]]

    def call(self, name: str, *arguments: object) -> c_void_p:
        function = self.library[name]
        function.restype = c_void_p
        return c_void_p(function(*arguments))

    def machine(self, triple: str, processor: str = "", features: str = "") -> c_void_p | None:
        target, error = c_void_p(), c_char_p()
        if self.library.LLVMGetTargetFromTriple(triple.encode(), byref(target), byref(error)):
            return None
        strings = (text.encode() for text in (triple, processor, features))
        return self.call("LLVMCreateTargetMachine", target, *strings, 0, 0, 0)

    def output_of_child(self, triple: str, processor: str = "", features: str = "") -> str:
        """The layout, after what the back end says. It may end the process, and it gives its help only once."""
        with tempfile.TemporaryFile() as output:
            if not (child := os.fork()):
                os.dup2(output.fileno(), 2)
                if machine := self.machine(triple, processor, features):
                    layout = self.call(
                        "LLVMCopyStringRepOfTargetData", self.call("LLVMCreateTargetDataLayout", machine)
                    )
                    os.write(2, b"\nlayout " + ctypes.string_at(layout))
                os._exit(0)
            os.waitpid(child, 0)
            output.seek(0)
            return output.read().decode()

    def layout(self, triple: str) -> str | None:
        return self.output_of_child(triple).partition("\nlayout ")[2] or None

    def subtarget(self, triple: str, processor: str = "") -> int:
        """The address of a machine's `MCSubtargetInfo`, which starts with a table of methods and the triple."""
        machine = self.machine(triple, processor)
        assert machine
        with open("/proc/self/mem", "rb", buffering=0) as memory:
            for (address,) in struct.iter_unpack("P", ctypes.string_at(machine, TARGET_MACHINE_BYTES)):
                try:
                    _, text, size = struct.unpack("PPN", os.pread(memory.fileno(), 24, address))
                    if size == len(triple) and os.pread(memory.fileno(), size, text) == triple.encode():
                        return int(address)
                except (OSError, OverflowError, struct.error):
                    continue
        raise LookupError(f"no MCSubtargetInfo in the machine for {triple}")

    def takes(self, triple: str, processor: str) -> bool:
        return self.output_of_child(triple, processor).startswith("\nlayout ")

    def names(self, triple: str, former: list[str]) -> Names:
        """Gives a subtarget each name alone, and sees which bits that sets. Help leaves some `former` processors out."""
        names = names_in_help(self.output_of_child(triple, features="+help"))
        if not names:
            return {}
        names += [name for name in former if name not in names and self.takes(triple, name)]
        subtarget = self.subtarget(triple)
        size = ctypes.CDLL(None).malloc_usable_size(c_void_p(subtarget)) // 8
        # Later releases take a processor to tune for as well.
        tuning = [string_ref("")] * self.set_features.__name__.endswith("S1_S1_")

        def words(address: int) -> tuple[int, ...]:
            return struct.unpack(f"{size}Q", ctypes.string_at(address, size * 8))

        def words_with(name: str) -> tuple[int, ...]:
            processor, features = ("", name) if name.startswith("+") else (name, "")
            padded = string_ref(features.ljust(FEATURE_STRING_BYTES, ","))
            self.set_features(c_void_p(subtarget), string_ref(processor), *tuning, padded)
            return words(subtarget)

        unset = [index for index, word in enumerate(words_with("")) if word == 0]

        def bits(state: tuple[int, ...]) -> int:
            return sum(state[index] << 64 * index for index in unset)

        masks = {name: bits(words_with(name)) for name in names}
        if triple == "aarch64":
            # Only the making of a machine resolves its aliases.
            masks |= {name: bits(words(self.subtarget(triple, name))) for name, mask in masks.items() if not mask}
        features = {name: mask for name, mask in masks.items() if name.startswith("+")}
        return {
            name: {feature for feature, mask in features.items() if feature != name and mask & own == mask}
            for name, own in masks.items()
        }


def open_release(folder: Path) -> Llc | BackEnds:
    path = next((folder / "lib").glob("libLLVM-*.so"), None)
    return BackEnds(path) if path else Llc(folder)
