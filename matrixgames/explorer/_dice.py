"""The moose hunt and home-row Ludo for the page: the chances, and how long a game lasts."""

import math
from collections.abc import Sequence

from matrixgames import markov
from matrixgames.explorer._fields import FieldError, Fields, blame
from matrixgames.explorer._numbers import shown
from matrixgames.explorer._work import Channel, Document
from matrixgames.games._home_row_ludo import HomeRowLudo
from matrixgames.games._moose_hunt import HUNTER_WINS, MOOSE_WINS, MooseHunt

MAX_SPACES = 100
MAX_FACES = 20  # for each side

_HIDDEN_TAIL = 1e-4  # of the chance, left off the end of the chart
_LONGEST_CHART = 400  # throws


def moose(fields: Fields, channel: Channel) -> Document:
    spaces = fields.whole("spaces", least=3, most=MAX_SPACES)
    hunter, start = (fields.whole(name, least=1, most=MAX_SPACES) for name in ("hunter", "moose"))
    hunter_faces, moose_faces = (
        tuple(fields.wholes(name, most=MAX_SPACES, longest=MAX_FACES, called="face"))
        for name in ("hunter_faces", "moose_faces")
    )
    with blame("moose" if hunter_faces or moose_faces else "moose_faces"):
        game = MooseHunt(
            spaces=spaces,
            hunter=hunter,
            moose=start,
            hunter_faces=hunter_faces,
            moose_faces=moose_faces,
        )
    if not any((*hunter_faces, *moose_faces)):
        raise FieldError("moose_faces", "with every face 0, nobody moves and the hunt never ends")
    found = markov.Chain.from_game(game, progress=channel.check).absorption(exact=True)
    call = "markov.Chain.from_game(game).absorption(exact=True)"
    return _odds(found, (HUNTER_WINS, MOOSE_WINS), channel) | {
        "track": {"spaces": spaces, "hunter": hunter, "moose": start},
        "python": _python(game, call),
    }


def ludo(fields: Fields, channel: Channel) -> Document:
    """In floats first, since the fractions of four players take seconds."""
    game = HomeRowLudo(
        fields.whole("players", least=2, most=4), fields.whole("pegs", least=1, most=4)
    )
    rough = _odds(markov.home_row_odds(game), game.endings, channel) | {
        "pegs": game.pegs,
        "python": _python(game, "markov.home_row_odds(game, exact=True)"),
    }
    channel.send(rough)
    return rough | _figures(markov.home_row_odds(game, exact=True), game.endings)


def _figures(found: markov.Absorption, endings: Sequence[str]) -> Document:
    return {
        "endings": endings,
        "chances": [shown(found.probabilities.get(ending, 0)) for ending in endings],
        "mean": shown(found.expected_steps),
        "deviation": math.sqrt(found.variance),
    }


def _odds(found: markov.Absorption, endings: Sequence[str], channel: Channel) -> Document:
    places = {ending: place for place, ending in enumerate(found.probabilities)}
    lengths, left = [], 1.0
    for row in found._arrivals():
        channel.check()
        lengths.append([float(row[places[e]]) if e in places else 0.0 for e in endings])
        left -= sum(lengths[-1])
        if left < _HIDDEN_TAIL or len(lengths) > _LONGEST_CHART:
            break
    return _figures(found, endings) | {"lengths": lengths, "longer": left if left > 1e-12 else 0}


def _python(game: MooseHunt | HomeRowLudo, call: str) -> str:
    lines = [
        "from matrixgames import markov",
        f"from matrixgames.games import {type(game).__name__}",
        "",
        f"game = {game!r}",
        f"odds = {call}",
        "print(odds)",
        "print([float(chance) for chance in odds.length_distribution()])",
    ]
    return "\n".join(lines) + "\n"
