#!/usr/bin/env python3
"""Compiles what `llconv convert --to nvvm` wrote to PTX, with NVIDIA's libNVVM. It needs no GPU."""

import argparse
import ctypes
import json
import sys
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("bitcode", type=Path)
parser.add_argument("--report", type=Path, required=True, help="what llconv wrote for --report")
parser.add_argument("--arch", required=True, help="such as sm_90")
parser.add_argument("--toolkit", type=Path, required=True, help="a folder with libnvvm.so and libdevice in it")
given = parser.parse_args()

flags = [f"-arch={given.arch.replace('sm_', 'compute_')}", *json.loads(given.report.read_text())["consumer_options"]]
options = (ctypes.c_char_p * len(flags))(*map(str.encode, flags))
nvvm, program, size = ctypes.CDLL(str(next(given.toolkit.rglob("libnvvm.so*")))), ctypes.c_void_p(), ctypes.c_size_t()
kernels, libdevice = given.bitcode.read_bytes(), next(given.toolkit.rglob("libdevice.10.bc")).read_bytes()

nvvm.nvvmCreateProgram(ctypes.byref(program))
nvvm.nvvmAddModuleToProgram(program, kernels, ctypes.c_size_t(len(kernels)), b"kernels")
nvvm.nvvmLazyAddModuleToProgram(program, libdevice, ctypes.c_size_t(len(libdevice)), b"libdevice")
failed = nvvm.nvvmVerifyProgram(program, len(flags), options) or nvvm.nvvmCompileProgram(program, len(flags), options)

what = "ProgramLog" if failed else "CompiledResult"
nvvm[f"nvvmGet{what}Size"](program, ctypes.byref(size))
text = ctypes.create_string_buffer(size.value)
nvvm[f"nvvmGet{what}"](program, text)
if failed:
    sys.exit(text.value.decode())
print(text.value.decode())
