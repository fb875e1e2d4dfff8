"""Conversions between Python, numpy and Arrow.

`pyarrow.array`, `pyarrow.scalar` and `to_numpy` all import pandas, which takes longer than most
imports do. These conversions do not.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Mask = NDArray[np.bool_]

# Rows converted or written at a time, which bounds the memory that a step needs.
BATCH_ROWS = 250_000
# In `Ints`: no value. Arrow holds a null in its place.
NULL = -1


def _bits(mask: Mask) -> pa.Buffer:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))


def strings(values: Sequence[str | None]) -> pa.Array:
    encoded = [(value or "").encode() for value in values]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    valid = _bits(np.array([value is not None for value in values], dtype=bool))
    buffers = [valid, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(values), buffers)


def integers(values: NDArray[Any]) -> pa.Array:
    """Negative numbers become nulls."""
    buffers = [_bits(values >= 0), pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def booleans(mask: Mask) -> pa.Array:
    return pa.Array.from_buffers(pa.bool_(), len(mask), [None, _bits(mask)])


def numbers(column: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """A column of numbers that has no nulls."""
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    return np.concatenate([np.empty(0, np.uint8), *(np.from_dlpack(c) for c in chunks if len(c))])


def mask(column: pa.Array | pa.ChunkedArray) -> Mask:
    """A column of booleans that has no nulls."""
    return numbers(column.cast(pa.uint8())).view(bool)


def distinct(column: pa.Array | pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    """A column's distinct values, and the position among them of each row's value."""
    encoded = pc.dictionary_encode(column)
    chunks = encoded.chunks if isinstance(encoded, pa.ChunkedArray) else [encoded]
    return chunks[-1].dictionary, numbers(pa.chunked_array([chunk.indices for chunk in chunks]))


def from_columns(schema: pa.Schema, size: int, columns: Mapping[str, Any]) -> pa.Table:
    """A table whose columns are null unless given."""
    return pa.Table.from_arrays(
        [columns[f.name] if f.name in columns else pa.nulls(size, f.type) for f in schema],
        schema=schema,
    )


def from_rows(schema: pa.Schema, rows: Iterable[Mapping[str, Any]]) -> pa.Table:
    """A table of one or more rows, whose fields are null unless given."""
    lines = "\n".join(map(json.dumps, rows)).encode()
    return pyarrow.json.read_json(
        pa.BufferReader(lines),
        pyarrow.json.ReadOptions(block_size=1 << 24),
        pyarrow.json.ParseOptions(explicit_schema=schema),
    )
