"""The graphs of a workspace: where they lie, which snapshot is current, and imports.

    graphs/<graph>/sources/<digest>/     one imported file
    graphs/<graph>/snapshots/<id>/       one snapshot
    graphs/<graph>/current               the id of the snapshot in use
    graphs/.last                         the graph last imported

An import works in a scratch folder and ends by replacing `current`, so a reader sees the old
snapshot or the new one, whenever the import stops.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from pydantic import BaseModel

from fintrace.errors import InputError, NotFoundError, StoreError
from fintrace.graph.snapshot import Snapshot
from fintrace.graph.sources import Source

if TYPE_CHECKING:
    from fintrace.ingest import ImportOptions

SAMPLE = "sample"
Progress = Callable[[str], None]
_GRAPH_NAME = re.compile(r"\w(?:[\w. -]{0,62}\w)?")


class ImportReport(BaseModel):
    graph: str
    snapshot: str
    entities: int
    facts: int
    added: list[Source]
    # Files that the graph already held.
    unchanged: list[str]


class Catalog:
    def __init__(self, folder: Path, owner: str) -> None:
        self._folder, self._owner = folder, owner
        self._open = lru_cache(maxsize=8)(self._open_snapshot)

    def names(self) -> list[str]:
        stored = {path.parent.name for path in self._folder.glob("*/current")}
        return [*sorted(stored - {SAMPLE}), SAMPLE]

    def default(self) -> str:
        last = _read_pointer(self._folder / ".last")
        return last if last and self._current(last) else SAMPLE

    def open(self, graph: str | None = None, snapshot: str | None = None) -> Snapshot:
        """A graph's current snapshot, or an earlier one by its id."""
        graph = self.default() if graph is None else graph
        if graph == SAMPLE and not self._current(graph):
            self._import_sample()
        snapshot = snapshot or self._current(graph)
        if snapshot is None:
            raise NotFoundError(
                f"There is no graph named {graph!r}. Choose one of: {', '.join(self.names())}; "
                "or create it with `fintrace import FILE --graph NAME`."
            )
        return self._open(graph, snapshot)

    def add(
        self, graph: str, files: Sequence[tuple[Path, "ImportOptions"]], progress: Progress
    ) -> ImportReport:
        """Add files to a graph: all of them, or none."""
        if graph == SAMPLE:
            raise InputError("The sample graph holds invented data only. Choose another name.")
        if not files:
            raise InputError("There is nothing to import. Name at least one file.")
        with self._scratch(graph) as scratch:
            report = self._add(graph, files, scratch, progress)
            _write_pointer(self._folder / ".last", graph, scratch)
        return report

    def _home(self, graph: str) -> Path:
        if not _GRAPH_NAME.fullmatch(graph):
            raise InputError(
                f"{graph!r} cannot name a graph. Use up to 64 letters, digits, spaces, dots, "
                "hyphens and underscores, with a letter or digit at each end."
            )
        return self._folder / graph

    def _current(self, graph: str) -> str | None:
        return _read_pointer(self._home(graph) / "current")

    def _open_snapshot(self, graph: str, snapshot: str) -> Snapshot:
        home = self._home(graph)
        return Snapshot(home / "snapshots" / snapshot, home / "sources")

    @contextmanager
    def _scratch(self, graph: str) -> Iterator[Path]:
        """Sole right to change a graph, and an empty folder, cleared of a killed import's files."""
        home = self._home(graph)
        scratch = home / "scratch"
        try:
            home.mkdir(parents=True, exist_ok=True)
            with FileLock(home / "lock"):
                shutil.rmtree(scratch, ignore_errors=True)
                scratch.mkdir()
                try:
                    yield scratch
                finally:
                    shutil.rmtree(scratch, ignore_errors=True)
        except OSError as error:
            raise StoreError(
                f"The import into {graph!r} failed, and the graph is as it was: {error}. "
                "Check the free space and the permissions, then import again."
            ) from error

    def _import_sample(self) -> None:
        from fintrace import sample
        from fintrace.ingest import ImportOptions

        with self._scratch(SAMPLE) as scratch:
            tables = sample.write_tables(scratch)
            files = [(table.path, ImportOptions(effect=table.effect)) for table in tables]
            self._add(SAMPLE, files, scratch, lambda _: None)

    def _add(
        self,
        graph: str,
        files: Sequence[tuple[Path, "ImportOptions"]],
        scratch: Path,
        progress: Progress,
    ) -> ImportReport:
        # Imported here to keep the readers off the path of a question.
        from fintrace import ingest
        from fintrace.graph.build import build_snapshot

        home = self._home(graph)
        current = self._current(graph)
        earlier = self._open(graph, current).manifest.sources if current else []
        sources = {home / "sources" / source.digest: source for source in earlier}
        added: list[Source] = []
        unchanged: list[str] = []
        for path, options in files:
            digest = ingest.source_digest(path, options)
            if any(source.digest == digest for source in sources.values()):
                unchanged.append(path.name)
                continue
            lists = {name: e for source in sources.values() for name, e in source.lists.items()}
            folder = scratch / digest
            folder.mkdir()
            options = replace(options, known_lists=lists)
            sources[folder] = ingest.read_source(path, options, folder, progress)
            added.append(sources[folder])
            if not added[-1].list_name and any(s.file == added[-1].file for s in earlier):
                added[-1].notes.append(
                    "The graph already holds a file of this name, and its rows stay. To replace "
                    "them, import into a new graph."
                )
        if added or not current:
            contents = [f"{source.digest} {source.released}" for source in sources.values()]
            current = hashlib.sha256(" ".join(contents).encode()).hexdigest()[:16]
            built = scratch / "snapshot"
            built.mkdir()
            build_snapshot(
                built,
                sources,
                snapshot_id=current,
                graph=graph,
                owner=self._owner,
                progress=progress,
            )
            for source in added:
                _publish(scratch / source.digest, home / "sources" / source.digest)
            _publish(built, home / "snapshots" / current)
            _write_pointer(home / "current", current, scratch)
        manifest = self._open(graph, current).manifest
        return ImportReport(
            graph=graph,
            snapshot=current,
            entities=manifest.entities,
            facts=manifest.facts,
            added=added,
            unchanged=unchanged,
        )


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _publish(folder: Path, target: Path) -> None:
    for path in folder.iterdir():
        _flush(path)
    target.parent.mkdir(exist_ok=True)
    # Only an import killed before it replaced `current` can have left one, so nothing reads it.
    shutil.rmtree(target, ignore_errors=True)
    folder.rename(target)


def _read_pointer(path: Path) -> str | None:
    try:
        return path.read_text(encoding="utf-8")
    except FileNotFoundError:
        return None


def _write_pointer(path: Path, value: str, scratch: Path) -> None:
    draft = scratch / "pointer"
    draft.write_text(value, encoding="utf-8")
    _flush(draft)
    draft.replace(path)
