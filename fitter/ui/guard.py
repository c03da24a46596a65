"""Letting in only the page that the command opened.

Any website can make a browser send requests to this machine, and other users of the machine can
send their own. So every address starts with a secret, and other hosts and origins are refused.
"""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_REFUSAL = "To open this page, use the whole address that `fitter ui` printed in the terminal.\n"
_HEADERS = {
    # CodeMirror writes its own style sheets, but no script may be inline or come from elsewhere.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """It wraps the whole application, so that no route can be reached around it."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app = app
        self._token = token.encode()
        suffix = "" if port == 80 else f":{port}"  # A browser leaves the usual port out.
        self._hosts = [f"127.0.0.1{suffix}", f"localhost{suffix}"]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "websocket":  # The page uses none.
            await send({"type": "websocket.close"})
        elif self._admits(scope):
            await self._app(scope, receive, send_with_headers)
        else:
            await PlainTextResponse(_REFUSAL, 403)(scope, receive, send_with_headers)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host")
        # A browser names the origin of any request that can change something.
        is_own_origin = headers.get("origin") in (None, f"http://{host}")
        token = scope["path"].removeprefix("/").partition("/")[0]
        has_token = compare_digest(token.encode(errors="replace"), self._token)
        return host in self._hosts and is_own_origin and has_token
