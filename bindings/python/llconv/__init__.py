"""Reads LLVM IR from any release, as bitcode or text, and writes it for any other.

>>> b"declare void @free(i8*)" in convert("declare void @free(ptr)", to="7", text=True).output
True
"""

from __future__ import annotations

import json
from dataclasses import dataclass, fields
from typing import Any, Literal

from . import _native
from ._errors import Error, InvalidInput, Position, Refused, UsageError
from ._request import Flag, Source, request

__all__ = [
    "Error",
    "Flag",
    "InvalidInput",
    "Loss",
    "Position",
    "Refused",
    "Result",
    "Source",
    "UsageError",
    "convert",
    "info",
]
__version__: str = _native.VERSION


@dataclass(frozen=True)
class Loss:
    """One kind of construct that a translation did not keep as it was."""

    code: str
    """Names the rule behind it, and never changes."""
    kind: Literal["dropped", "warning"]
    construct: str
    """A description for people."""
    count: int
    function: str | None
    """The first function, or other global, that held it."""


@dataclass(frozen=True)
class Result:
    """What `convert` made."""

    output: bytes
    """What the command would write to its output."""
    report_json: str
    """What the command would write for `--report`."""
    summary: str
    """What the command would print on standard error, such as what was lost. It may be empty."""

    @property
    def report(self) -> dict[str, Any]:
        """`report_json`, parsed."""
        return dict(json.loads(self.report_json))

    @property
    def losses(self) -> list[Loss]:
        """What was dropped, and then the warnings."""
        return [Loss(*(loss[field.name] for field in fields(Loss))) for loss in self.report["losses"]]

    @property
    def consumer_options(self) -> list[str]:
        """Flags that the consumer needs for what the IR cannot say, such as libNVVM's `-ftz=1`."""
        return list(self.report.get("consumer_options", ()))

    def __repr__(self) -> str:
        return f"<llconv.Result of {len(self.output)} bytes with {len(self.losses)} losses>"


def convert(
    data: Source, *, to: str | int = "latest", text: bool = False, strict: bool = False, **flags: Flag
) -> Result:
    """Does what `llconv convert` does to bitcode, text or a container. Other threads run meanwhile.

    `data` is bytes, a string of IR, or a `pathlib.Path`. The keywords are the command's flags, with `_` for `-`:
    `strip_debug=True`, `expand=["llvm.smax.*"]`, `timeout=2.5`, `jobs=1`, `from_="3.8"`.

    Raises `InvalidInput`, `Refused` or `UsageError`, and `OSError` for a path that cannot be read.
    """
    return Result(*_native.convert(request(data, {"to": to, "text": text, "strict": strict, **flags})))


def info(data: Source, **flags: Flag) -> dict[str, Any]:
    """What `llconv info --json` prints, parsed. The arguments and exceptions are those of `convert`."""
    return dict(json.loads(_native.info(request(data, flags))))
