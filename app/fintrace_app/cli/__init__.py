"""The `fintrace` command. Results go to stdout and progress to stderr.

Exit codes: 0 done, 1 failed, 2 bad input, 3 needs the user's input.
"""

import sys

import typer

from fintrace import FinTraceError, InputError
from fintrace_app.cli import ask, bench, importing, serve, sql
from fintrace_app.cli.terminal import plain

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(ask.ask)
app.command("import")(importing.import_files)
app.command()(sql.sql)
app.command()(serve.serve)
app.command()(bench.bench)


@app.callback(invoke_without_command=True)
def _workbench(context: typer.Context) -> None:
    """Multi-hop investigations with every hop checked. With no command, opens the workbench."""
    if context.invoked_subcommand is None:
        serve.serve()


def main() -> None:
    try:
        app()
    except FinTraceError as error:
        print(f"Error: {plain(str(error))}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
