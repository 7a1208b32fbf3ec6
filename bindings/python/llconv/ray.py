"""Translates a column of a Ray dataset, for corpora that outgrow a machine. It needs `pip install llconv[ray]`."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

import llconv

from . import _native
from ._request import Flag, request

if TYPE_CHECKING:
    from ray.data import Dataset

__all__ = ["convert"]


def convert(
    dataset: Dataset,
    column: str = "content",
    *,
    error_column: str = "error",
    ray_options: Mapping[str, Any] | None = None,
    **flags: Flag,
) -> Dataset:
    """The dataset with `column` translated, and one more column for errors. Like all of Ray Data, it is lazy.

    `column` holds bytes or text, and comes out as bytes. A row that fails has null there, and the command's message
    in `error_column`; other rows have null in that. The other columns stay as they are.

    `flags` are the keywords of `llconv.convert`, and a wrong one raises `llconv.UsageError` at once. `ray_options`
    go to `Dataset.map_batches`.
    """
    # Ray gives a task one core.
    flags = {"jobs": 1, **flags}
    declare = flags.get("declare")
    if isinstance(declare, (str, Path)):
        # Other nodes may not have the file.
        flags["declare"] = Path(declare).read_bytes()
    _native.check_flags(request(b"", flags))
    translate = partial(_translate, column=column, error_column=error_column, flags=flags)
    return dataset.map_batches(translate, batch_format="pyarrow", **(ray_options or {}))


def _translate(batch: Any, column: str, error_column: str, flags: dict[str, Any]) -> Any:
    if error_column in batch.column_names:
        raise ValueError(f"the dataset has a column {error_column!r} already; name another with error_column")
    rows = [_translate_row(cell.as_py(), flags) for cell in batch.column(column)]
    outputs = pa.array([output for output, _ in rows], pa.large_binary())
    errors = pa.array([error for _, error in rows], pa.string())
    return batch.set_column(batch.column_names.index(column), column, outputs).append_column(error_column, errors)


def _translate_row(data: bytes | str | None, flags: dict[str, Any]) -> tuple[bytes | None, str | None]:
    if data is None:
        return None, "error: the row is null"
    try:
        return llconv.convert(data, **flags).output, None
    except llconv.Error as error:
        return None, str(error)
