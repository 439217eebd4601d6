"""What each move of a played game cost."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from matrixgames._model.rules import next_state, player_of
from matrixgames._runtime.budget import Limit
from matrixgames._runtime.display import Displayed, Table, cell_text
from matrixgames.errors import InputError
from matrixgames.game import Game, Number
from matrixgames.games._tokens import TokenGame, split_moves
from matrixgames.progress import Progress, ProgressCallback
from matrixgames.search._matches import legal_move
from matrixgames.search._results import Evaluation, value_text
from matrixgames.search._search import best_move, check_game


@dataclass(frozen=True, kw_only=True)
class ReviewedMove:
    player: int
    move: Any
    before: Evaluation
    """Of the position in which the move was made, with the best move."""
    after: Evaluation
    loss: Number
    """What the mover gave up: exact if `proven`, and otherwise an estimate."""
    proven: bool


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


def price(player: int, move: Any, before: Evaluation, after: Evaluation) -> ReviewedMove:
    loss = (after.value - before.value) if player else (before.value - after.value)
    proven = before.proven and (after.proven or move == before.move)
    if move == before.move or loss < 0:
        loss = before.value - before.value if proven else 0  # a zero of the values' own type
    return ReviewedMove(
        player=player,
        move=move,
        before=before,
        after=after,
        loss=loss if proven else float(loss),
        proven=proven,
    )


def review(
    game: Game[Any, Any],
    moves: str | Iterable[Any],
    limit: Limit | None = None,
    book: bool = True,
    *,
    threads: int | None = None,
    progress: ProgressCallback | None = None,
) -> Review:
    """Price each of a game's moves against best play. `limit` is for each position."""
    check_game(game)
    states, played = [game.initial_state()], list[Any]()
    for move in split_moves(moves) if isinstance(game, TokenGame) else moves:
        try:
            played.append(legal_move(game, states[-1], move))
        except InputError as error:
            raise type(error)(f"move {len(states)}: {error}") from None
        states.append(next_state(game, states[-1], played[-1]))

    players = [player_of(game, state) for state in states[:-1]]
    found: list[Evaluation] = []

    def so_far() -> Review:
        steps = zip(players, played, found, found[1:], strict=False)
        return Review(moves=tuple(price(*step) for step in steps))

    def report(step: Progress) -> None:
        if progress:
            message = f"position {len(found) + 1} of {len(states)}: {step.message}"
            partial = so_far() if len(found) > 1 else None
            progress(Progress(message=message, done=len(found), total=len(states), partial=partial))

    for state in states:
        report(Progress(message="starting"))
        found.append(best_move(game, state, limit, book, threads=threads, progress=report))
    return so_far()
