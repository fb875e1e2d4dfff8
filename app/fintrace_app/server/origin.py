"""Refuses requests that another site's page makes through the user's browser."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose


class SameOriginMiddleware:
    """Streamlit's own check admits any page served on localhost, and on meeting any other origin
    asks a public service for this machine's external address."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] in ("http", "websocket"):
            headers = Headers(scope=scope)
            if headers.get("origin") not in (None, f"http://{headers.get('host')}"):
                refusal = PlainTextResponse("Requests from other sites are refused", 403)
                app = refusal if scope["type"] == "http" else WebSocketClose()
        await app(scope, receive, send)
