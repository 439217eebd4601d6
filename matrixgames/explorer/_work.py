"""Running jobs in threads: few at a time, streamed line by line, dropped when the page moves on."""

import asyncio
import json
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeAlias

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from matrixgames.errors import MatrixGamesError
from matrixgames.explorer._fields import FieldError, Fields

Document: TypeAlias = dict[str, Any]
Job: TypeAlias = Callable[[Fields, "Channel"], Document]
_Line: TypeAlias = tuple[int, Document, bool]  # a status, what to send, and whether more follows

MOST_WAITING = 32
_STOPPED = {"error": "the explorer has stopped", "stopped": True}
_BUSY = {"error": "the explorer is busy with other work; try again in a moment"}


class AbandonedError(Exception):
    """Unwinds a job whose answer nobody waits for."""


class Channel:
    """A job's way back to the page."""

    def __init__(self, deliver: Callable[[Document], object], *stops: threading.Event) -> None:
        self._deliver, self._stops = deliver, stops

    def check(self, _: object = None) -> None:
        """Raise if the page has moved on. This serves as a `progress` callback."""
        if any(stop.is_set() for stop in self._stops):
            raise AbandonedError

    def send(self, document: Document) -> None:
        """Show a result so far."""
        self.check()
        self._deliver(document)


class Lane:
    """Jobs of one kind. Each keeps its place until its thread has ended."""

    def __init__(self, places: int, closing: threading.Event) -> None:
        self.places, self.running, self.waiting = places, 0, 0
        self.closing = closing
        self.responses: set[JobResponse] = set()
        self._free = asyncio.Semaphore(places)

    async def enter(self) -> bool:
        if self.waiting >= MOST_WAITING:
            return False
        self.waiting += 1
        try:
            await self._free.acquire()
        finally:
            self.waiting -= 1
        self.running += 1
        return True

    def leave(self) -> None:
        self.running -= 1
        self._free.release()


class Workshop:
    """Separate lanes, so that a move never waits for a search."""

    def __init__(self) -> None:
        self.closing = threading.Event()
        self.quick = Lane(4, self.closing)
        self.solving = Lane(3, self.closing)
        self.searching = Lane(6, self.closing)

    def close(self) -> None:
        """Answers every request at once, since a job that is compiling cannot be stopped."""
        self.closing.set()
        for lane in (self.quick, self.solving, self.searching):
            for response in lane.responses:
                response.stop()


class JobResponse(Response):
    """A line of JSON for each result so far. The last is the result, or has the key "error"."""

    def __init__(self, lane: Lane, job: Callable[[Channel], Document]) -> None:
        super().__init__()
        self._lane, self._job = lane, job
        self._abandoned = threading.Event()
        self._lines: asyncio.Queue[_Line] = asyncio.Queue()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        tasks = asyncio.create_task(self._stream(send)), asyncio.create_task(_hang_up(receive))
        starting = asyncio.create_task(self._start())
        self._lane.responses.add(self)
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            with suppress(OSError):
                done.pop().result()
        finally:
            self._abandoned.set()
            self._lane.responses.remove(self)
            for task in (*tasks, starting):
                task.cancel()

    def stop(self) -> None:
        self._lines.put_nowait((503, _STOPPED, False))

    async def _start(self) -> None:
        if await self._lane.enter():
            loop = asyncio.get_running_loop()
            threading.Thread(target=self._work, args=(loop,), daemon=True).start()
        else:
            self._lines.put_nowait((503, _BUSY, False))

    async def _stream(self, send: Send) -> None:
        status, document, more = await self._lines.get()
        headers = [(b"content-type", b"application/x-ndjson")]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        while True:
            line = json.dumps(document, separators=(",", ":"), allow_nan=False) + "\n"
            await send({"type": "http.response.body", "body": line.encode(), "more_body": more})
            if not more:
                return
            _, document, more = await self._lines.get()

    def _work(self, loop: asyncio.AbstractEventLoop) -> None:
        def post(call: Callable[..., object], *arguments: object) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(call, *arguments)

        def deliver(document: Document) -> None:
            post(self._lines.put_nowait, (200, document, True))

        try:
            outcome = _outcome(self._job, Channel(deliver, self._abandoned, self._lane.closing))
            post(self._lines.put_nowait, (*outcome, False))
        finally:
            post(self._lane.leave)


def _outcome(job: Callable[[Channel], Document], channel: Channel) -> tuple[int, Document]:
    try:
        channel.check()
        return 200, job(channel)
    except AbandonedError:
        return 503, _STOPPED
    except FieldError as error:
        return 400, {"error": str(error), **error.details}
    except MatrixGamesError as error:
        return 400, {"error": str(error)}
    except Exception as error:
        if not threading.main_thread().is_alive():  # Python is being taken down around the job
            return 503, _STOPPED
        logging.getLogger(__name__).exception("a job of the explorer failed")
        return 500, {"error": f"the explorer failed ({type(error).__name__}); see its terminal"}


async def _hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
