"""Reading Gambit's .efg files: a header, and then the nodes in prefix order."""

import re
from collections.abc import Sequence
from fractions import Fraction
from operator import add
from typing import TypeAlias

from matrixgames._cells.gambit import Scanner, original_labels
from matrixgames._cells.load import read_file, without_comments
from matrixgames._cells.options import check_content
from matrixgames._cells.text import decode, tidy
from matrixgames._model.limits import MAX_STATES
from matrixgames._runtime.display import named
from matrixgames._runtime.files import PathLike
from matrixgames._runtime.machine import available_memory
from matrixgames._runtime.numbers import Rational, brief
from matrixgames.errors import InputError, TooLargeError
from matrixgames.extensive._tree_game import Branching, InformationSet, Node, TreeGame, distinct

History: TypeAlias = tuple[str, ...]

MAX_PLAYERS = 100
_NODES_BETWEEN_CHECKS = 2**14
_LEAST_BYTES_A_NODE = 300
_ANY_NUMBER = range(10**18)
_MOVES_IN_A_NAME = 8
_DEFAULT_NAME = re.compile(r"\(\d+,\d+\)|(Infoset|:)\d+|")
"""None, or one that Gambit made up."""
_LEAST_ROUNDED_PLACES = 6
_PLACES_OF_A_FLOAT = 15


def read(path: PathLike, *, encoding: str | None = None) -> TreeGame:
    """The game in an .efg file, with every number exact."""
    return read_file(path, lambda content: parse(content, encoding=encoding))


def parse(content: str | bytes, *, encoding: str | None = None) -> TreeGame:
    """Like `read`, for pasted text or for the bytes of a file."""
    check_content(content)
    text = decode(content, encoding) if isinstance(content, bytes) else content
    nodes = sum(text.count(f'{kind} "') for kind in "cpt")
    if nodes > MAX_STATES:
        raise TooLargeError(f"a game tree can have at most {MAX_STATES:,} nodes")
    _check_room(nodes)
    return _Reader(without_comments(tidy(text))).game()


def _check_room(nodes: int) -> None:
    if nodes >= _NODES_BETWEEN_CHECKS and nodes * _LEAST_BYTES_A_NODE > available_memory():
        raise TooLargeError("the game's tree does not fit in memory")


