"""The parties of a link table: its distinct pairs of id and name."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from fintrace.graph import sources
from fintrace.ingest import arrays
from fintrace.ingest.arrays import NULL, Ints, Mask
from fintrace.ingest.cleaning import clean_ids, clean_names, is_placeholder
from fintrace.ingest.table import Table
from fintrace.ingest.writer import NO_DETAILS, SourceWriter

_NEVER = np.iinfo(np.int32).max


def _encode(
    table: Table, roles: tuple[str, str], clean: Callable[[pa.Array], pa.Array]
) -> tuple[pa.Array, Ints]:
    """The distinct values of two columns, "" first, and a row of codes for each column."""
    present = [at for at, role in enumerate(roles) if role in table.cells]
    chunks = [chunk for at in present for chunk in table.cells[roles[at]].chunks]
    raw, found = arrays.distinct(pa.chunked_array([arrays.strings([""]), *chunks]))
    values = clean(raw)
    if values is not raw:
        values, merged = arrays.distinct(values)
        found = merged[found]
    codes = np.zeros((2, len(table.rows)), np.int32)
    codes[present] = found[1:].reshape(len(present), len(table.rows))
    return values, codes


class Ends:
    """Who stands at each end of each row. Arrays have one row for sources and one for targets."""

    def __init__(self, table: Table, out: SourceWriter) -> None:
        self._out = out
        self._names, self._name = _encode(table, ("source", "target"), clean_names)
        self._ids, self._id = _encode(table, ("source_id", "target_id"), clean_ids)
        self._first_list = len(self._names)

        self._id[is_placeholder(self._ids, "blank")[self._id]] = 0
        # Neither a name nor an id. A placeholder is not missing: it says that nobody is known.
        self.missing: Mask = (self._name == 0) & (self._id == 0)
        blank, nobody = (is_placeholder(self._names, kind) for kind in ("blank", "nobody"))
        nobody[0] = False
        out.placeholders.update(self._names.filter(arrays.booleans(blank | nobody)).to_pylist())
        self._id[nobody[self._name]] = 0
        self._name[(blank | nobody)[self._name]] = 0

    def swap(self, rows: Mask) -> None:
        for both in (self._name, self._id, self.missing):
            both[:, rows] = both[::-1, rows]

    def drop_targets(self, rows: Mask) -> None:
        self._name[1, rows] = self._id[1, rows] = 0

    def target_is_unnamed(self) -> Mask:
        return ~self._name[1, :].astype(bool)

    def make_lists(self, rows: Mask) -> None:
        """Turns the targets of these rows into lists, each under the one name that it goes by."""
        written, codes = np.unique(self._name[1, rows], return_inverse=True)
        names = [self._out.add_list(self._names[code].as_py()) for code in written.tolist()]
        lists = list(dict.fromkeys(names))
        self._name[1, rows] = np.array([self._first_list + lists.index(n) for n in names])[codes]
        self._id[1, rows] = 0
        self._names = pa.concat_arrays([self._names, arrays.strings(lists)])

    def write(self, records: Ints, rejected_rows: Ints) -> Ints:
        """Writes the parties, and gives the party number at each end, or NULL.

        Each row has a record number or the number of a rejected row; NULL where it has not.
        """
        size = len(self._names)
        if len(self._ids) == 1:
            pairs, codes = np.arange(size), self._name
        else:
            keys = self._id.astype(np.int64) * size + self._name
            values, codes = arrays.distinct(arrays.integers(keys.ravel()))
            pairs, codes = arrays.numbers(values), codes.reshape(2, -1)
        record, rejected_row = (_first(codes, by, len(pairs)) for by in (records, rejected_rows))
        used = (pairs != 0) & ((record != NULL) | (rejected_row != NULL))
        numbers = np.where(used, np.cumsum(used) - 1 + self._out.parties, NULL).astype(np.int32)

        ids, names = np.divmod(pairs[used], size)
        count = len(names)
        empty = pa.ListArray.from_arrays(
            arrays.integers(np.zeros(count + 1, np.int32)), arrays.strings([])
        )
        is_list = np.where(names >= self._first_list, 0, NULL)
        columns = dict.fromkeys(NO_DETAILS, empty) | {
            "record": arrays.integers(record[used]),
            "id": self._ids.take(arrays.integers(np.where(ids, ids, NULL))),
            "name": self._names.take(arrays.integers(np.where(names, names, NULL))),
            "declared": arrays.booleans(np.zeros(count, bool)),
            "type": arrays.strings(["list"]).take(arrays.integers(is_list)),
            "rejected_row": arrays.integers(rejected_row[used]),
        }
        self._out.add_parties(arrays.from_columns(sources.PARTIES, count, columns))
        return numbers[codes]


def _first(codes: Ints, numbers: Ints, size: int) -> Ints:
    """For each code, the lowest number of a row that has it at either end, or NULL."""
    lowest = np.full(size, _NEVER, np.int32)
    rows = numbers != NULL
    for end in codes:
        np.minimum.at(lowest, end[rows], numbers[rows])
    lowest[lowest == _NEVER] = NULL
    return lowest
