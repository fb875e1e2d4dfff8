"""Loads files in a process of its own, so that the peak memory is the load's alone."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from fintrace import FinTraceError


class Usage(NamedTuple):
    seconds: float
    # None where the system does not say.
    peak_bytes: int | None


@cache
def _bytecode_folder() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="fintrace-bench-")


def run_process(command: Sequence[str], home: Path | None = None) -> str:
    """A command's output. It sees none of the user's FinTrace settings."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("FINTRACE_")}
    if environment.pop("PYTHONDONTWRITEBYTECODE", None):
        # Or every start would be timed on compiling its modules, as no ordinary one is.
        environment["PYTHONPYCACHEPREFIX"] = _bytecode_folder().name
    if home:
        environment["FINTRACE_HOME"] = str(home)
    done = subprocess.run(
        command, env=environment, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or "it may have run out of memory"
        raise FinTraceError(f"A timed process ended with code {done.returncode}: {cause}")
    return done.stdout


def run_child(loader: str, *arguments: str | Path) -> Usage:
    output = run_process([sys.executable, "-m", __name__, loader, *map(str, arguments)])
    return Usage(*json.loads(output.splitlines()[-1]))


def _fintrace(home: str, graph: str, *files: str) -> Callable[[], object]:
    from fintrace import Workspace

    # Loaded on first use otherwise, and neither side is timed on loading its modules.
    for module in ("fintrace.ingest", "fintrace.graph.build"):
        import_module(module)
    workspace = Workspace(home)
    return lambda: workspace.import_files(files, graph)


def _duckdb(database: str, file: str) -> Callable[[], object]:
    import duckdb

    connection = duckdb.connect(database, config={"autoinstall_known_extensions": False})
    connection.execute("set enable_progress_bar = false")
    quoted = file.replace("'", "''")
    return lambda: connection.execute(
        f"create table links as from read_csv('{quoted}'); checkpoint"
    )


def _peak_bytes() -> int | None:
    if sys.platform == "linux":
        # Here `ru_maxrss` starts from the size of the parent, which holds the whole graph.
        found = re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
        return int(found[1]) * 1024 if found else None
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return None


def _main(loader: str, *arguments: str) -> None:
    load = _fintrace(*arguments) if loader == "fintrace" else _duckdb(*arguments)
    start = perf_counter()
    load()
    print(json.dumps(Usage(perf_counter() - start, _peak_bytes())))


if __name__ == "__main__":
    _main(*sys.argv[1:])
