"""A state as text or as its own drawing, and the Python that reaches it."""

import inspect
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matrixgames._play.turns import state_text, view
from matrixgames.explorer._any_game.catalogue import OpenGame
from matrixgames.explorer._any_game.steps import Step
from matrixgames.explorer._work import Document

_DRAWINGS = ("_repr_svg_", "_repr_html_")
_SOLVING = {
    "search": "search.analyze(game, state, search.Limit(seconds=10))",
    "markov": "markov.Chain.from_game(game).absorption(start=state)",
    "stochastic": "stochastic.solve(game{discount})",
    "extensive": "extensive.solve(game)",
}


def whole_view(game: Any, state: Any) -> Document:
    drawing = _drawing(state) or _drawing(game, state) or _drawing(game)
    return {"text": state_text(game, state), "drawing": drawing}


def own_view(game: Any, state: Any, player: int) -> Document:
    drawing = _drawing(game.information_set(state, player)) or _drawing(game)
    return {"text": view(game, state, player), "drawing": drawing}


def _drawing(thing: object, *arguments: object) -> str | None:
    """As a notebook asks for it: the answer may be None, or come with metadata."""
    for method in filter(callable, (getattr(thing, name, None) for name in _DRAWINGS)):
        try:
            inspect.signature(method).bind(*arguments)
        except TypeError:
            continue
        drawn = method(*arguments)
        if isinstance(markup := drawn[0] if isinstance(drawn, tuple) else drawn, str):
            return markup
    return None


def python(game: OpenGame, steps: Sequence[Step]) -> str:
    solver = "extensive" if game.rules.has_information_sets else game.survey.solver
    discount = game.settings.discount
    solver = "stochastic" if discount != 1 else solver
    lines = [*_making(game, solver), "state = game.initial_state()"]
    if steps:
        is_set = any(isinstance(game.rules.game.moves(s.state), set | frozenset) for s in steps)
        moves = "sorted(game.moves(state), key=repr)" if is_set else "list(game.moves(state))"
        lines += [
            f"for move, outcome in {[(step.move, step.outcome) for step in steps]}:",
            f"    outcomes = dict(game.outcomes(state, {moves}[move]))",
            "    state = [after for after in outcomes if outcomes[after]][outcome]",
        ]
    call = _SOLVING[solver].format(discount=f", discount={discount}" * (discount != 1))
    lines += ["print(state)", f"solution = {call}", "print(solution)"]
    if solver in ("stochastic", "extensive"):
        lines.append("print(solution.strategy(state, 0), solution.strategy(state, 1))")
    return "\n".join(lines) + "\n"


def _making(game: OpenGame, solver: str) -> list[str]:
    loaded = game.loaded
    imports = [f"from matrixgames import {solver}", ""]
    if not loaded.path.lower().endswith(".py"):
        return [*imports, f"game = extensive.read({loaded.path!r})"]
    made = f"runpy.run_path({str(Path(loaded.path).expanduser().absolute())!r})"
    made += f"[{loaded.name.partition('(')[0]!r}]"
    if loaded.arguments is not None:
        made += f"({', '.join(f'{name}={value!r}' for name, value in loaded.arguments.items())})"
    fractions = ["from fractions import Fraction"] * ("Fraction(" in made)
    return ["import runpy", *fractions, "", *imports, f"game = {made}"]
