"""What each move of a played game cost."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from matrixgames._model.registry import specialist
from matrixgames._runtime.budget import Limit
from matrixgames._runtime.display import Displayed, Table, cell_text
from matrixgames._search.results import Evaluation, ReviewedMove, price, value_text
from matrixgames.errors import InputError
from matrixgames.game import Game
from matrixgames.progress import Progress, ProgressCallback
from matrixgames.search._players import legal_move
from matrixgames.search._search import best_move
from matrixgames.search._steps import Evaluate, SearchRules
from matrixgames.search._terms import ChanceError


@dataclass(frozen=True, kw_only=True)
class Review(Displayed):
    moves: tuple[ReviewedMove, ...]

    def _tables(self) -> Iterable[Table]:
        rows = [
            (
                *(number, step.player + 1, str(step.move), value_text(step.after)),
                cell_text(step.loss) if step.proven else f"about {step.loss:.3g}",
                str(step.before.move) if step.loss else "",
            )
            for number, step in enumerate(self.moves, start=1)
        ]
        yield Table(rows, ("", "player", "move", "value after", "loss", "better"))


def _mover(rules: SearchRules, state: Any) -> int:
    is_forced = len(rules.moves(state)) == 1
    return int(rules.game.player(state) == 1) if is_forced else rules.mover(state)


def review(
    game: Game[Any, Any],
    moves: str | Iterable[Any],
    limit: Limit | None = None,
    book: bool = True,
    *,
    evaluate: Evaluate | None = None,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Review:
    """Price each of a game's moves against best play. `limit` is for each position."""
    rules = SearchRules(game)
    states, played = [game.initial_state()], list[Any]()
    split = specialist(game, "split_moves", inherited=True)
    for move in split(moves) if split else moves:
        try:
            played.append(legal_move(rules, states[-1], move, rules.moves(states[-1])))
            states.append(rules.after(states[-1], played[-1]))
        except InputError as error:
            raise type(error)(f"move {len(states)}: {error}") from None
        except ChanceError:
            raise InputError(
                f"move {len(states)} has several outcomes, and the moves alone do not say which "
                "came: review takes games without chance"
            ) from None

    players = [_mover(rules, state) for state in states[:-1]]
    gains = list(map(rules.move_payoff, states, played))
    found: list[Evaluation] = []

    def so_far() -> Review:
        steps = zip(players, played, found, found[1:], gains, strict=False)
        return Review(moves=tuple(price(*step) for step in steps))

    def report(step: Progress) -> None:
        if progress:
            message = f"position {len(found) + 1} of {len(states)}: {step.message}"
            partial = so_far() if len(found) > 1 else None
            progress(Progress(message=message, done=len(found), total=len(states), partial=partial))

    for state in states:
        report(Progress(message="starting"))
        found.append(
            best_move(game, state, limit, book, evaluate=evaluate, threads=threads, progress=report)
        )
    return so_far()
