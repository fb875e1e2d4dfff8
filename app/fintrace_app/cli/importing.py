"""`fintrace import`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from fintrace import ImportReport, InputError, Workspace
from fintrace.graph.sources import Effect
from fintrace_app.cli.terminal import emit_json, progress, say

_REJECTS_SHOWN = 20


def import_files(
    files: Annotated[list[Path], typer.Argument(help="CSV or xlsx tables, or OFAC's own files.")],
    graph: Annotated[str, typer.Option(help="The graph to add to; it is created if need be.")],
    maps: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="ROLE=COLUMN", help="The column that holds a role."),
    ] = None,
    list_name: Annotated[
        str | None, typer.Option("--list", metavar="NAME", help="Every row is on this list.")
    ] = None,
    effect: Annotated[
        Effect | None, typer.Option(help="For a list that is not well known.")
    ] = None,
    released: Annotated[
        str | None, typer.Option(metavar="DATE", help="The list's date. Default: today.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as gbk. Default: UTF-8.")] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, typer.Option(help="How to read 01/02/2024.")
    ] = None,
    share_scale: Annotated[
        Literal["percent", "fraction"] | None, typer.Option(help="How to read a share of 0.5.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole report.")] = False,
) -> None:
    """Add files to a graph: fintrace import links.csv --graph mine"""
    mapping = {}
    for entry in maps or ():
        role, equals, column = entry.partition("=")
        if not (equals and role.strip() and column.strip()):
            raise InputError(f"--map {entry!r} is not ROLE=COLUMN. For example: --map name=Company")
        mapping[role.strip()] = column
    report = Workspace().import_files(
        files,
        graph,
        mapping=mapping,
        list_name=list_name,
        effect=effect,
        released=released,
        encoding=encoding,
        date_order=date_order,
        share_scale=share_scale,
        progress=progress,
    )
    if as_json:
        emit_json(report.model_dump_json(indent=2).encode())
    else:
        _show_report(report)


def _show_report(report: ImportReport) -> None:
    for source in report.added:
        say(f"{source.file}: {source.records:,} of {source.rows:,} rows imported", bold=True)
        if source.columns:
            say("  Columns: " + ", ".join(f"{r}={c}" for r, c in source.columns.items()), dim=True)
        for name, effect in source.lists.items():
            say(f"  List: {name} ({effect}), as of {source.released}")
        for note in source.notes:
            say(f"  {note}")
        for reject in source.rejects[:_REJECTS_SHOWN]:
            place = ", ".join(filter(None, (reject.sheet, f"row {reject.row}", reject.column)))
            say(f"  Rejected {place}: {reject.value!r}: {reject.reason}", colour="yellow")
        if source.rejected > _REJECTS_SHOWN:
            say(f"  {source.rejected - _REJECTS_SHOWN:,} more were rejected; --json lists them.")
    for name in report.unchanged:
        say(f"{name}: already in the graph")
    say(f"Graph {report.graph!r} has {report.entities:,} entities and {report.facts:,} facts.")
