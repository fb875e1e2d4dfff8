"""Traversal with a recursive query, over links held in memory as pairs of integers."""

from functools import partial
from typing import Any

import duckdb
import pyarrow as pa

from fintrace_eval.bench.contender import Rows, Variant
from fintrace_eval.bench.generate import SupplyGraph

LIBRARY = "duckdb"
OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False}
_QUERIES = {
    "recursive CTE": """
        with recursive reach(entity, hops, via) as (
            select {seed}, 0, -1
            union
            select supplier, hops + 1, entity from reach join links on customer = entity
            where hops < {hops}
        ) from reach""",
    "recursive CTE USING KEY": """
        with recursive reach(entity, hops, via) using key (entity) as (
            select {seed}, 0, -1
            union all
            select supplier, min(hops) + 1, min(entity) from reach join links on customer = entity
            where hops < {hops} and supplier not in (select entity from recurring.reach)
            group by supplier
        ) from reach""",
}


def _read(_: int, columns: dict[str, Any]) -> Rows:
    return zip(*(columns[name].tolist() for name in ("entity", "hops", "via")), strict=True)


class DuckDB:
    def __init__(self, graph: SupplyGraph) -> None:
        self._connection = duckdb.connect(config=OFFLINE)
        self._connection.execute("set enable_progress_bar = false")
        links = pa.table({"customer": graph.customers, "supplier": graph.suppliers})
        # Sorted, so that a small frontier can skip row groups.
        self._connection.from_arrow(links).order("customer").create("links")

    def close(self) -> None:
        self._connection.close()

    def variants(self, hops: int) -> list[Variant]:
        return [
            Variant(LIBRARY, name, partial(self._query, text, hops), _read)
            for name, text in _QUERIES.items()
        ]

    def _query(self, text: str, hops: int, seed: int) -> dict[str, Any]:
        return self._connection.execute(text.format(seed=seed, hops=hops)).fetchnumpy()
