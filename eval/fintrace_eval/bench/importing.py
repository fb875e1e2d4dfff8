"""Import time and peak memory, beside DuckDB's plain load of the same CSV file."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from fintrace_eval.bench.child import run_child
from fintrace_eval.bench.dataset import Dataset
from fintrace_eval.bench.report import Comparison

_MOST_TIMES_DUCKDB = 5.0
_MOST_GB = 4.0
_GB = 1e9


def measure(data: Dataset, scratch: Path) -> list[Comparison]:
    """One run of each, as an import is long. It leaves the dataset imported."""
    # Read once, so that whoever goes first does not pay for the disk.
    with data.links_file.open("rb") as file:
        while file.read(1 << 24):
            pass
    with TemporaryDirectory(dir=scratch) as folder:
        # Into a file, as an import ends on disk too.
        plain = run_child("duckdb", Path(folder, "plain.duckdb"), data.links_file)
    ours = data.import_afresh()
    row = partial(Comparison, section="import", against="duckdb, plain load", kind="cost")
    time = partial(row, what="Import", unit="s", ours=ours.seconds)
    rows = [time(theirs=plain.seconds, target=_MOST_TIMES_DUCKDB)]
    if ours.peak_bytes and plain.peak_bytes:
        memory = partial(row, what="Import, peak memory", unit="GB", ours=ours.peak_bytes / _GB)
        rows += [
            memory(theirs=plain.peak_bytes / _GB, target=None),
            memory(against="the limit", theirs=_MOST_GB, target=1.0),
        ]
    return rows
