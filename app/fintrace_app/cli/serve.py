"""`fintrace serve`."""

import sys
import threading
from typing import Annotated

import typer

from fintrace import Workspace
from fintrace_app.cli.terminal import say


def serve(
    host: Annotated[str, typer.Option(help="A loopback address.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(help="The port to listen on.")] = 3001,
) -> None:
    """Open the workbench in a browser: fintrace serve --port 3001"""
    from fintrace_app.server.address import Address

    address = Address.loopback(host, port)
    address.require_free()
    workspace = Workspace()

    # Imported here: Streamlit takes longer to load than `fintrace ask` takes to answer.
    from fintrace_app.server.app import run

    run(workspace, address, on_ready=lambda: _announce(address.url))


def _announce(url: str) -> None:
    say(f"FinTrace Workbench is at {url} (Ctrl+C stops it)")
    if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty():
        import webbrowser

        # Some launchers return only when the browser closes.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
