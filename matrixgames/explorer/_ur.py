"""Ur for the page: the board, each move's chance, and the review."""

import random
import re
from functools import partial

from matrixgames import stochastic
from matrixgames._boards.race import Advance, RaceMove
from matrixgames._boards.ur_rule_sets import RULE_SETS
from matrixgames._ur.record import UrRecord, play_turn
from matrixgames.errors import InputError, StorageError
from matrixgames.explorer._fields import Fields
from matrixgames.explorer._lines import follow, listed_lines
from matrixgames.explorer._ur_tables import SMALL_PIECES, Tables, UrTable
from matrixgames.explorer._work import Channel, Document
from matrixgames.games import Ur, UrState

MAX_PIECES = 7
MAX_TURNS = 2000

_TURN = re.compile(r"([0-9])(?:[\s:]+(.+))?")


def _game(fields: Fields) -> Ur:
    pieces = fields.whole("pieces", least=1, most=MAX_PIECES) if fields.has("pieces") else None
    return Ur(fields.choice("rules", RULE_SETS), pieces)


def position(tables: Tables, fields: Fields, channel: Channel) -> Document:
    """The position after `played` turns of `line`, with the `roll` if there is one."""
    game = _game(fields)
    start, step = game.initial_state(), partial(_step, game)
    line = fields.texts("line", longest=MAX_TURNS, called="turns")
    turns = list(follow("line", line, start, step))
    text = "\n".join(entry["move"] for entry, _ in turns)
    record = UrRecord.parse(text, rules=game.rules, pieces=game.pieces)
    state = [start, *(after for _, after in turns)][fields.whole("played", most=len(turns))]
    if fields.has("roll") and game.moves(state):
        state = state._replace(roll=fields.whole("roll", least=min(game.dice), most=max(game.dice)))
    judgement: Document = {}
    try:
        if found := tables.find(game):
            judgement = _judgement(found, state, record)
    except StorageError as damage:
        tables.distrust(game, damage)
    return judgement | {
        "pieces": game.pieces,
        "paths": game.paths,
        "rosettes": game.rosettes,
        "rolls": list(game.dice),
        "sides": [
            {"steps": state.steps(p), "waiting": state.waiting(p), "off": state.off(p)}
            for p in (0, 1)
        ],
        "lines": listed_lines(fields, start, step, longest=MAX_TURNS),
        "turn": state.turn,
        "roll": state.roll,
        "winner": None if game.moves(state) else game.payoffs(state).index(1),
        "table": {"ready": True} if judgement else tables.status(game),
        "python": _python(game, state, record),
    }


def _step(game: Ur, state: UrState, turn: str) -> tuple[Document, UrState]:
    if not (parts := _TURN.fullmatch(turn.strip().lower())):
        raise InputError("write a roll and a move, such as 3:4-7")
    rolled, move, after = play_turn(game, state, int(parts[1]), parts[2])
    entry = {"move": f"{rolled}:{move}", "player": state.turn, "label": _label(game, rolled, move)}
    return entry, after


def _label(game: Ur, rolled: int, move: RaceMove) -> str:
    """A move as the lists write it: in→4, 4→7, 14→off, or pass and its roll."""
    if not isinstance(move, Advance):
        return f"{move} ({rolled})"
    return f"{move.source or 'in'}→{'off' if move.target > len(game.paths[0]) else move.target}"


def _judgement(table: UrTable, state: UrState, record: UrRecord) -> Document:
    chances = {} if state.roll is None else table.move_chances(state)
    review = stochastic.review(table, record)
    return {
        "value": table.value(state),
        "moves": [_move(table, state, move, chance) for move, chance in chances.items()],
        "review": {
            "values": [review.start, *(turn.value for turn in review.turns)],
            "luck": review.luck,
            "loss": review.loss,
            "moves": [
                {
                    "move": f"{turn.roll}:{turn.move}",
                    "player": turn.player,
                    "loss": turn.loss,
                    "better": _label(record.game, turn.roll, turn.best),
                }
                for turn in review.turns
            ],
        },
    }


def _move(table: UrTable, state: UrState, move: RaceMove, chance: float) -> Document:
    ((after, _),) = table.game.outcomes(state, move)
    source, target = move if isinstance(move, Advance) else (None, None)
    return {
        "move": f"{state.roll}:{move}",
        "source": source,
        "target": target,
        "chance": chance,
        "captures": after.waiting(1 - state.turn) > state.waiting(1 - state.turn),
        "again": after.turn == state.turn,
    }


def roll(fields: Fields, channel: Channel) -> Document:
    dice = _game(fields).dice
    return {"roll": random.choices(list(dice), list(map(float, dice.values())))[0]}


def table(tables: Tables, fields: Fields, channel: Channel) -> Document:
    game = _game(fields)
    action = fields.choice("action", ("status", "build", "stop"))
    if action == "build":
        tables.start(game)
    elif action == "stop":
        tables.stop(game)
    return tables.status(game)


def _python(game: Ur, state: UrState, record: UrRecord) -> str:
    path = ", path=stochastic.table_path(game)" * (game.pieces > SMALL_PIECES)
    lines = [
        "from matrixgames import stochastic",
        "from matrixgames.games import Ur",
        "",
        f'game = Ur(rules="{game.rules}", pieces={game.pieces})',
        f"table = stochastic.solve(game{path})",
        "state = game.position(",
        f"    first={list(state.first)}, second={list(state.second)},",
        f"    first_off={state.first_off}, second_off={state.second_off}, "
        f"turn={state.turn}, roll={state.roll},",
        ")",
        "print(state)",
        "print(table.value(state))",
    ]
    if state.roll is not None:
        lines.append("print(table.move_chances(state))")
    if record.turns:
        turns = ", ".join(f"{rolled}:{move}" for rolled, move in record.turns)
        lines += [f'record = "{turns}"', "print(stochastic.review(table, record))"]
    return "\n".join(lines) + "\n"
