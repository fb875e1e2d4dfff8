"""The one door to the engine, for the library, the command line and the pages alike."""

import os
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, Unpack, get_args
from uuid import uuid4

import platformdirs

from fintrace import dates
from fintrace.errors import FinTraceError, InputError, NotFoundError, StoreError
from fintrace.graph.catalog import Catalog, ImportReport
from fintrace.graph.layout import Manifest
from fintrace.graph.sources import Effect
from fintrace.investigate import lifecycle
from fintrace.investigate.lifecycle import Event, RunState
from fintrace.investigate.options import Day, TimeRange, make_request
from fintrace.investigate.plan import Plan
from fintrace.investigate.result import GraphRef, PlannerChoice, Result
from fintrace.investigate.runner import Runner, ThreadRunner
from fintrace.store.analytics import Analytics
from fintrace.store.journal import Journal, RunSummary

if TYPE_CHECKING:
    import pandas as pd

LOCAL_USER = "local"
FilePath = str | os.PathLike[str]


class AskOptions(TypedDict, total=False):
    graph: str | None
    seed_entities: Sequence[str] | None
    max_depth: int | None
    time_range: TimeRange | None
    as_of: Day | None
    planner: PlannerChoice
    plan: Plan | None


class Workspace:
    """Graphs and investigations kept in one folder.

    The folder is `path`, else `FINTRACE_HOME`, else the user's data folder. Any number of threads
    and processes may use it at once.
    """

    def __init__(self, path: FilePath | None = None) -> None:
        home = path or os.environ.get("FINTRACE_HOME") or platformdirs.user_data_dir("fintrace")
        self.path = Path(home).expanduser().resolve()
        self.owner = LOCAL_USER
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise StoreError(
                f"The workspace {self.path} cannot be created: {error.strerror}. "
                "Set FINTRACE_HOME to a folder that you can write to."
            ) from error
        self.catalog = Catalog(self.path / "graphs", self.owner)
        self._journal = Journal(self.path / "journal.sqlite")
        self._analytics = Analytics(self.path / "investigations.duckdb", self._journal)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Wait for background runs, and bring `investigations.duckdb` up to date."""
        if "_runner" in vars(self):
            self._runner.close()
            del self._runner
        self._analytics.flush()

    def import_files(
        self,
        files: Sequence[FilePath] | FilePath,
        graph: str,
        *,
        mapping: Mapping[str, str] | None = None,
        list_name: str | None = None,
        effect: Effect | None = None,
        released: Day | None = None,
        encoding: str | None = None,
        date_order: Literal["dmy", "mdy"] | None = None,
        share_scale: Literal["percent", "fraction"] | None = None,
        progress: Callable[[str], None] = lambda _: None,
    ) -> ImportReport:
        """Add files to a graph, creating it if need be. If any file fails, none is added.

        `mapping` names the column for a role, and `list_name` says that every row is on that list.
        """
        from fintrace.ingest import ImportOptions

        if effect not in (None, *get_args(Effect)):
            raise InputError(f"The effect must be one of {', '.join(get_args(Effect))}.")
        day = dates.last_day(dates.require_date(released, "The release date")) if released else None
        if day and day > date.today():
            raise InputError(f"The release date {day} is in the future. Give the list's own date.")
        options = ImportOptions(
            mapping=dict(mapping or {}),
            list_name=list_name,
            effect=effect,
            released=day,
            encoding=encoding,
            date_order=date_order,
            share_scale=share_scale,
        )
        paths = [files] if isinstance(files, str | os.PathLike) else files
        return self.catalog.add(graph, [(Path(p).expanduser(), options) for p in paths], progress)

    def graphs(self) -> list[str]:
        """The names of the graphs, the default one first."""
        return list(dict.fromkeys([self.catalog.default(), *self.catalog.names()]))

    def describe(self, graph: str | None = None) -> Manifest:
        """A graph's sources, lists and sizes."""
        return self.catalog.open(graph).manifest

    def ask(
        self,
        question: str,
        *,
        on_event: Callable[[Event], None] | None = None,
        **options: Unpack[AskOptions],
    ) -> Result:
        """Investigate a question. If it needs clarifying, `answer.clarification` says how."""
        return self._drive(self._begin(question, options), on_event)

    def start(self, question: str, **options: Unpack[AskOptions]) -> str:
        """As `ask`, but in the background. Returns the id for `run`, `events` and `result`."""
        run_id = self._begin(question, options).id
        self._runner.start(run_id)
        return run_id

    def resume(self, run_id: str) -> Result:
        """Carry a run on from its last finished step."""
        state = self._journal.state(run_id)
        return self.result(run_id) if state.phase in lifecycle.ENDINGS else self._drive(state, None)

    def run(self, run_id: str) -> RunSummary:
        for summary in self._journal.summaries([run_id]):
            return summary
        raise NotFoundError(f"There is no investigation {run_id!r} in this workspace.")

    def state(self, run_id: str) -> RunState:
        """A run's latest checkpoint: its request, and its result or error once it has ended."""
        return self._journal.state(run_id)

    def runs(self, limit: int = 50) -> list[RunSummary]:
        """The latest investigations, newest first."""
        return self._journal.runs(self.owner, limit)

    def events(self, run_id: str) -> list[Event]:
        return self._journal.events(run_id)

    def result(self, run_id: str) -> Result:
        state = self._journal.state(run_id)
        if state.result is None:
            raise FinTraceError(state.error or f"Investigation {run_id} has not finished yet.")
        return state.result

    def sql(self, query: str) -> "pd.DataFrame":
        """Query past investigations; `show tables` lists what there is."""
        return self._analytics.query(query, lambda rows: rows.df())

    def sql_rows(self, query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """As `sql`, as column names and rows of plain Python values."""
        return self._analytics.query(
            query, lambda rows: ([column[0] for column in rows.description], rows.fetchall())
        )

    @cached_property
    def _runner(self) -> Runner:
        return ThreadRunner(self.resume)

    def _begin(self, question: str, options: AskOptions) -> RunState:
        rest: dict[str, Any] = dict(options)
        manifest = self.describe(rest.pop("graph", None))
        if not manifest.entities:
            raise InputError(
                f"The graph {manifest.graph!r} is empty: none of its files names a party. "
                "Add links or entities with `fintrace import FILE --graph NAME`."
            )
        graph = GraphRef(name=manifest.graph, snapshot=manifest.id)
        state = RunState(
            id=f"inv_{uuid4().hex[:16]}", request=make_request(question, graph, **rest)
        )
        self._journal.begin(state, self.owner)
        return state

    def _drive(self, state: RunState, on_event: Callable[[Event], None] | None) -> Result:
        events: list[Event] = []

        def emit(event: Event) -> None:
            events.append(event)
            if on_event:
                on_event(event)

        try:
            graph = self.catalog.open(state.request.graph.name, state.request.graph.snapshot)
            while state.phase not in lifecycle.ENDINGS:
                state = lifecycle.step(state, graph, emit)
                self._journal.record(state.id, events, state)
                events.clear()
        except BaseException as error:
            self._journal.record(state.id, events, lifecycle.fail(state, error, events.append))
            raise
        finally:
            self._analytics.sync_soon()
        assert state.result is not None
        return state.result
