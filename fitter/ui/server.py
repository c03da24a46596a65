"""Serving the page on the loopback address until Ctrl-C."""

import gc
import secrets
import socket
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from zlib import crc32

import uvicorn

from fitter.ui.guard import Guard
from fitter.ui.routes import make_app
from fitter.ui.workspace import Workspace
from morphdsl.errors import MorphError
from morphdsl.files import to_bytes

_LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(20_000, 30_000)
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


class Server:
    """It listens from the moment that it is made, so its address can be printed before `run`."""

    def __init__(self, workspace: Workspace, port: int | None) -> None:
        self._workspace = workspace
        self._socket = _listen_for(workspace.file.path) if port is None else _listen(port)
        port, token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{_LOOPBACK}:{port}/{token}/"
        self._config = uvicorn.Config(
            Guard(make_app(workspace, token), token, port),
            lifespan="off",
            log_level="critical",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=1,
        )

    def run(self, open_browser: bool) -> None:
        if open_browser:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[self.address], daemon=True).start()
        # A command collects its garbage seldom, and then for a long time. Here that would be felt.
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(self._config).run([self._socket])
        self._workspace.close()


def _listen_for(path: Path) -> socket.socket:
    """A file gets the same port each time, since a browser keeps unsaved typing by the port."""
    try:
        return _listen(_USUAL_PORTS[crc32(to_bytes(str(path))) % len(_USUAL_PORTS)])
    except MorphError:
        return _listen(0)


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise MorphError(f"port {port} is taken or not allowed; leave out --port") from error
    # Without this, each answer would wait 40 ms between its headers and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
