"""The package shares its process: with another LLVM, with threads, and with children."""

import faulthandler
import multiprocessing
import os
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import llconv
import llvmlite.binding

PLAIN = "define i32 @get(ptr %p) {\n  %v = load i32, ptr %p\n  ret i32 %v\n}\n"


def test_damaged_files_end_no_process_that_has_llvm_too(programs, capfd):
    dice, outcomes = random.Random(0), Counter()
    files = [PLAIN.encode(), *(path.read_bytes() for path in sorted(programs.glob("*.bc")))]
    for _ in range(int(os.environ.get("LLCONV_DAMAGED", "500"))):
        data = bytearray(dice.choice(files))
        for _ in range(dice.choice([1, 1, 2, 8])):
            data[dice.randrange(len(data))] ^= 1 << dice.randrange(8)
        try:
            llconv.convert(data, to=dice.choice(["3.2", "7", "14", "23"]), text=dice.random() < 0.5)
            outcomes["converted"] += 1
        except (llconv.InvalidInput, llconv.Refused):
            outcomes["raised"] += 1
    assert outcomes["converted"] and outcomes["raised"] and capfd.readouterr() == ("", "")
    module = llvmlite.binding.parse_bitcode(llconv.convert(PLAIN, to="14").output)
    assert module.get_function("get").name == "get"


def test_other_threads_run_during_a_call(tmp_path):
    # The call waits for this thread to write the pipe, which it could not if the call held the GIL.
    os.mkfifo(pipe := tmp_path / "declared.ll")
    faulthandler.dump_traceback_later(120, exit=True)
    with ThreadPoolExecutor() as pool:
        call = pool.submit(llconv.convert, "declare void @gate(ptr)", to="14", text=True, declare=pipe)
        pipe.write_text("declare void @gate(double*)")
    faulthandler.cancel_dump_traceback_later()
    assert b"(double*)" in call.result().output


def convert_large_module():
    return llconv.convert("".join(PLAIN.replace("get", f"get{index}") for index in range(2500)), jobs=3).output


def test_threads_end_with_the_call_and_a_forked_child_starts_its_own():
    before = set(os.listdir("/proc/self/task"))
    expected = convert_large_module()
    assert set(os.listdir("/proc/self/task")) <= before
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(convert_large_module).get(timeout=120) == expected
