"""The journal: every run's events and latest state, in SQLite. Many processes may write at once."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock
from pydantic import BaseModel

from fintrace.errors import NotFoundError, StoreError
from fintrace.investigate.lifecycle import ENDINGS, Event, Phase, RunState
from fintrace.investigate.result import Verdict

# The newest revision in `migrations/versions`.
FORMAT_VERSION = "1"
_BUSY_SECONDS = 30

_RUNS = sa.table(
    "runs",
    *map(sa.column, ("id", "owner", "question", "graph", "phase", "verdict")),
    sa.column("created_at", sa.DateTime),
    sa.column("finished_at", sa.DateTime),
)
# A table of its own, so that listing runs never reads their results.
_CHECKPOINTS = sa.table("checkpoints", sa.column("run_id"), sa.column("state"))
_EVENTS = sa.table("events", sa.column("id"), sa.column("run_id"), sa.column("event"))


class RunSummary(BaseModel):
    """Times are in UTC."""

    id: str
    owner: str
    question: str
    graph: str
    phase: Phase
    verdict: Verdict | None
    created_at: datetime
    finished_at: datetime | None


def _now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def _configure(connection: sqlite3.Connection, _: object) -> None:
    # With a write-ahead log this survives a crash of the process, without a sync on each commit.
    connection.execute("pragma synchronous = normal")


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        url = sa.URL.create("sqlite", database=str(path))
        self._engine = sa.create_engine(url, connect_args={"timeout": _BUSY_SECONDS})
        sa.event.listen(self._engine, "connect", _configure)
        if self._version() != FORMAT_VERSION:
            self._migrate()

    @contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except sa.exc.DBAPIError as error:
            raise StoreError(
                f"The journal {self._path} cannot be used: {error.orig}. Check the free space "
                "and the permissions, or restore the file from a backup."
            ) from error

    def _version(self) -> str | None:
        with self._transaction() as connection:
            if not sa.inspect(connection).has_table("alembic_version"):
                return None
            return connection.scalar(sa.text("select version_num from alembic_version"))  # type: ignore[no-any-return]

    def _migrate(self) -> None:
        # Imported here: it takes longer to load than a question takes to answer.
        from alembic import command, config, util

        settings = config.Config()
        scripts = str(Path(__file__).with_name("migrations"))
        settings.set_main_option("script_location", scripts.replace("%", "%%"))
        with FileLock(self._path.with_suffix(".lock")), self._transaction() as connection:
            connection.exec_driver_sql("pragma journal_mode = wal")
            # The driver would commit each CREATE by itself, and a kill would leave half a schema.
            connection.exec_driver_sql("begin immediate")
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError as error:
                raise StoreError(
                    f"The journal {self._path} was written by a newer release. "
                    "Upgrade fintrace-workbench."
                ) from error

    def begin(self, state: RunState, owner: str) -> None:
        request = state.request
        run = {"id": state.id, "owner": owner, "phase": state.phase, "created_at": _now()}
        with self._transaction() as connection:
            connection.execute(
                _RUNS.insert(), run | {"question": request.question, "graph": request.graph.name}
            )
            connection.execute(
                _CHECKPOINTS.insert(), {"run_id": state.id, "state": state.model_dump_json()}
            )

    def record(self, run_id: str, events: list[Event], state: RunState) -> None:
        """Append events, and with them the state that they led to."""
        with self._transaction() as connection:
            rows = [{"run_id": run_id, "event": event.model_dump_json()} for event in events]
            connection.execute(_EVENTS.insert(), rows)
            connection.execute(
                _RUNS.update().where(_RUNS.c.id == run_id),
                {
                    "phase": state.phase,
                    "verdict": state.result.answer.verdict if state.result else None,
                    "finished_at": _now() if state.phase in ENDINGS else None,
                },
            )
            connection.execute(
                _CHECKPOINTS.update().where(_CHECKPOINTS.c.run_id == run_id),
                {"state": state.model_dump_json()},
            )

    def state(self, run_id: str) -> RunState:
        with self._transaction() as connection:
            query = sa.select(_CHECKPOINTS.c.state).where(_CHECKPOINTS.c.run_id == run_id)
            stored = connection.scalar(query)
        if stored is None:
            raise NotFoundError(f"There is no investigation {run_id!r} in this workspace.")
        return RunState.model_validate_json(stored)

    def events(self, run_id: str) -> list[Event]:
        query = sa.select(_EVENTS.c.event).where(_EVENTS.c.run_id == run_id).order_by(_EVENTS.c.id)
        with self._transaction() as connection:
            return [Event.model_validate_json(stored) for stored in connection.scalars(query)]

    def runs(self, owner: str, limit: int) -> list[RunSummary]:
        """Newest first."""
        query = sa.select(_RUNS).where(_RUNS.c.owner == owner)
        return self._summaries(query.order_by(_RUNS.c.created_at.desc()).limit(limit))

    def summaries(self, run_ids: list[str]) -> list[RunSummary]:
        return self._summaries(sa.select(_RUNS).where(_RUNS.c.id.in_(run_ids)))

    def _summaries(self, query: sa.Executable) -> list[RunSummary]:
        with self._transaction() as connection:
            return [RunSummary(**row) for row in connection.execute(query).mappings()]

    def finished_ids(self) -> set[str]:
        query = sa.select(_RUNS.c.id).where(_RUNS.c.finished_at.is_not(None))
        with self._transaction() as connection:
            return set(connection.scalars(query))
