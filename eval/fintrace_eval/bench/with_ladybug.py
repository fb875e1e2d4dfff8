"""Traversal with ladybug, in several forms of Cypher, on one thread and on all.

Queries return its internal offsets, which spares it looking up a property of each node, and are
fetched as Arrow. `execute` prepares a query once and keeps the statement.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import ladybug
import numpy as np
import pyarrow as pa
from pyarrow import parquet

from fintrace.graph.arrays import Ints
from fintrace_eval.bench.contender import Rows, Variant
from fintrace_eval.bench.generate import SupplyGraph

LIBRARY = "ladybug"
_ROWS_PER_CHUNK = 100_000
_SEED = "(n0:Entity {id: $seed})"
Reader = Callable[[int, pa.Table], Rows]


def _joins(hops: int) -> str:
    steps = "".join(f"-[:SuppliedBy]->(n{hop}:Entity)" for hop in range(1, hops + 1))
    return f"MATCH {_SEED}{steps} RETURN offset(id(n{hops})), {hops}, offset(id(n{hops - 1}))"


def _recursive(semantics: str, hops: int) -> str:
    return f"MATCH {_SEED}-[e:SuppliedBy* {semantics} 1..{hops}]->(n:Entity)"


def _query(connection: ladybug.Connection, text: str, seed: int | None = None) -> pa.Table:
    result = connection.execute(text, None if seed is None else {"seed": seed})
    assert isinstance(result, ladybug.QueryResult)
    return result.get_as_arrow(_ROWS_PER_CHUNK)


def _query_as_arrow(connection: ladybug.Connection, text: str, seed: int) -> pa.Table:
    """Collects straight into Arrow, but takes no parameters and so is planned each time."""
    literal = text.replace("$seed", str(seed))
    return connection.query_as_arrow(literal, _ROWS_PER_CHUNK).get_as_arrow()


class Ladybug:
    def __init__(self, graph: SupplyGraph, scratch: Path) -> None:
        self._database = ladybug.Database(scratch / "ladybug")
        self._connections = {
            "all threads": ladybug.Connection(self._database),
            "1 thread": ladybug.Connection(self._database, num_threads=1),
        }
        loader = self._connections["all threads"]
        loader.execute("CREATE NODE TABLE Entity (id INT64 PRIMARY KEY)")
        loader.execute("CREATE REL TABLE SuppliedBy (FROM Entity TO Entity)")
        tables: dict[str, dict[str, Ints]] = {
            "Entity": {"id": np.arange(len(graph.names))},
            "SuppliedBy": {"from": graph.customers, "to": graph.suppliers},
        }
        for name, columns in tables.items():
            path = scratch / f"{name}.parquet"
            parquet.write_table(pa.table({k: v.astype(np.int64) for k, v in columns.items()}), path)
            quoted = path.as_posix().replace("'", "\\'")
            loader.execute(f"COPY {name} FROM '{quoted}'")
        loader.execute("CHECKPOINT")
        offsets, ids = _query(loader, "MATCH (n:Entity) RETURN offset(id(n)), n.id").columns
        self._ids: list[int] = ids.to_numpy()[offsets.to_numpy().argsort()].tolist()

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()
        self._database.close()

    def variants(self, hops: int) -> list[Variant]:
        shortest, path = _recursive("SHORTEST", hops), "offset(id(n)), properties(nodes(e), '_id')"
        last_hop = (
            f"{_joins(1)} UNION ALL {_recursive('SHORTEST', hops - 1)}-[:SuppliedBy]->(m:Entity) "
            "RETURN offset(id(m)), length(e) + 1, offset(id(n))"
        )
        joins = " UNION ALL ".join(_joins(hop) for hop in range(1, hops + 1))
        lengths = f"{shortest} RETURN offset(id(n)), length(e)"
        forms: list[tuple[str, str, Reader]] = [
            ("SHORTEST with path nodes", f"{shortest} RETURN {path}", self._read_paths),
            (
                "all walks with path nodes",
                f"{_recursive('', hops)} RETURN {path}",
                self._read_paths,
            ),
            ("SHORTEST, then one join", last_hop, self._read_steps),
            ("a chain of joins for each hop", joins, self._read_steps),
            ("SHORTEST, lengths only", lengths, self._read_lengths),
        ]
        return [
            Variant(
                LIBRARY,
                f"{name}; {how}, {threads}",
                partial(query, connection, text),
                read,
                paths=text != lengths,
            )
            for name, text, read in forms
            for how, query in (("prepared", _query), ("query_as_arrow", _query_as_arrow))
            # Planning a union takes several times as long as running it.
            if query is _query or "UNION" not in text
            for threads, connection in self._connections.items()
        ]

    def _read_paths(self, seed: int, table: pa.Table) -> Rows:
        for end, inside in zip(*(column.to_pylist() for column in table.columns), strict=True):
            before = self._ids[inside[-1]["offset"]] if inside else seed
            yield self._ids[end], len(inside) + 1, before

    def _read_steps(self, _: int, table: pa.Table) -> Rows:
        for end, hops, before in zip(*(c.to_pylist() for c in table.columns), strict=True):
            yield self._ids[end], hops, self._ids[before]

    def _read_lengths(self, _: int, table: pa.Table) -> Rows:
        for end, hops in zip(*(column.to_pylist() for column in table.columns), strict=True):
            yield self._ids[end], hops, None
