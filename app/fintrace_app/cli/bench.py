"""`fintrace bench`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from fintrace_app.cli.terminal import emit_json, progress, say

# What the installed `fintrace` script does, whether or not it is on the PATH.
_COMMAND = (sys.executable, "-c", "from fintrace_app.cli import main; main()")


def bench(
    links: Annotated[
        int,
        typer.Option(
            min=10_000, max=100_000_000, help="Links in the graph; a fifth as many entities."
        ),
    ] = 10_000_000,
    seeds: Annotated[
        int, typer.Option(min=1, max=1_000, help="Random entities to start from.")
    ] = 30,
    only: Annotated[
        Literal["traversal", "ask", "import"] | None, typer.Option(help="Run just this part.")
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Keep the generated data here, and reuse it."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Measure speed and memory on a random supply graph, beside ladybug, rustworkx and DuckDB."""
    # Imported here to keep the benchmarks off the path of a question.
    from fintrace_eval.bench import suite, text

    report = suite.run(
        links=links, seeds=seeds, only=only, folder=folder, command=_COMMAND, progress=progress
    )
    if as_json:
        emit_json(report.model_dump_json(indent=2).encode())
    else:
        say(text.render(report))
