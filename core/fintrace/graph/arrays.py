"""Sets of entities as sorted arrays, and rows of Arrow files read by position."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
# Entity numbers, sorted and distinct.
Nodes = Ints
NOBODY: Nodes = np.empty(0, np.int32)


def nodes_of(numbers: Iterable[int]) -> Nodes:
    return np.array(sorted(set(numbers)), np.int32)


def run_starts(ordered: Ints) -> Mask:
    """True at the first of each run of equal values."""
    first = np.empty(len(ordered), np.bool_)
    first[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return first


def distinct(numbers: Ints) -> Nodes:
    # Several times faster than np.unique, which hashes and then sorts.
    ordered = numbers.copy()
    ordered.sort()
    return ordered[run_starts(ordered)]


def union(*sets: Ints) -> Nodes:
    return distinct(np.concatenate(sets)) if sets else NOBODY


def among(numbers: Ints, nodes: Nodes) -> Mask:
    """Which of `numbers` are in `nodes`."""
    if not len(nodes):
        return np.zeros(len(numbers), np.bool_)
    found: Mask = nodes.take(nodes.searchsorted(numbers), mode="clip") == numbers
    return found


def holds(nodes: Nodes, node: int) -> bool:
    # A Python int would make numpy convert the whole array to its width.
    position = nodes.searchsorted(nodes.dtype.type(node))
    return bool(position < len(nodes) and nodes[position] == node)


def common(left: Nodes, right: Nodes) -> Nodes:
    return left[among(left, right)]


def without(left: Nodes, right: Nodes) -> Nodes:
    return left[~among(left, right)]


def spans(starts: Ints, ends: Ints) -> Ints:
    """Every position from each start up to its end."""
    counts = ends - starts
    positions: Ints = (ends - counts.cumsum()).repeat(counts)
    positions += np.arange(len(positions))
    return positions


def span_of(ordered: Ints, value: int) -> slice:
    """Where a sorted array holds a value."""
    needle = ordered.dtype.type(value)
    return slice(ordered.searchsorted(needle), ordered.searchsorted(needle, "right"))


class ArrowRows:
    """A memory-mapped Arrow file. Only the rows asked for are ever decoded."""

    def __init__(self, path: Path) -> None:
        self.table = pa.ipc.open_file(pa.memory_map(str(path))).read_all()
        batches = self.table.to_batches()
        self._starts = [0, *accumulate(batch.num_rows for batch in batches)]
        self._columns = [dict(zip(b.schema.names, b.columns, strict=True)) for b in batches]

    def get(self, position: int, *columns: str) -> list[Any]:
        batch = bisect_right(self._starts, position) - 1
        offset = position - self._starts[batch]
        return [self._columns[batch][column][offset].as_py() for column in columns]
