"""LLVM's back end for NVPTX, libNVVM and ptxas, on 64-bit Linux. None needs a GPU."""

import ctypes
import os
import pickle
import re
import resource
import signal
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import TypeVar

Question = TypeVar("Question")
Answer = TypeVar("Answer")

TRIPLE = "nvptx64-nvidia-cuda"
LAYOUT = (
    "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-"
    "v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
)
GPUS = [f"{number}{variant}" for number in range(30, 130) for variant in ("", "f", "a")]
# The modern dialect of the libraries that cannot be asked for it.
FIRST_MODERN_RELEASE = 18


def surviving(
    ask: Callable[[Question], Answer], questions: Sequence[Question], seconds: float = 0.5
) -> list[Answer | None]:
    """Asks in a child process, since compilers crash or loop on what they lack. Such a question gets None."""
    answers: list[Answer | None] = []
    while len(answers) < len(questions):
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            try:
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
                answering = os.fdopen(writing, "wb")
                for question in questions[len(answers) :]:
                    signal.setitimer(signal.ITIMER_PROF, seconds)
                    pickle.dump(ask(question), answering)
                    answering.flush()
            finally:
                os._exit(0)
        os.close(writing)
        with os.fdopen(reading, "rb") as pipe:
            while pipe.peek(1):
                answers.append(pickle.load(pipe))
        os.waitpid(child, 0)
        answers += [None] * (len(answers) < len(questions))
    return answers


class BackEnd:
    """One release's libLLVM."""

    def __init__(self, folder: Path) -> None:
        self.release = int(folder.name)
        path = max(folder.glob("lib/libLLVM*.so*"), key=lambda path: path.stat().st_size)
        self.library = ctypes.CDLL(str(path))
        for part in ("TargetInfo", "Target", "TargetMC", "AsmPrinter"):
            self.call(f"InitializeNVPTX{part}")
        self.target = c_void_p()
        self.call("GetTargetFromTriple", TRIPLE.encode(), byref(self.target), None)
        self.features = max(re.findall(rb"\bptx\d\d\b", path.read_bytes()))
        self.machines: dict[str, c_void_p] = {}

    def call(self, name: str, *arguments: object) -> c_void_p:
        function = self.library[f"LLVM{name}"]
        function.restype = c_void_p
        return c_void_p(function(*arguments))

    def compile(self, text: str, gpu: str) -> tuple[str, str] | None:
        """The module as LLVM prints it once it has upgraded it, and its PTX."""
        if gpu not in self.machines:
            machine = (TRIPLE.encode(), f"sm_{gpu}".encode(), b"+" + self.features, 2, 0, 0)
            self.machines[gpu] = self.call("CreateTargetMachine", self.target, *machine)
        source = f'target triple = "{TRIPLE}"\n{text}'.encode()
        buffer = self.call("CreateMemoryBufferWithMemoryRangeCopy", source, c_size_t(len(source)), b"")
        context, module, message, output = self.call("ContextCreate"), c_void_p(), c_char_p(), c_void_p()
        if self.library.LLVMParseIRInContext(context, buffer, byref(module), byref(message)):
            return None
        if self.library.LLVMVerifyModule(module, 2, byref(message)):
            return None
        self.call("SetModuleDataLayout", module, self.call("CreateTargetDataLayout", self.machines[gpu]))
        printed = ctypes.string_at(self.call("PrintModuleToString", module)).decode()
        self.call("TargetMachineEmitToMemoryBuffer", self.machines[gpu], module, 0, byref(message), byref(output))
        ptx = ctypes.string_at(self.call("GetBufferStart", output), self.library.LLVMGetBufferSize(output)).decode()
        self.call("ContextDispose", context)
        return printed, ptx


