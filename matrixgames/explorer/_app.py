"""The routes: the page's files, and the jobs that it may ask for. All are private to the page."""

import json
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from matrixgames.explorer import (
    _dice,
    _matrices,
    _results,
    _token_review,
    _token_search,
    _tokens,
    _ur,
)
from matrixgames.explorer._any_game.catalogue import Catalogue
from matrixgames.explorer._any_game.jobs import Visit, visit
from matrixgames.explorer._fields import Fields
from matrixgames.explorer._guard import Guard
from matrixgames.explorer._ur_tables import Tables
from matrixgames.explorer._work import Job, JobResponse, Lane, Workshop

MAX_REQUEST_BYTES = 1_500_000  # a file of 1 MB, in base 64

STATIC = Path(__file__).with_name("static")
# Stated here, since Windows may have registered other types, which a browser would refuse.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_OWN_HEADERS = {
    # A browser asks for the icon anew at each change of address, so at each move.
    "icon.svg": {"cache-control": "max-age=3600"},
    # A game's drawing may have styles of its own, and nothing else.
    "frame.html": {
        "content-security-policy": (
            "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
            "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
        )
    },
}


def application(workshop: Workshop, catalogue: Catalogue) -> Starlette:
    quick, solving, searching = workshop.quick, workshop.solving, workshop.searching
    tables = Tables(workshop.closing)
    jobs: dict[str, tuple[Lane, Job]] = {
        "tokens/position": (quick, _tokens.position),
        "tokens/pick": (quick, _tokens.pick),
        "tokens/analyze": (searching, _token_search.analyze),
        "tokens/review": (searching, _token_review.review),
        "tokens/move": (searching, _token_search.move),
        "matrix/read": (solving, _matrices.read),
        "matrix/solve": (solving, _matrices.solve),
        "results/read": (solving, _results.read),
        "results/rate": (solving, _results.rate),
        "ur/position": (solving, partial(_ur.position, tables)),
        "ur/roll": (quick, _ur.roll),
        "ur/table": (quick, partial(_ur.table, tables)),
        "game/position": (quick, partial(visit, catalogue, Visit.position)),
        "game/advice": (searching, partial(visit, catalogue, Visit.advice)),
        "game/play": (searching, partial(visit, catalogue, Visit.play)),
        "dice/moose": (solving, _dice.moose),
        "dice/ludo": (solving, _dice.ludo),
    }
    routes = [
        Route(f"/api/{name}", partial(_answer, *job), methods=["POST"], name=name)
        for name, job in jobs.items()
    ]
    files = {"/": STATIC / "index.html", "/favicon.ico": STATIC / "icon.svg"} | {
        f"/{path.relative_to(STATIC).as_posix()}": path
        for path in STATIC.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }
    routes += [Route(url, partial(_file, path), name=url) for url, path in files.items()]
    return Starlette(routes=routes, middleware=[Middleware(Guard)])


async def _file(path: Path, request: Request) -> Response:
    return FileResponse(
        path, headers=_OWN_HEADERS.get(path.name), media_type=_MEDIA_TYPES[path.suffix]
    )


async def _answer(lane: Lane, job: Job, request: Request) -> Response:
    # Another site's form cannot send this type without the browser asking first.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        return _refusal(415, "the request must be JSON")
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_REQUEST_BYTES:
                return _refusal(413, "this is too much for the page, which takes up to 1 MB")
        document = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        document = None
    if not isinstance(document, dict):
        return _refusal(400, "the request must be a JSON object")
    return JobResponse(lane, partial(job, Fields(document)))


def _refusal(status: int, reason: str) -> Response:
    return JSONResponse({"error": reason}, status)
