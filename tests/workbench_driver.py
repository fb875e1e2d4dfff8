"""Starts a real `fintrace serve` and a real Chromium, for tests of the pages.

with serving(home, executable="venv/bin/fintrace") as server, chromium() as browser:
    with visiting(browser, server.url) as visit:
        visit.ask("Who supplies Aurelane Motors?")
        expect(visit.page.locator(".ft-verdict")).to_have_text("Yes")
"""

import http.client
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Browser, Frame, Page, Route, expect, sync_playwright

LOOPBACK = "127.0.0.1"
_PATIENCE_SECONDS = 45
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
)


def installed_executable() -> str:
    """`FINTRACE_TEST_EXECUTABLE`, else the `fintrace` that belongs to this interpreter."""
    beside = shutil.which("fintrace", path=Path(sys.executable).parent)
    return os.environ.get("FINTRACE_TEST_EXECUTABLE") or beside or "fintrace"


@dataclass(frozen=True)
class Server:
    port: int
    log: Path

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    def output(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")

    def status(self, path: str, **headers: str) -> int:
        with closing(http.client.HTTPConnection(LOOPBACK, self.port, timeout=10)) as connection:
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status


@contextmanager
def serving(home: Path, executable: str | Path | None = None) -> Iterator[Server]:
    """Serve the workspace `home` on a free port, from a folder outside the repository."""
    with socket.create_server((LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    program = Path(executable).absolute() if executable else installed_executable()
    with tempfile.TemporaryDirectory() as folder:
        server = Server(port, Path(folder, "server.log"))
        with server.log.open("wb") as log:
            process = subprocess.Popen(
                [program, "serve", "--port", str(port)],
                cwd=folder,
                env=os.environ | {"FINTRACE_HOME": str(home.absolute())},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        try:
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while server.url not in server.output():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{server.output()}")
                time.sleep(0.1)
            yield server
        finally:
            process.terminate()
            try:
                process.wait(15)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


@contextmanager
def chromium() -> Iterator[Browser]:
    """Skips the calling test if there is none."""
    path = next(filter(None, map(shutil.which, _BROWSERS)), None)
    if path is None:
        pytest.skip(f"The page tests need a browser on PATH: one of {', '.join(_BROWSERS)}.")
    expect.set_options(timeout=_PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_FLAGS)


@dataclass
class Visit:
    page: Page
    # Every address that the page or its frames asked for, and every uncaught script error.
    requests: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def ask(self, question: str) -> None:
        box = self.page.locator(".st-key-question input")
        box.fill(question)
        box.press("Enter")

    def drawing(self) -> Frame:
        """The frame of the graph, once something has been painted in it."""
        frame = self.page.locator("iframe").element_handle().content_frame()
        assert frame is not None
        frame.wait_for_function(
            """() => {
                const canvas = document.querySelector("canvas");
                return canvas?.width && canvas.getContext("2d")
                    .getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
            }"""
        )
        return frame


def _is_foreign(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme in ("http", "https", "ws", "wss") and parts.hostname != LOOPBACK


@contextmanager
def visiting(browser: Browser, url: str, **context: Any) -> Iterator[Visit]:
    """Open a page, with Playwright's options for a context such as `viewport` or `color_scheme`.

    Fails on leaving if a script raised, or if the page asked for anything beyond loopback.
    """
    defaults = {"viewport": {"width": 1360, "height": 900}, "locale": "en-US"}
    with browser.new_context(**defaults | context) as session:
        session.route(_is_foreign, lambda route: Route.abort(route))
        visit = Visit(session.new_page())
        session.on("request", lambda request: visit.requests.append(request.url))
        visit.page.on("websocket", lambda stream: visit.requests.append(stream.url))
        visit.page.on("pageerror", lambda error: visit.errors.append(str(error)))
        visit.page.goto(url)
        yield visit
        assert list(filter(_is_foreign, visit.requests)) == []
        assert visit.errors == []
