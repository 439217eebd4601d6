"""The Royal Game of Ur."""

import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import TYPE_CHECKING

from matrixgames._boards.race import PASS, ROLL, Advance, RaceMove, checked_steps, moved, without
from matrixgames._boards.ur_count import UrCount, count_positions
from matrixgames._boards.ur_rule_sets import RULE_SETS, RuleSet, Square
from matrixgames._boards.ur_state import UrState
from matrixgames._runtime.checks import whole_number
from matrixgames.errors import IllegalMoveError, InputError, MalformedMoveError

if TYPE_CHECKING:
    from matrixgames._boards.ur_index import UrIndex

MAX_PIECES = 100

_MOVE = re.compile(r"(\d{1,3}|in)(?:\s*(?:-+>?|[–—−→>x/ ])\s*(\d{1,3}|off))?", re.ASCII)


@dataclass(frozen=True, init=False)
class Ur:
    """The game under the rules "finkel", "blitz", "masters" or "aseb".

    A turn is the move "roll", then a piece's move or, if the roll allows none, "pass".
    """

    rules: str
    pieces: int

    def __init__(self, rules: str = "finkel", pieces: int | None = None) -> None:
        name = rules.strip().lower() if isinstance(rules, str) else None
        if name not in RULE_SETS:
            known = ", ".join(RULE_SETS)
            raise InputError(f"rules must be one of {known}, not {reprlib.repr(rules)}")
        pieces = RULE_SETS[name].pieces if pieces is None else pieces
        object.__setattr__(self, "rules", name)
        object.__setattr__(self, "pieces", whole_number("pieces", pieces, least=1, most=MAX_PIECES))

    @cached_property
    def _rule_set(self) -> RuleSet:
        return RULE_SETS[self.rules]

    @cached_property
    def _dice(self) -> dict[int, Fraction]:
        weights = self._rule_set.dice
        return {roll: Fraction(w, sum(weights)) for roll, w in enumerate(weights) if w}

    @property
    def dice(self) -> dict[int, Fraction]:
        """Each roll's probability."""
        return dict(self._dice)

    @property
    def paths(self) -> tuple[tuple[Square, ...], tuple[Square, ...]]:
        """Each player's squares as (row, column), from step 1. The step after the last is off."""
        return self._rule_set.paths

    @property
    def rosettes(self) -> tuple[int, ...]:
        """The steps that give another roll."""
        return self._rule_set.rosettes

    def initial_state(self) -> UrState:
        return UrState((), (), 0, 0, 0, None, self.rules, self.pieces)

    def player(self, state: UrState) -> int:
        return state.turn

    def moves(self, state: UrState) -> tuple[RaceMove, ...]:
        if self.pieces in (state.first_off, state.second_off):
            return ()
        if state.roll is None:
            return (ROLL,)
        own = state.steps(state.turn)
        sources = (0, *own) if state.waiting(state.turn) else own
        tried = (Advance(source, source + state.roll) for source in sources if state.roll)
        return tuple(move for move in tried if self._can_land(state, move.target)) or (PASS,)

    def _can_land(self, state: UrState, step: int) -> bool:
        rules = self._rule_set
        if step > rules.off or step in state.steps(state.turn):
            return False
        protected = rules.safe_rosettes and step in rules.rosettes
        return not (protected and rules.facing.get(step) in state.steps(1 - state.turn))

    def outcomes(self, state: UrState, move: RaceMove) -> list[tuple[UrState, Fraction | int]]:
        if move not in self.moves(state):
            raise self._illegal(state, move)
        if move == ROLL:
            return [(state._replace(roll=roll), chance) for roll, chance in self._dice.items()]
        if move == PASS:
            return [(state._replace(turn=1 - state.turn, roll=None), 1)]
        return [(self._advance(state, Advance(*move)), 1)]

    def _advance(self, state: UrState, move: Advance) -> UrState:
        rules, mover = self._rule_set, state.turn
        steps, off = [state.first, state.second], [state.first_off, state.second_off]
        steps[mover] = without(moved(steps[mover], move), rules.off)
        off[mover] += move.target == rules.off
        again = move.target in rules.rosettes
        if rules.facing.get(move.target) in steps[1 - mover]:
            steps[1 - mover] = without(steps[1 - mover], rules.facing[move.target])
            again |= rules.capture_rolls_again
        turn = mover if again else 1 - mover
        return UrState(steps[0], steps[1], off[0], off[1], turn, None, self.rules, self.pieces)

    def payoffs(self, state: UrState) -> tuple[int, int]:
        return int(state.first_off == self.pieces), int(state.second_off == self.pieces)

    def position(
        self,
        first: Iterable[int] = (),
        second: Iterable[int] = (),
        first_off: int = 0,
        second_off: int = 0,
        turn: int = 0,
        roll: int | None = None,
    ) -> UrState:
        """The state with pieces on these steps of each player's own path; the rest wait."""
        rules = self._rule_set
        state = UrState(
            checked_steps("first", first, len(rules.path)),
            checked_steps("second", second, len(rules.path)),
            whole_number("first_off", first_off, most=self.pieces),
            whole_number("second_off", second_off, most=self.pieces),
            whole_number("turn", turn, most=1),
            None if roll is None else whole_number("roll", roll, least=min(self._dice), most=4),
            self.rules,
            self.pieces,
        )
        for player, name in enumerate(("first", "second")):
            if state.waiting(player) < 0:
                raise InputError(
                    f"the {name} player has {len(state.steps(player))} on the board and "
                    f"{state.off(player)} off, but pieces is {self.pieces}"
                )
        for step in state.first:
            if rules.facing.get(step) in state.second:
                raise InputError(
                    f"the first player's step {step} and the second player's step "
                    f"{rules.facing[step]} are the same square"
                )
        if state.first_off == state.second_off == self.pieces:
            raise InputError("both players cannot have borne off all their pieces")
        return state

    def parse_move(self, state: UrState, text: str) -> RaceMove:
        """The legal move that `text` spells: "3-7", just "3", "in-4", "12-off" or "pass"."""
        spelled = unicodedata.normalize("NFKC", str(text)).strip().lower()
        match = _MOVE.fullmatch(spelled)
        if match:
            words = {"in": 0, "off": self._rule_set.off}
            source, *target = (words[w] if w in words else int(w) for w in match.groups() if w)
            spelled = f"{source}-{target[0] if target else source + (state.roll or 0)}"
        elif spelled not in (ROLL, PASS):
            raise MalformedMoveError(
                f"{reprlib.repr(text)} is not a move: write the steps from and to, such as 3-7"
            )
        for move in self.moves(state):
            if str(move) == spelled:
                return move
        raise self._illegal(state, spelled)

    def _illegal(self, state: UrState, move: object) -> IllegalMoveError:
        legal = ", ".join(map(str, self.moves(state)))
        reason = f"the moves are {legal}" if legal else "the game is over"
        return IllegalMoveError(f"{move} cannot be played: {reason}")

    def count(self) -> UrCount:
        """How many positions there are, by formula."""
        return count_positions(self._rule_set, self.pieces)

    @property
    def _index(self) -> "UrIndex":
        return _index_of()(self.rules, self.pieces)

    def index(self, state: UrState) -> int:
        """The position's number, below `count().positions`, as seen by the player to move."""
        if isinstance(state, UrState) and state[6:] == (self.rules, self.pieces):
            first, second, first_off, second_off, turn, roll, _, _ = state
            try:
                if turn == 0 and (roll is None or roll in self._dice):
                    return self._index.number(first, second, first_off, second_off)
                if turn == 1 and (roll is None or roll in self._dice):
                    return self._index.number(second, first, second_off, first_off)
            except (IndexError, TypeError, ValueError):
                pass
        raise InputError(f"{reprlib.repr(state)} is not a state of {self}")

    def position_at(self, index: int) -> UrState:
        """The position with this number, the first player to roll."""
        number = whole_number("index", index, most=self._index.size - 1)
        return UrState(*self._index.position(number), 0, None, self.rules, self.pieces)


@cache
def _index_of() -> Callable[[str, int], "UrIndex"]:
    """Imported on first use, since the index needs NumPy."""
    from matrixgames._boards.ur_index import index_of

    return index_of
