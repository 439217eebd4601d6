"""The moose hunt and home-row Ludo for the page: the chances, and how long a game lasts."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from matrixgames import markov
from matrixgames.explorer._fields import Fields, blame
from matrixgames.explorer._numbers import shown
from matrixgames.explorer._work import Channel, Document
from matrixgames.games import HomeRowLudo, MooseHunt

MAX_SPACES = 100
MAX_FACES = 20  # for each side

_HIDDEN_TAIL = 1e-4  # of the chance, left off the end of the chart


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
    chain = markov.Chain.from_game(game, progress=channel.check)
    about = {
        "track": {"spaces": spaces, "hunter": hunter, "moose": start},
        "faces": sorted(
            [(face, "hunter") for face in hunter_faces] + [(face, "moose") for face in moose_faces]
        ),
        "python": _python(game, "markov.Chain.from_game(game).absorption(exact=True)"),
    }
    return _odds(chain.absorption, ("hunter wins", "moose wins"), about, channel)


def ludo(fields: Fields, channel: Channel) -> Document:
    game = HomeRowLudo(
        fields.whole("players", least=2, most=4), fields.whole("pegs", least=1, most=4)
    )
    about = {"pegs": game.pegs, "python": _python(game, "markov.home_row_odds(game, exact=True)")}
    return _odds(partial(markov.home_row_odds, game), game.endings, about, channel)


def _odds(
    solve: Callable[..., markov.Absorption],
    endings: Sequence[str],
    about: Document,
    channel: Channel,
) -> Document:
    """In floats first, since the fractions can take seconds."""
    rough = solve(exact=False)
    about = about | _lengths(rough, endings)
    channel.send(about | _figures(rough, endings))
    return about | _figures(solve(exact=True), endings)


def _figures(found: markov.Absorption, endings: Sequence[str]) -> Document:
    return {
        "endings": endings,
        "chances": [shown(found.probabilities.get(ending, 0)) for ending in endings],
        "mean": shown(found.expected_steps),
        "deviation": math.sqrt(found.variance),
    }


def _lengths(found: markov.Absorption, endings: Sequence[str]) -> Document:
    """For each number of throws from 0, each ending's chance; and the chance of a longer game."""
    rows = [
        dict(zip(found.probabilities, row, strict=True))
        for row in zip(*found.length_distribution_by_ending().values(), strict=True)
    ]
    longer = 0.0
    while longer + (last := float(sum(rows[-1].values()))) < _HIDDEN_TAIL:
        longer += last
        rows.pop()
    return {"lengths": [[row.get(end, 0.0) for end in endings] for row in rows], "longer": longer}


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
