"""Turns a call's arguments into bytes and the command's flags."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Union

Source = Union[bytes, bytearray, memoryview, str, os.PathLike[str]]
"""Bytes are a file's contents, a string is IR as text, and a path names a file."""

Flag = Union[bool, str, int, float, bytes, os.PathLike[str], Iterable[str], None]
"""True gives a flag, False and None leave it out, and a list repeats it. Only `declare` takes bytes."""


class Request(NamedTuple):
    data: bytes
    path: str | None
    flags: list[str]
    declarations: bytes | None


def request(source: Source, keywords: Mapping[str, Flag]) -> Request:
    keywords, path = dict(keywords), None
    if isinstance(source, os.PathLike):
        path = os.fspath(source)
        with open(path, "rb") as file:
            data = file.read()
        keywords["name"] = keywords.get("name") or os.fsencode(path).decode(errors="replace")
    elif isinstance(source, str):
        data = source.encode(errors="surrogateescape")
    else:
        data = source if isinstance(source, bytes) else bytes(memoryview(source))
    declarations = keywords.get("declare")
    if isinstance(declarations, bytes):
        keywords["declare"] = "<declare>"
    else:
        declarations = None
    return Request(data, path, [flag for item in keywords.items() for flag in flags(*item)], declarations)


def flags(keyword: str, value: Flag) -> list[str]:
    # Python reserves `from`, so that is spelled `from_`.
    flag = "--" + keyword.rstrip("_").replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    if isinstance(value, (str, int, float)):
        return [f"{flag}={value}"]
    if isinstance(value, (bytes, os.PathLike)):
        return [f"{flag}={os.fsdecode(value)}"]
    return [f"{flag}={item}" for item in value]
