"""matrixgames tokens verify."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from matrixgames import search
from matrixgames._runtime.machine import available_cores
from matrixgames._runtime.numbers import to_rational
from matrixgames._tokens.claims import describe_game
from matrixgames.cli import _tokens_options as options
from matrixgames.cli._common import JsonFlag, SeedOption, ThreadsOption, print_json
from matrixgames.cli._tokens_text import run_showing_part
from matrixgames.errors import InputError
from matrixgames.games import TokenGame
from matrixgames.progress import ProgressCallback

if TYPE_CHECKING:
    from matrixgames._tokens.book_checks import BookReport
    from matrixgames._tokens.independent import Confirmation


@options.takes_game
def verify(
    game: TokenGame,
    independent: Annotated[
        bool,
        typer.Option(
            "--independent",
            help="Prove a game's value with a checker that does not trust the engine.",
        ),
    ] = False,
    value: Annotated[
        str | None, typer.Option(metavar="P/Q", help="Check this value, and not the engine's.")
    ] = None,
    sample: Annotated[int, typer.Option(min=0, help="How many claims to prove again.")] = 20,
    everything: Annotated[
        bool, typer.Option("--all", help="Prove every claim again. This takes long.")
    ] = False,
    threads: ThreadsOption = None,
    memory: options.Memory = "4GB",
    seed: SeedOption = None,
    json: JsonFlag = False,
) -> None:
    """Check the opening book with the engine or, with --independent, a game's value without it."""
    settings: dict[str, Any] = {"threads": threads or available_cores(), "seed": seed}
    if independent:
        claimed = None if value is None else _read_value(value)
        settings["memory"] = options.read_memory(memory)
        work = partial(_confirm, game, claimed, **settings)
        show = partial(_show_confirmation, game, json=json)
    elif game != TokenGame() or value is not None:
        raise InputError("verify checks the whole book; to check one game, add --independent")
    else:
        work = partial(_check_book, sample=None if everything else sample, **settings)
        show = partial(_show_book_report, json=json)
    report = run_showing_part(work, show)
    show(report)
    if report.faults:
        raise typer.Exit(1)


def _read_value(text: str) -> Fraction:
    try:
        return Fraction(to_rational(text))
    except InputError as error:
        raise InputError(f"--value takes a fraction such as -7/75, but this {error}") from None


def _confirm(
    game: TokenGame, value: Fraction | None, progress: ProgressCallback, **settings: Any
) -> Any:
    from matrixgames._tokens.independent import confirm

    if value is None:
        found = search.best_move(
            game, progress=lambda report: progress(replace(report, partial=None)), **settings
        )
        value = Fraction(found.value)
    return confirm(game, value, progress=progress, **settings)


def _check_book(**settings: Any) -> Any:
    from matrixgames._tokens import book, book_checks

    return book_checks.verify(list(book.shipped_books().values()), **settings)


def _show_confirmation(game: TokenGame, report: "Confirmation", json: bool) -> None:
    if not json:
        print(game, report, sep="\n\n")
        return
    lower, upper = (report.value if confirmed else None for confirmed in report.confirmed)
    found = {"value": report.value, "lower": lower, "upper": upper, "proven": all(report.confirmed)}
    print_json(
        describe_game(game) | found | {"nodes": sum(report.positions), "faults": report.faults}
    )


def _show_book_report(report: "BookReport", json: bool) -> None:
    if json:
        print_json(report)
        return
    print(f"Claims proven again without the book: {report.claims_proven:,} of {report.claims:,}.")
    print(
        f"Positions where live search takes over: {report.handovers:,}; "
        f"searched: {report.handovers_searched:,}."
    )
    print(*report.faults or ["No faults."], sep="\n")
