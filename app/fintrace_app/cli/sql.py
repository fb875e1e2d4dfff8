"""`fintrace sql`."""

from decimal import Decimal
from typing import Annotated

import typer
from pydantic_core import to_json

from fintrace import Workspace
from fintrace_app.cli.terminal import emit_json, plain

_ROWS_SHOWN = 1_000


def sql(
    query: Annotated[str, typer.Argument(help="A DuckDB query that only reads.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a list of row objects.")] = False,
) -> None:
    """Query past investigations: fintrace sql "select question, verdict from investigations" """
    columns, rows = Workspace().sql_rows(query)
    if as_json:
        # A join repeats column names, and an object holds each key once.
        keys = [
            f"{c}_{columns[:i].count(c)}" if c in columns[:i] else c for i, c in enumerate(columns)
        ]
        objects = [
            {k: float(v) if isinstance(v, Decimal) else v for k, v in zip(keys, row, strict=True)}
            for row in rows
        ]
        emit_json(to_json(objects, indent=2, inf_nan_mode="null", bytes_mode="hex", fallback=str))
        return

    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(Text(plain(name)), overflow="fold") for name in columns), box=box.SIMPLE)
    for row in rows[:_ROWS_SHOWN]:
        table.add_row(*(Text("" if cell is None else plain(str(cell))) for cell in row))
    if len(rows) > _ROWS_SHOWN:
        table.caption = f"The first {_ROWS_SHOWN:,} of {len(rows):,} rows; --json prints all."
    console = Console()
    # A pipe has no width, so nothing is folded for it.
    (console if console.is_terminal else Console(width=100_000)).print(table)
