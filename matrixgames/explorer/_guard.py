"""Only the explorer's own page may talk to the server."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_OWN_NAMES = ("127.0.0.1", "localhost")
_RESPONSE_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


def objection(headers: Headers) -> str | None:
    """Any port passes in Host, so that a forwarded one works; Origin must then match it."""
    host = headers.get("host", "").lower()
    name, colon, port = host.partition(":")
    if name not in _OWN_NAMES or (colon and not port.isdecimal()):
        return "The explorer answers only at 127.0.0.1 and localhost."
    if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        return "The explorer answers only its own page."
    return None


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _RESPONSE_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        reason = objection(Headers(scope=scope))
        app = PlainTextResponse(reason, 403) if reason else self._app
        await app(scope, receive, send_with_headers)
