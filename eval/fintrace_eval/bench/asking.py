"""A whole question: in a warm process, and as a command started from cold."""

import sys
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from fintrace import FinTraceError, Result, Workspace
from fintrace_eval.bench.child import run_process
from fintrace_eval.bench.dataset import GRAPH, Dataset
from fintrace_eval.bench.generate import TIERS
from fintrace_eval.bench.report import Comparison
from fintrace_eval.bench.timing import median_ms
from fintrace_eval.bench.with_duckdb import DuckDB

# The smaller graph has this many times fewer links.
SHRINK = 100
_QUESTIONS = {
    "sanctioned suppliers": f"Which suppliers of {{}} within {TIERS} tiers are sanctioned?",
    "all suppliers": f"Who supplies {{}} within {TIERS} tiers?",
}
_TIMES_FASTER_THAN_DUCKDB = 5.0
_MOST_TIMES_SMALL = 2.0
_MOST_TIMES_IMPORTS = 1.5
_IMPORTS = "import duckdb, pandas"
_COLD_STARTS = 7


def _ask(workspace: Workspace, data: Dataset, topic: str, subject: int) -> Result:
    question = _QUESTIONS[topic].format(data.subjects[subject].name)
    return workspace.ask(question, graph=GRAPH, planner="rules")


def _check(result: Result, data: Dataset, topic: str, subject: int) -> None:
    expected = data.subjects[subject].suppliers
    if topic == "sanctioned suppliers":
        expected = expected & data.listed
    if wrong := expected ^ {entity.name for entity in result.answer.entities}:
        raise FinTraceError(
            f"The answer to {result.question!r} differs from the generated links on "
            f"{len(wrong):,} entities, so its time cannot be compared. It was: {result.answer.text}"
        )


def measure_warm(large: Dataset, small: Dataset, seed_count: int) -> list[Comparison]:
    subjects = range(min(seed_count, len(large.subjects), len(small.subjects)))
    with (
        Workspace(large.home) as at_large,
        Workspace(small.home) as at_small,
        closing(DuckDB(large.graph)) as duckdb,
    ):

        def settle() -> None:
            for workspace in (at_large, at_small):
                # Or its background write to `investigations.duckdb` would slow the next in turn.
                workspace.close()
                # A new question does not find its entities and facts already decoded.
                snapshot = workspace.catalog.open(GRAPH)
                snapshot.entity.cache_clear()
                snapshot.fact.cache_clear()

        def bare(query: Callable[[int], object], subject: int) -> object:
            return query(large.subjects[subject].entity)

        tasks: dict[tuple[str, str], Callable[[int], object]] = {}
        for topic in _QUESTIONS:
            for size, workspace, data in (("large", at_large, large), ("small", at_small, small)):
                tasks[size, topic] = ask = partial(_ask, workspace, data, topic)
                for subject in subjects:
                    _check(ask(subject), data, topic, subject)
        for variant in duckdb.variants(TIERS):
            tasks["duckdb", variant.name] = partial(bare, variant.run)
            for subject in subjects:
                bare(variant.run, subject)
        times = median_ms(tasks, subjects, settle=settle)

    rows = []
    for topic in _QUESTIONS:
        row = partial(
            Comparison, section="ask", what=f"Ask, {topic}", unit="ms", ours=times["large", topic]
        )
        query_ms = min(ms for (who, _), ms in times.items() if who == "duckdb")
        rows += [
            row(
                against="duckdb, bare query",
                theirs=query_ms,
                kind="speedup",
                target=_TIMES_FASTER_THAN_DUCKDB,
            ),
            row(
                against=f"itself, {small.links:,} links",
                theirs=times["small", topic],
                kind="cost",
                target=_MOST_TIMES_SMALL,
            ),
        ]
    return rows


def measure_cold(
    datasets: Sequence[Dataset], seed_count: int, command: Sequence[str]
) -> list[Comparison]:
    """Each start is a new process; its files are in the system's cache."""

    def ask(data: Dataset, subject: int) -> str:
        question = _QUESTIONS["sanctioned suppliers"].format(data.subjects[subject].name)
        options = ["--graph", GRAPH, "--planner", "rules"]
        return run_process([*command, "ask", question, *options], data.home)

    tasks: dict[Dataset | None, Callable[[int], object]] = {
        None: lambda _: run_process([sys.executable, "-c", _IMPORTS]),
        **{data: partial(ask, data) for data in datasets},
    }
    for task in tasks.values():
        task(0)
    times = median_ms(tasks, [0], rounds=min(seed_count, _COLD_STARTS))
    return [
        Comparison(
            section="ask",
            what=f"Cold ask, {data.links:,} links",
            against=_IMPORTS,
            unit="ms",
            ours=times[data],
            theirs=times[None],
            kind="cost",
            target=_MOST_TIMES_IMPORTS,
        )
        for data in datasets
    ]
