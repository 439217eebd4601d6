"""What `solve` and `play` share for a game's file: options, loading and tables."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any

import typer

from matrixgames._play.loading import LoadedGame, load_game, names_a_game
from matrixgames._play.parameters import split_parameters
from matrixgames._runtime.display import Table, cell_text, named
from matrixgames._runtime.number_text import chance_label, number_cells
from matrixgames.cli._common import setting
from matrixgames.errors import InputError

if TYPE_CHECKING:
    from matrixgames._play.answers import Option

TAKES_PARAMETERS = {"ignore_unknown_options": True}
MOST_ROWS = 20
PLAYERS = ("first", "second")

GameArguments = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE",
        help="FILE.py[:NAME] with a class, then any parameters such as goal=20; or FILE.efg.",
    ),
]
DiscountOption = Annotated[str, setting("What the next move's payoffs count for: 0 to 1.", "D")]
CompileFlag = Annotated[
    bool | None,
    typer.Option(
        "--compile/--no-compile", help="By default, where it works and pays.", show_default=False
    ),
]
MaxStatesOption = Annotated[int | None, setting("List at most N states.", "N", min=1)]


@contextmanager
def opened(words: Sequence[str]) -> Iterator[LoadedGame]:
    """The game that the words name. Whatever its code prints goes to standard error."""
    place = next((n for n, word in enumerate(words) if names_a_game(word)), 0)
    rest = [*words[:place], *words[place + 1 :]]
    loaded = load_game(words[place], split_parameters(rest) if names_a_game(words[place]) else {})
    with loaded.short_errors(), redirect_stdout(sys.stderr):
        yield loaded


def read_discount(text: str) -> Fraction:
    with suppress(ValueError, ZeroDivisionError):
        if len(text) < 100 and "e" not in text.lower() and 0 <= (discount := Fraction(text)) <= 1:
            return discount
    raise InputError(f"--discount must be from 0 to 1, such as 0.9 or 9/10, not {named(text)}")


def number_text(number: Any, digits: int = 10) -> str:
    """A fraction comes with its decimal."""
    if not isinstance(number, Fraction) or number.denominator == 1:
        return f"{number + 0.0:.{digits}g}" if isinstance(number, float) else cell_text(number)
    decimal, exactly = number_cells(number, True)
    return f"{cell_text(exactly)} ≈ {cell_text(decimal)}"


def options_table(options: Sequence["Option"], title: str) -> Table:
    is_simultaneous = any(option.is_simultaneous for option in options)
    is_mixed = is_simultaneous or any(0 < option.probability < 1 for option in options)
    rows = [
        [
            option.choice,
            *([chance_label(option.probability)] if is_mixed else []),
            _value_text(option),
        ]
        for option in options[:MOST_ROWS]
    ]
    if len(options) > MOST_ROWS:
        title += f" (the best {MOST_ROWS} of {len(options):,})"
    first = "choice" if is_simultaneous else "move"
    return Table(rows, [first, *["played"] * is_mixed, "value to the first player"], title)


def _value_text(option: "Option") -> str:
    if not option.proven:
        return f"about {option.value + 0.0:.4g}"
    return "0" if -option.noise <= option.value <= option.noise else number_text(option.value, 8)
