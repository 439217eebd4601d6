"""Match results for the page: reading a chart or a log, and rating its names."""

import math
from itertools import islice
from typing import Any

from matrixgames import matchups
from matrixgames.explorer._fields import FieldError, Fields
from matrixgames.explorer._sources import for_the_page, read_source, reading_options
from matrixgames.explorer._work import Channel, Document

MAX_NAMES = 200
MOST_CHARTED = 30  # names, the best first

_MOST_UNMET_LISTED = 20
_SEED = 0  # so that a reload shows the same intervals


def _options(fields: Fields) -> dict[str, Any]:
    options = reading_options(fields, "kind", "columns", "by")
    if fields.has("games"):
        options["games"] = fields.whole("games", least=1, most=10**9)
    return options


def _table(fields: Fields) -> matchups.Table:
    table = read_source(fields, matchups.parse, **_options(fields))
    if len(table.names) > MAX_NAMES:
        raise FieldError(
            "source",
            f"the page takes up to {MAX_NAMES} names, and these results have {len(table.names):,}; "
            "give them to the command matrixgames rate",
        )
    return table


def read(fields: Fields, channel: Channel) -> Document:
    """Only whether it can be read, so that a fault leaves the last ratings on the page."""
    return {"names": len(_table(fields).names)}


def rate(fields: Fields, channel: Channel) -> Document:
    """Without the intervals first, since those can take seconds."""
    table = _table(fields)
    if table.games is not None:
        channel.send(_ratings(matchups.rate(table, redraws=0, progress=channel.check)))
    found = matchups.rate(table, seed=_SEED, progress=channel.check)
    return _ratings(found) | {"python": _python(fields)}


def _ratings(found: matchups.Ratings) -> Document:
    table = found.table
    order = [table.names.index(name) for name in islice(found.shares, MOST_CHARTED)]
    optional = {
        "share_interval": found.share_intervals,
        "rating_interval": found.rating_intervals,
        "in_equilibrium": found.in_equilibrium,
    }
    return {
        "notes": list(map(for_the_page, table.notes)),
        "even": table.even,
        "counted": table.games is not None,
        "ranking": [
            {"name": name, "share": share, "rating": found.ratings[name]}
            | {key: by_name[name] for key, by_name in optional.items() if by_name}
            for name, share in found.shares.items()
        ],
        "chart": [[_meeting(table, row, column) for column in order] for row in order],
        "cycles": found.cycles,
        "unmet": [[*pair, x] for pair, x in islice(found.unmet.items(), _MOST_UNMET_LISTED)],
        "unmet_count": len(found.unmet),
    }


def _meeting(table: matchups.Table, row: int, column: int) -> Document | None:
    if row == column or math.isnan(result := float(table.results[row, column])):
        return None
    games = None if table.games is None else float(table.games[row, column])
    return {"result": result, "games": games}


def _python(fields: Fields) -> str:
    options = "".join(f", {name}={value!r}" for name, value in _options(fields).items())
    if fields.has("file"):
        reading = [f"table = matchups.read({fields.text('name')!r}{options})"]
    else:
        text = (f"    {line!r}" for line in fields.text("text").splitlines(keepends=True))
        reading = ["text = (", *text, ")", f"table = matchups.parse(text{options})"]
    rating = [f"ratings = matchups.rate(table, seed={_SEED})", "print(ratings)"]
    return "\n".join(["from matrixgames import matchups", "", *reading, *rating]) + "\n"
