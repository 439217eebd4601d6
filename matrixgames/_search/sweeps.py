"""A sweep's results as JSON and as CSV."""

import csv
import io
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matrixgames._model.compiled import plain
from matrixgames._model.registry import specialist
from matrixgames._runtime.files import PathLike, no_formula, write_text
from matrixgames._search.results import Evaluation, as_json
from matrixgames.errors import InputError
from matrixgames.game import Number

_RESULT_COLUMNS = ("decimal", "value", "lower", "upper", "proven", "move", "nodes")


def sweep_format(path: PathLike) -> str:
    extension = Path(path).suffix.lower()
    if extension not in (".csv", ".json"):
        raise InputError(f"cannot save a sweep as {path}: end the name in .csv or .json")
    return extension


def name_of(game: object) -> str:
    """Where the class does not name its objects: with the settings that tell them apart."""
    game = plain(game)
    kind: Any = type(game)
    if kind.__str__ is not object.__str__ or kind.__repr__ is not object.__repr__:
        return str(game)
    settings = getattr(game, "__dict__", {}).items()
    shown = (f"{n}={v!r}" for n, v in settings if isinstance(v, Number | str) and n[0] != "_")
    return f"{kind.__name__}({', '.join(shown)})"


def _describe(game: object, job: str) -> dict[str, Any]:
    describe = specialist(game, job, inherited=True)
    return describe(game) if describe else {"game": name_of(game)}


def sweep_as_json(found: Mapping[Any, Evaluation]) -> dict[str, Any]:
    return {"games": [_describe(game, "describe_game") | as_json(e) for game, e in found.items()]}


def write_sweep(found: Mapping[Any, Evaluation], path: PathLike) -> None:
    if sweep_format(path) == ".json":
        write_text(path, json.dumps(sweep_as_json(found), indent=2) + "\n")
        return
    games = [_describe(game, "game_columns") for game in found]
    columns = [*dict.fromkeys(name for game in games for name in game), *_RESULT_COLUMNS]
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, extrasaction="ignore")
    writer.writeheader()
    for game, evaluation in zip(games, found.values(), strict=True):
        row = game | as_json(evaluation) | {"decimal": float(evaluation.value)}
        texts = {"game": row.get("game"), "move": evaluation.move}
        writer.writerow(row | {k: no_formula(t) for k, t in texts.items() if isinstance(t, str)})
    write_text(path, text.getvalue())
