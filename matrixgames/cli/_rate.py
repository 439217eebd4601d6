"""matrixgames rate: a chart or a log of match results, from a file or standard input."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from matrixgames import matchups
from matrixgames._runtime.display import Table
from matrixgames.cli._common import (
    JsonFlag,
    SeedOption,
    check_targets,
    print_json,
    progress_line,
    setting,
)
from matrixgames.cli._reading import (
    DecimalOption,
    DelimiterOption,
    EncodingOption,
    IgnoreOption,
    SheetOption,
    read_input,
)
from matrixgames.errors import InputError

app = typer.Typer()

_REPLIES_SHOWN = 10


@app.command()
def rate(
    file: Annotated[str, typer.Argument(help="A chart or a log, or - for standard input.")],
    field: Annotated[
        list[str] | None, setting("Find the best reply to these opponents: Owl=3,Fox=1.", "FIELD")
    ] = None,
    seed: SeedOption = None,
    redraws: Annotated[int | None, setting("Redrawn charts behind the intervals.", "N")] = None,
    kind: Annotated[
        str | None, setting("rates, percents, tenths, winnings, wins or scores.", "WHAT")
    ] = None,
    games: Annotated[int | None, setting("The games behind each rate of a chart.", "N")] = None,
    columns: Annotated[
        str | None, setting("A log's two columns of names, then those of results.", "A,B,...")
    ] = None,
    by: Annotated[
        str | None, setting("Whose results a chart holds: rows or columns.", "WHICH")
    ] = None,
    decimal: DecimalOption = None,
    delimiter: DelimiterOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    ignore: IgnoreOption = None,
    plot: Annotated[Path | None, setting("Draw the ratings: .png, .svg or .pdf.", "FILE")] = None,
    chart: Annotated[Path | None, setting("Draw the pooled chart.", "FILE")] = None,
    json: JsonFlag = False,
) -> None:
    """Rate decks, fighters, bots or models by their results against each other."""
    check_targets(file, {"plot": plot, "chart": chart})
    reading: dict[str, Any] = {"kind": kind, "games": games, "columns": columns, "by": by}
    reading |= {"ignore": ignore, "decimal": decimal, "delimiter": delimiter}
    reading |= {"encoding": encoding, "sheet": sheet}
    table = read_input(file, "a chart or a log", matchups.read, matchups.parse, **reading)
    opponents = _field(field, table.names) if field else None
    if opponents:  # a mistyped name is refused before the long work
        matchups.rate(table, redraws=0).against(opponents)
    with progress_line() as progress:
        found = matchups.rate(table, seed=seed, redraws=redraws, progress=progress)
    replies = found.against(opponents) if opponents else None

    if json:
        print_json(_document(found, replies))
    else:
        print(found)
        if replies:
            best = list(replies.items())[:_REPLIES_SHOWN]
            rows = [[name, format(x, ".1%" if table.even else ".4g")] for name, x in best]
            print("", Table(rows, title="Against the field, the best reply first:"), sep="\n")
    if plot or chart:
        from matrixgames import plot as figures

        for target, draw in ((plot, figures.ratings), (chart, figures.matchup_chart)):
            if target:
                draw(found, path=target)


def _field(given: list[str], names: tuple[str, ...]) -> dict[str, str]:
    """A name may itself hold a comma or an equals sign, if it has a --field of its own."""
    weights = {}
    for text in given:
        name, _, weight = text.rpartition("=")
        is_one = text in names or (name in names and "," not in weight)
        for part in [text] if is_one else text.split(","):
            name, _, weight = (
                part.rpartition("=") if "=" in part and part not in names else (part, "", "1")
            )
            if name.strip() in weights:
                raise InputError(f"--field gives {name.strip()!r} twice")
            weights[name.strip()] = weight.strip().removesuffix("%")
    return weights


def _document(found: matchups.Ratings, replies: dict[str, float] | None) -> dict[str, Any]:
    keys = ("shares", "ratings", "share_intervals", "rating_intervals", "in_equilibrium")
    table = found.table
    return {key: getattr(found, key) for key in (*keys, "averages", "cycles")} | {
        "ranking": list(found.ratings),
        "unmet": [{"names": pair, "assumed": result} for pair, result in found.unmet.items()],
        "against_field": replies,
        "names": table.names,
        "results": [[None if np.isnan(x) else x for x in row] for row in table.results.tolist()],
        "games": table.games,
        "even": table.even,
        "notes": table.notes,
    }
