"""Keeps `investigations.duckdb` up to date with the journal, and runs queries on it.

DuckDB locks out every other process while one writes, so connections are short, our own processes
take turns, and the journal stays the only record: a file that is held or lost costs no run.
"""

import atexit
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TypeVar

from filelock import FileLock, Timeout
from pydantic_core import to_json

from fintrace.errors import InputError, StoreError
from fintrace.store import tables
from fintrace.store.journal import Journal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

T = TypeVar("T")
_SYNC_DELAY_SECONDS = 1.0
_TURN_SECONDS = 5
_RUNS_PER_WRITE = 200
_LONGEST_ROW = 1 << 28


def _connect(path: Path | str, *, read_only: bool = False) -> "DuckDBPyConnection":
    # Imported here to let a question be answered first.
    import duckdb

    offline = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
    connection = duckdb.connect(path, read_only=read_only, config=dict(offline))
    # It would be drawn on stdout, in the middle of the results.
    connection.execute("set enable_progress_bar = false")
    return connection


class Analytics:
    def __init__(self, path: Path, journal: Journal) -> None:
        self._path, self._journal = path, journal
        self._turn = FileLock(path.with_suffix(".lock"), timeout=_TURN_SECONDS)
        self._timer: threading.Timer | None = None
        self._timer_lock = threading.Lock()
        self._writing = threading.Lock()

    def sync_soon(self) -> None:
        """After a moment, so that a burst of runs costs one write; and at exit at the latest."""
        with self._timer_lock:
            if self._timer is None:
                self._timer = threading.Timer(_SYNC_DELAY_SECONDS, self.flush)
                self._timer.daemon = True
                self._timer.start()
                atexit.unregister(self.flush)
                atexit.register(self.flush)

    def flush(self) -> None:
        """Make a pending write now. If the file is held, a later write catches up."""
        with self._writing:
            with self._timer_lock:
                timer, self._timer = self._timer, None
            if timer is not None and self._path.parent.exists():
                timer.cancel()
                import duckdb

                with suppress(duckdb.Error, Timeout, OSError, StoreError), self._turn:
                    self._sync_file()

    def query(self, sql: str, fetch: "Callable[[DuckDBPyConnection], T]") -> T:
        """Run a query that changes nothing, over every finished run."""
        import duckdb

        def run(connection: "DuckDBPyConnection") -> T:
            try:
                statements = connection.extract_statements(sql)
                reading = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)
                if not statements or any(each.type not in reading for each in statements):
                    raise InputError(
                        "Only a query that reads can run here, such as SELECT, DESCRIBE or SHOW."
                    )
                return fetch(connection.execute(sql))
            except duckdb.Error as error:
                raise InputError(
                    f"{error}\nThe tables are {', '.join(tables.TABLES)}; "
                    "`describe findings` lists a table's columns."
                ) from error

        with suppress(duckdb.Error, Timeout), self._turn:
            self._sync_file()
            with _connect(self._path, read_only=True) as connection:
                return run(connection)
        # Another tool holds the file, or it is damaged: answer from the journal all the same.
        with _connect(":memory:") as connection:
            self._sync(connection)
            return run(connection)

    def _sync_file(self) -> None:
        with _connect(self._path) as connection:
            self._sync(connection)

    def _sync(self, connection: "DuckDBPyConnection") -> None:
        connection.begin()
        connection.execute("create table if not exists fintrace_format (version integer)")
        if connection.execute("from fintrace_format").fetchall() != [(tables.FORMAT_VERSION,)]:
            for name, columns in tables.TABLES.items():
                connection.execute(f"create or replace table {name} ({columns})")
            connection.execute("delete from fintrace_format")
            connection.execute(f"insert into fintrace_format values ({tables.FORMAT_VERSION})")
        present = {row[0] for row in connection.execute("select id from investigations").fetchall()}
        missing = sorted(self._journal.finished_ids() - present)
        for start in range(0, len(missing), _RUNS_PER_WRITE):
            self._insert(connection, missing[start : start + _RUNS_PER_WRITE])
        connection.commit()

    def _insert(self, connection: "DuckDBPyConnection", run_ids: list[str]) -> None:
        lines: dict[str, list[bytes]] = defaultdict(list)
        for run in self._journal.summaries(run_ids):
            state, events = self._journal.state(run.id), self._journal.events(run.id)
            for name, row in tables.rows_of(run, state, events):
                lines[name].append(to_json(row | {"investigation_id": run.id}))
        # Through files: binding a parameter makes DuckDB import pandas, which takes half a second.
        with TemporaryDirectory() as folder:
            for name, rows in lines.items():
                path = Path(folder, f"{name}.json")
                path.write_bytes(b"\n".join(rows))
                longest = min(max(map(len, rows)) + 1024, _LONGEST_ROW)
                quoted = str(path).replace("'", "''")
                connection.execute(f"copy {name} from '{quoted}' (maximum_object_size {longest})")
