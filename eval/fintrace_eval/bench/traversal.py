"""Traversal with paths: our walk beside each peer's best way of doing the same."""

from collections.abc import Callable, Sequence
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

from fintrace import FinTraceError, Workspace
from fintrace_eval.bench.contender import Referee, Variant
from fintrace_eval.bench.dataset import GRAPH, Dataset
from fintrace_eval.bench.report import Comparison, Traversal, VariantTime
from fintrace_eval.bench.timing import median_ms
from fintrace_eval.bench.with_duckdb import DuckDB
from fintrace_eval.bench.with_fintrace import LIBRARY as OURS
from fintrace_eval.bench.with_fintrace import Fintrace

HOPS = (3, 6)
# How many times faster than a peer we aim to be, by hops.
_TARGETS = {("ladybug", 3): 2.0, ("ladybug", 6): 2.0, ("rustworkx", 3): 1.0, ("rustworkx", 6): 2.0}
# Some variants are a hundred times slower than others, so a short trial picks those timed in full.
_TRIAL_SEEDS = 5
_FINALISTS = 3


def require_peers() -> None:
    if missing := [name for name in ("ladybug", "rustworkx") if find_spec(name) is None]:
        raise FinTraceError(
            f"The traversal benchmark needs {' and '.join(missing)}. In a clone of the repository, "
            'run: pip install ".[bench]". `--only ask` and `--only import` need nothing more.'
        )


def measure(
    data: Dataset, seed_count: int, scratch: Path, progress: Callable[[str], None]
) -> list[Traversal]:
    # Imported here because they are an optional extra.
    from fintrace_eval.bench.with_ladybug import Ladybug
    from fintrace_eval.bench.with_rustworkx import Rustworkx

    progress("Loading the graph into ladybug, rustworkx and DuckDB")
    graph, results = data.graph, []
    seeds, referee = graph.seeds(seed_count), Referee(graph)
    with (
        TemporaryDirectory(dir=scratch) as folder,
        Workspace(data.home) as workspace,
        closing(Ladybug(graph, Path(folder))) as ladybug,
        closing(DuckDB(graph)) as duckdb,
    ):
        ours, rustworkx = Fintrace(graph, workspace.catalog.open(GRAPH)), Rustworkx(graph)
        for hops in HOPS:
            progress(f"Timing traversal at {hops} hops")
            libraries = (ours, ladybug, rustworkx, duckdb)
            variants = [variant for library in libraries for variant in library.variants(hops)]
            results.append(_race(variants, seeds, hops, referee))
    return results


def _race(variants: Sequence[Variant], seeds: list[int], hops: int, referee: Referee) -> Traversal:
    def warm_and_time(entrants: Sequence[Variant], starts: list[int]) -> dict[Variant, float]:
        # The check is also the warm-up: each variant runs once from each seed.
        for variant in entrants:
            for seed in starts:
                reached[seed] = referee.check(variant, seed, hops)
        return median_ms({variant: variant.run for variant in entrants}, starts)

    reached: dict[int, int] = {}
    trial = warm_and_time(variants, seeds[:_TRIAL_SEEDS])
    finalists: dict[str, list[Variant]] = {variant.library: [] for variant in variants}
    for variant in sorted(variants, key=trial.__getitem__):
        if variant.paths and len(finalists[variant.library]) < _FINALISTS:
            finalists[variant.library].append(variant)
    final = warm_and_time([variant for group in finalists.values() for variant in group], seeds)
    winners = [min(group, key=final.__getitem__) for group in finalists.values()]
    return Traversal(
        hops=hops,
        seeds=len(seeds),
        median_reached=median_low(reached.values()),
        variants=[
            VariantTime(
                library=variant.library,
                name=variant.name,
                paths=variant.paths,
                trial_ms=trial[variant],
                median_ms=final.get(variant),
                best=variant in winners,
            )
            for variant in variants
        ],
    )


def compare(traversal: Traversal) -> list[Comparison]:
    best = {v.library: v.median_ms for v in traversal.variants if v.best and v.median_ms}
    ours = best.pop(OURS)
    return [
        Comparison(
            section="traversal",
            what=f"{traversal.hops} hops with paths",
            against=library,
            unit="ms",
            ours=ours,
            theirs=theirs,
            kind="speedup",
            target=_TARGETS.get((library, traversal.hops)),
        )
        for library, theirs in best.items()
    ]