class _Reader:
    def __init__(self, text: str) -> None:
        self._scanner = scanner = Scanner(text)
        if scanner.next == "NFG":
            raise InputError("this is a payoff table, not a game tree: use formats.read")
        for allowed in (["EFG"], ["2"], ["R", "D"]):
            scanner.expect(*allowed)
        title, players = scanner.string(), [scanner.string() for _ in scanner.braced()]
        if not 1 <= len(players) <= MAX_PLAYERS:
            raise InputError(f"a game has from 1 to {MAX_PLAYERS} players, not {len(players):,}")
        self._originals = original_labels(scanner.string() if scanner.at_string() else "")
        self._title, *self._players = (
            self._originals.get(name, name) for name in (title, *players)
        )
        self._sets: dict[tuple[int | None, int], tuple[InformationSet, int]] = {}
        self._outcomes: dict[int, tuple[Rational, ...]] = {0: (0,) * len(players)}
        self._shared_history: dict[InformationSet, History] = {}

    def game(self) -> TreeGame:
        branchings: list[Branching] = []
        root = Branching(Node(0, 0, "", ""), None, self._outcomes[0], [])
        waiting: list[tuple[Branching, History]] = [(root, ())]
        while waiting:
            above, history = waiting.pop()
            branching = self._node(len(branchings), above, history[-1] if history else "")
            branchings.append(branching)
            above.children.append(branching.node)
            if len(branchings) % _NODES_BETWEEN_CHECKS == 0:
                _check_room(len(branchings) // 4 + _NODES_BETWEEN_CHECKS)
            if found := branching.information_set:
                shared = self._shared_history.get(found, history)
                self._shared_history[found] = _in_common(shared, history)
                if len(history) >= _MOVES_IN_A_NAME:
                    history = ("…", *history[2 - _MOVES_IN_A_NAME :])
                waiting += ((branching, (*history, move)) for move in reversed(found.moves))
        if self._scanner.next:
            raise self._scanner.unexpected("the end of the file, since the tree is complete")
        self._name_sets()
        return TreeGame(
            title=self._title, player_names=tuple(self._players), _branchings=branchings
        )

    def _node(self, number: int, above: Branching, reached_by: str) -> Branching:
        scanner = self._scanner
        kind, line = scanner.next, scanner.line()
        if kind not in ("c", "p", "t"):
            raise scanner.unexpected("a node, which begins with c, p or t")
        scanner.take()
        node, found = Node(number, line, self._label(), reached_by), None
        if kind == "p":
            count = len(self._players)
            player = scanner.whole(f"a player's number, from 1 to {count}", range(1, count + 1))
            found = self._information_set(player - 1, line)
        elif kind == "c":
            found = self._information_set(None, line)
        payoffs = self._outcome(line)
        if any(above.payoffs):
            payoffs = tuple(map(add, above.payoffs, payoffs))
        return Branching(node, found, payoffs, [])

    def _label(self) -> str:
        label = self._scanner.string()
        return self._originals.get(label, label)

    def _information_set(self, player: int | None, line: int) -> InformationSet:
        scanner = self._scanner
        number = scanner.whole("an information set's number", _ANY_NUMBER)
        name = self._label() if scanner.at_string() else ""
        earlier, earlier_line = self._sets.get((player, number), (None, line))
        if earlier and scanner.next != "{":
            return earlier
        labels, spellings, chances = [], [], list[Rational]()
        if scanner.next != "{":
            raise scanner.unexpected(f"the moves of information set {number}, which is new")
        for _ in scanner.braced():
            labels.append(self._label())
            if player is None:
                spellings.append(scanner.next)
                chances.append(scanner.number("a probability"))
        if not labels:
            raise InputError(f"line {line}: information set {number} has no moves")
        meant = _meant_chances(chances, spellings, line) if player is None else ()
        found = InformationSet(player, name, tuple(distinct(labels)), meant)
        if earlier is None:
            self._sets[player, number] = found, line
            return found
        if earlier.moves != found.moves:
            raise InputError(
                f"different moves within one information set: set {number} has "
                f"{named(list(earlier.moves))} on line {earlier_line} and "
                f"{named(list(found.moves))} on line {line}"
            )
        if earlier.chances != found.chances:
            raise InputError(
                f"line {line}: chance's set {number} has other probabilities on line {earlier_line}"
            )
        return earlier

    def _outcome(self, line: int) -> tuple[Rational, ...]:
        scanner = self._scanner
        number = scanner.whole("an outcome's number", _ANY_NUMBER)
        if scanner.at_string():
            scanner.take()
        if scanner.next != "{":
            if number not in self._outcomes:
                raise scanner.unexpected(f"the payoffs of outcome {number}, which is new")
            return self._outcomes[number]
        payoffs = tuple(scanner.number() for _ in scanner.braced())
        if len(payoffs) != len(self._players):
            raise InputError(
                f"line {line}: expected a payoff for each of {len(self._players)} players, "
                f"found {len(payoffs)}"
            )
        earlier = self._outcomes.setdefault(number, payoffs)
        if earlier != payoffs:
            raise InputError(
                f"line {line}: outcome {number} already pays {', '.join(map(brief, earlier))}; "
                "give these payoffs another number"
            )
        return earlier

    def _name_sets(self) -> None:
        for player in range(len(self._players)):
            own = [found for found, _ in self._sets.values() if found.player == player]
            names = [
                ", ".join(self._shared_history[found]) or "start"
                if _DEFAULT_NAME.fullmatch(found.name)
                else found.name
                for found in own
            ]
            for found, name in zip(own, distinct(names), strict=True):
                found.name = name


def _in_common(one: History, other: History) -> History:
    shared = tuple(a if a == b else "?" for a, b in zip(one[::-1], other[::-1], strict=False))[::-1]
    return shared if len(one) == len(other) else ("?", *shared)


def _meant_chances(chances: list[Rational], spellings: list[str], line: int) -> Sequence[Rational]:
    """Long decimals stand for the simple fractions that they round, if those sum to 1.

    Decimals that sum to 1 as they are stay, unless they are as long as printed floats.
    """
    total = Fraction(sum(chances))
    if min(chances) < 0:
        raise InputError(f"line {line}: the probability {brief(min(chances))} is negative")
    least = _PLACES_OF_A_FLOAT if total == 1 else _LEAST_ROUNDED_PLACES
    places = list(map(_decimal_places, spellings))
    units = [Fraction(int(n >= least), 10 ** min(n, _PLACES_OF_A_FLOAT)) for n in places]
    if abs(total - 1) > sum(units):
        raise InputError(
            f"line {line}: the probabilities sum to {brief(total, decimal=True)}, not 1; "
            "write those that were rounded as fractions, such as 1/3"
        )
    simple = list(map(_simplest_near, chances, units))
    return simple if sum(simple) == 1 else [Fraction(chance, total) for chance in chances]


def _decimal_places(spelling: str) -> int:
    """Programs print small floats with an exponent, as in 3.3333333333333335e-05."""
    found = re.fullmatch(r"\d?\.(\d+)(?:[eE]-(\d+))?", spelling)
    return len(found[1]) + int(found[2] or 0) if found else 0


def _simplest_near(chance: Rational, distance: Rational) -> Rational:
    for digits in range(1, 6) if distance else ():
        simple = Fraction(chance).limit_denominator(10**digits)
        if simple and abs(simple - chance) <= distance:
            return simple
    return chance
