"""Writing a game's tree as an .efg file that Gambit reads."""

from collections.abc import Iterator
from typing import Any

from matrixgames._cells.gambit import SafeLabels
from matrixgames._model.rules import ConstantSumRules, as_pair
from matrixgames._runtime.files import PathLike, check_writable, write_text
from matrixgames._runtime.numbers import Given, as_decimal
from matrixgames._trees.tree import CHANCE, Tree
from matrixgames._trees.unfold import unfold
from matrixgames.extensive._tree_game import distinct
from matrixgames.game import Game
from matrixgames.progress import ProgressCallback


class _Label(str):
    """Text that goes between quotes."""

    __slots__ = ()


class _AnySumRules(ConstantSumRules):
    """Gambit also solves games in which both players can gain, such as most auctions."""

    def _compare_with_first(
        self, state: Any, payoffs: tuple[Given, ...], first_state: Any, first: tuple[Given, ...]
    ) -> None:
        super()._compare_with_first(state, payoffs, state, payoffs)


def write(
    game: Game[Any, Any],
    path: PathLike,
    *,
    max_states: int | None = None,
    progress: ProgressCallback | None = None,
) -> None:
    """Save the whole tree of a game of one or two players, constant-sum or not.

    Moves and information sets are labelled by their `str`.
    Where both players choose, the second moves after the first, unaware of the choice.
    """
    check_writable(path)
    tree = unfold(_AnySumRules(game), max_states, progress, plainly=True)
    lone = getattr(game, "players", None) == 1 and not tree.owners.any()
    players = getattr(game, "player_names", ("Player 1", "Player 2")[: 2 - lone])
    title = getattr(game, "title", type(game).__name__)
    header: list[object] = [
        "EFG 2 R",
        _Label(title),
        "{",
        *map(_Label, distinct(map(str, players))),
        "}",
    ]
    lines = [header, *_nodes(tree, len(players))]
    labels = SafeLabels(str(word) for line in lines for word in line if type(word) is _Label)
    texts = [
        " ".join(labels.quoted(word) if type(word) is _Label else str(word) for word in line)
        for line in lines
    ]
    write_text(path, "\n".join([texts[0], labels.comment(), "", *texts[1:], ""]))


def _nodes(tree: Tree, players: int) -> Iterator[list[object]]:
    sets, paid = _set_descriptions(tree), tree.paid_so_far()
    outcomes: dict[tuple[Any, ...], int] = {}
    chance_nodes = 0
    for node, children in enumerate(tree.children()):
        if not children:
            first, second = map(as_decimal, as_pair(tree.rules.payoffs(tree.states[node])))
            payoffs = (paid[node], first + second - paid[node])[:players]
            number = outcomes.setdefault(payoffs, len(outcomes) + 1)
            yield ['t ""', number, f'"Outcome {number}" {{', ", ".join(map(str, payoffs)), "}"]
            continue
        action = tree.actions[children[0]]
        if action != CHANCE and (described := sets.get(tree.set_of_action[action])):
            yield ['p ""', *described, 0]
            continue
        chance_nodes += 1
        line: list[object] = ['c ""', chance_nodes, '"" {']
        for child, label in zip(children, distinct(tree.edge_labels(children)), strict=True):
            line += _Label(label), tree.chances[child]
        yield [*line, "} 0"]


def _set_descriptions(tree: Tree) -> dict[int, list[object]]:
    """Gambit counts a forced move as a choice to be recalled. If one is not, chance makes them."""
    forced_too = _recalls_forced_moves(tree)
    described = {}
    for player in 0, 1:
        numbers = [
            number
            for number in (tree.owners == player).nonzero()[0].tolist()
            if tree.widths[number] > 1 or (forced_too and tree.sets.known(number) is not None)
        ]
        names = distinct(map(tree.set_label, numbers))
        for place, (number, name) in enumerate(zip(numbers, names, strict=True), 1):
            moves = map(_Label, distinct(map(str, tree.sets.choices(number))))
            described[number] = [player + 1, place, _Label(name), "{", *moves, "}"]
    return described


def _recalls_forced_moves(tree: Tree) -> bool:
    last_actions, before = {-1: [CHANCE, CHANCE]}, dict[int, int]()
    for depth, action in zip(tree.depths.tolist(), tree.actions.tolist(), strict=True):
        last_actions[depth] = last = last_actions[depth - 1].copy()
        if action != CHANCE:
            player = tree.owners[tree.set_of_action[action]]
            if before.setdefault(action, last[player]) != last[player]:
                return False
            last[player] = action
    return True
