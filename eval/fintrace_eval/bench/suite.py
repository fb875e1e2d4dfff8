"""Prepares the data and runs the benchmarks asked for."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from fintrace.errors import StoreError
from fintrace_eval.bench import asking, importing, traversal
from fintrace_eval.bench.dataset import Dataset
from fintrace_eval.bench.report import Report, Section, this_machine


def run(
    *,
    links: int,
    seeds: int,
    only: Section | None,
    folder: Path | None,
    command: Sequence[str],
    progress: Callable[[str], None],
) -> Report:
    """`command` starts the command line. Without a `folder`, nothing is left behind."""
    if only in (None, "traversal"):
        traversal.require_peers()

    def prepare(data: Dataset) -> Dataset:
        data.write_files()
        if not data.is_imported():
            progress(f"Importing {data.links:,} links")
            data.import_afresh()
        return data

    try:
        if folder:
            folder = folder.expanduser().resolve()
            folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="fintrace-bench-", dir=folder) as name:
            scratch = Path(name)
            progress(f"Generating {links:,} links")
            data = Dataset(links, folder or scratch)
            report = Report(links=links, entities=len(data.graph.names), machine=this_machine())
            if only in (None, "import"):
                data.write_files()
                progress("Timing the import")
                report.comparisons += importing.measure(data, scratch)
            prepare(data)
            # Before traversal, whose peers leave this process gigabytes larger.
            if only in (None, "ask"):
                small = prepare(Dataset(links // asking.SHRINK, folder or scratch))
                progress("Timing questions")
                report.comparisons += asking.measure_warm(data, small, seeds)
                report.comparisons += asking.measure_cold([data, small], seeds, command)
            if only in (None, "traversal"):
                report.traversals = traversal.measure(data, seeds, scratch, progress)
                for each in report.traversals:
                    report.comparisons += traversal.compare(each)
    except OSError as error:
        raise StoreError(
            f"The benchmark's files cannot be written: {error}. "
            "Give --folder a folder that you can write to, with room to spare."
        ) from error
    return report
