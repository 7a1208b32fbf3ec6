"""Measures the installed package on one small module: the time of a call, threads, and memory over many calls.

python bindings/python/benches/calls.py FILE [CALLS]
"""

import resource
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import llconv


def convert(data: bytes, calls: int) -> None:
    for _ in range(calls):
        llconv.convert(data, to="7")


def calls_per_second(data: bytes, threads: int, calls: int = 1000) -> float:
    start = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(convert, [data] * threads, [calls] * threads))
    return threads * calls / (time.perf_counter() - start)


def main() -> None:
    data, calls = Path(sys.argv[1]).read_bytes(), int(sys.argv[2]) if len(sys.argv) > 2 else 100_000
    rounds = [(calls_per_second(data, 1), calls_per_second(data, 2)) for _ in range(7)]
    one, two = (statistics.median(rates) for rates in zip(*rounds))
    print(f"one thread: {one:.0f} calls/s; two threads: {two:.0f} calls/s, {two / one:.2f} times as many")
    for done in range(calls // 5, calls + 1, calls // 5):
        convert(data, calls // 5)
        print(f"peak after {done} calls: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss} KiB")


if __name__ == "__main__":
    main()
