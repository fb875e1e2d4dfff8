"""The ASGI application, and the settings that keep Streamlit on this machine."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from fintrace import Workspace
from fintrace_app.pages import investigate
from fintrace_app.server.address import Address
from fintrace_app.server.origin import SameOriginMiddleware

# These outrank the user's own Streamlit settings, which were made for other apps.
_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.showErrorDetails": "type",
    "client.showErrorLinks": False,
    # Keeps the choice of theme, and drops the Deploy button.
    "client.toolbarMode": "viewer",
    "global.developmentMode": False,
    # The welcome message may look up the machine's external address.
    "logger.hideWelcomeMessage": True,
    "logger.level": "warning",
    "server.baseUrlPath": "",
    "server.enableAgentApi": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "server.showEmailPrompt": False,
    "theme.baseRadius": "0.5rem",
    "theme.light.primaryColor": "#1f5fbf",
    "theme.dark.primaryColor": "#3f7fdf",
}


def create_app(workspace: Workspace, address: Address, on_ready: Callable[[], None]) -> st.App:
    """Every visitor shares `workspace`, which is closed when the server stops."""

    def page() -> None:
        investigate.show(workspace)

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        on_ready()
        try:
            yield
        finally:
            await asyncio.to_thread(workspace.close)

    # Any other Host is a foreign name pointed at this machine (DNS rebinding).
    hosts = [address.host, "localhost", "127.0.0.1", "[::1]"]
    guards = [
        Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False),
        Middleware(SameOriginMiddleware),
    ]
    return st.App(page, lifespan=lifespan, middleware=guards)


def run(workspace: Workspace, address: Address, on_ready: Callable[[], None]) -> None:
    """Serve until interrupted."""
    listen = {"server.address": address.ip, "server.port": address.port}
    with suppress(KeyboardInterrupt):
        create_app(workspace, address, on_ready).run(config=_SETTINGS | listen)