class Toolkit:
    """A folder that is named after a CUDA release, such as 12.9, and holds its libNVVM and `bin/ptxas`."""

    def __init__(self, folder: Path) -> None:
        self.name, self.ptxas = folder.name, folder / "bin/ptxas"
        self.version = tuple(map(int, folder.name.split(".")))
        self.library = ctypes.CDLL(str(next(folder.rglob("libnvvm.so*"))))
        numbers = [c_int() for _ in range(4)]
        self.library.nvvmIRVersion(*map(byref, numbers))
        self.ir_version = [number.value for number in numbers]
        usage = subprocess.check_output([self.ptxas, "--help"], text=True)
        empty = {gpu: self.compile("define void @f() { ret void }", gpu) for gpu in GPUS if f"'sm_{gpu}'" in usage}
        self.gpus = [gpu for gpu, (passed, ptx) in empty.items() if passed and f".target sm_{gpu}\n" in ptx]
        self.ptx_version = re.findall(r"\.version (\S+)", empty[self.gpus[-1]][1])[0]

    def dialect(self, gpu: str) -> int:
        """The LLVM release that it reads for this GPU."""
        if not hasattr(self.library, "nvvmLLVMVersion"):
            return 7 if int(gpu.rstrip("af")) < 100 else FIRST_MODERN_RELEASE
        release = c_int()
        self.library.nvvmLLVMVersion(f"compute_{gpu}".encode(), byref(release))
        return release.value

    def compile(self, text: str, gpu: str) -> tuple[bool, str]:
        """Whether it passed, and the PTX or else the log."""
        layout = LAYOUT if int(gpu.rstrip("af")) < 100 else LAYOUT.replace("-i1:", "-p6:32:32:32-i1:")
        major, minor = self.ir_version[:2]
        source = (
            f'target datalayout = "{layout}"\ntarget triple = "{TRIPLE}"\n{text}\n'
            f"!nvvmir.version = !{{!0}}\n!0 = !{{i32 {major}, i32 {minor}}}\n"
        ).encode()
        nvvm, program, size = self.library, c_void_p(), c_size_t()
        options = (c_char_p * 1)(f"-arch=compute_{gpu}".encode())
        nvvm.nvvmCreateProgram(byref(program))
        nvvm.nvvmAddModuleToProgram(program, source, c_size_t(len(source)), b"probes")
        passed = not (nvvm.nvvmVerifyProgram(program, 1, options) or nvvm.nvvmCompileProgram(program, 1, options))
        what = "CompiledResult" if passed else "ProgramLog"
        nvvm[f"nvvmGet{what}Size"](program, byref(size))
        output = ctypes.create_string_buffer(size.value + 1)
        nvvm[f"nvvmGet{what}"](program, output)
        nvvm.nvvmDestroyProgram(byref(program))
        return passed, output.value.decode(errors="replace")

    def accepted(self, blocks: list[str], gpu: str, ptx_version: str) -> list[str]:
        """The blocks of instructions that ptxas takes."""
        head = f".version {ptx_version}\n.target sm_{gpu}\n.address_size 64\n.entry k() {{\n"
        first = head.count("\n") + 1
        while blocks:
            with tempfile.NamedTemporaryFile("w", suffix=".ptx") as file:
                # The last line is at fault, so that no code is generated.
                print(head + "\n".join(blocks), "mov.b32 %nothing, 0; }", sep="\n", file=file, flush=True)
                command = [str(self.ptxas), f"-arch=sm_{gpu}", file.name, "-o", os.devnull]
                log = subprocess.run(command, capture_output=True, text=True, check=False).stderr
            faults = {int(line) - first for line in re.findall(r"line (\d+); (?:error|fatal)", log)}
            if min(faults, default=0) < 0 and "does not support .target" in log:
                return []
            if not faults or min(faults) < 0:
                raise RuntimeError(f"ptxas {self.name} for sm_{gpu}: {log[:500]}")
            is_whole, blocks = len(blocks) in faults, [block for at, block in enumerate(blocks) if at not in faults]
            if is_whole:
                break
        return blocks
