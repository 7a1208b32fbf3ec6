"""The exceptions."""

from __future__ import annotations

from typing import NamedTuple


class Position(NamedTuple):
    """Where in the input an error lies. Text has a line, a column and an offset; bitcode has a bit."""

    line: int | None
    """Counted from 1."""
    column: int | None
    """In characters, counted from 1."""
    offset: int | None
    """In bytes from the start."""
    bit: int | None
    """Counted from the start of the raw bitcode within any wrapper."""


class Error(Exception):
    """A call failed. As a string it is what the command prints. Only a bug in llconv raises this very class."""

    status: int = 4
    """The command's exit status."""
    code: str = "internal"
    """Names the kind of failure, and never changes."""
    message: str = ""
    """One sentence, without the input's name, the position or the code."""
    position: Position | None = None
    nearest_release: str | None = None
    """For a refusal, the release closest to the target that has the construct."""


class InvalidInput(Error):
    """The input is damaged, invalid, beyond a limit or the timeout, or not LLVM IR."""

    status = 1


class UsageError(Error, ValueError):
    """A keyword or its value makes no sense."""

    status = 2


class Refused(Error):
    """The target cannot express the module, or the flags forbid a loss."""

    status = 3


def make(
    status: int,
    shown: str,
    code: str,
    message: str,
    position: tuple[int | None, int | None, int | None, int | None] | None,
    nearest_release: str | None,
) -> Error:
    """The native module calls this."""
    error = {kind.status: kind for kind in (InvalidInput, UsageError, Refused, Error)}[status](shown)
    error.code, error.message, error.nearest_release = code, message, nearest_release
    error.position = Position(*position) if position else None
    return error
