"""Writing to a terminal. Names come from users' files, so they are never read as escape codes."""

import re
import sys

import typer

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def say(
    text: str = "", *, bold: bool = False, dim: bool = False, colour: str | None = None
) -> None:
    typer.secho(plain(text), bold=bold or None, dim=dim or None, fg=colour)


def progress(text: str) -> None:
    """Shown to a person who is watching; a log or a pipe is spared it."""
    if sys.stderr.isatty():
        typer.secho(plain(text), dim=True, err=True)


def emit_json(encoded: bytes) -> None:
    # As bytes, because JSON is UTF-8 whatever the terminal's encoding.
    typer.echo(encoded)
