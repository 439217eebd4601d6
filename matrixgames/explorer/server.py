"""Listening on this machine alone, and stopping promptly."""

import errno
import os
import socket
from fractions import Fraction

import uvicorn

from matrixgames._play.loading import LoadedGame
from matrixgames.errors import InputError
from matrixgames.explorer._any_game.catalogue import Catalogue
from matrixgames.explorer._app import application
from matrixgames.explorer._warm_up import start_warming_up
from matrixgames.explorer._work import Workshop

HOST = "127.0.0.1"
USUAL_PORTS = range(8765, 8775)
_SECONDS_TO_FINISH = 2


class Explorer(uvicorn.Server):
    """Listens from the moment it is made; `run` answers until Ctrl-C or `should_exit`."""

    def __init__(
        self,
        port: int | None = None,
        game: LoadedGame | None = None,
        discount: Fraction = Fraction(1),
    ) -> None:
        self._socket = _listen_on_usual_port() if port is None else _listen(port)
        self.port: int = self._socket.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}/"
        self.workshop, self._opens_a_game = Workshop(), game is not None
        config = uvicorn.Config(
            application(self.workshop, Catalogue(self.workshop.closing, game, discount)),
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        super().__init__(config)

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        if not self._opens_a_game:  # Numba compiles one thing at a time, and that game would wait
            start_warming_up()
        with self._socket:
            super().run([self._socket])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.workshop.close()
        await super().shutdown(sockets)


def _listen(port: int) -> socket.socket:
    # With the protocol named, asyncio turns off the delay that TCP puts on small writes.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":  # on Windows this would let two servers share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((HOST, port))
        listener.listen()
    except OSError as error:
        listener.close()
        busy = error.errno == errno.EADDRINUSE
        reason = "is in use, perhaps by another explorer" if busy else f"is refused ({error})"
        raise InputError(
            f"port {port} {reason}; choose another with --port, or any free one with --port 0"
        ) from None
    return listener


def _listen_on_usual_port() -> socket.socket:
    for port in USUAL_PORTS:
        try:
            return _listen(port)
        except InputError:
            continue
    return _listen(0)
