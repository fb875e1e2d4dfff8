"""The files and the workspace for one size of graph, kept in a folder that can be used again."""

import shutil
from functools import cached_property
from pathlib import Path

from fintrace import FinTraceError, Workspace
from fintrace_eval.bench import generate
from fintrace_eval.bench.child import Usage, run_child

GRAPH = "bench"


class Dataset:
    def __init__(self, links: int, folder: Path) -> None:
        # The arrays are quick to make again; only the files and their import are worth keeping.
        self.links, self.graph = links, generate.supply_graph(links)
        self._folder = folder / f"supply-v{generate.VERSION}-{links}"
        self.home = self._folder / "workspace"
        self.links_file, self._list_file = self._folder / "links.csv", self._folder / "list.csv"

    @cached_property
    def subjects(self) -> list[generate.Subject]:
        return generate.choose_subjects(self.graph)

    @cached_property
    def listed(self) -> set[str]:
        return {name for subject in self.subjects for name in subject.to_list}

    def write_files(self) -> None:
        if self.links_file.exists() and self._list_file.exists():
            return
        self._folder.mkdir(exist_ok=True)
        # Renamed when whole, so that an interrupted run leaves nothing to be reused.
        draft = self._folder / "draft.csv"
        generate.write_links(self.graph, draft)
        draft.replace(self.links_file)
        generate.write_list(self.listed, draft)
        draft.replace(self._list_file)

    def is_imported(self) -> bool:
        try:
            with Workspace(self.home) as workspace:
                workspace.describe(GRAPH)
        except FinTraceError:
            return False
        return True

    def import_afresh(self) -> Usage:
        shutil.rmtree(self.home, ignore_errors=True)
        return run_child("fintrace", self.home, GRAPH, self.links_file, self._list_file)
