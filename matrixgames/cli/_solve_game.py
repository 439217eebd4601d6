"""matrixgames solve FILE.py[:NAME] | FILE.efg: a game of the user's own."""

import math
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer

from matrixgames import extensive, markov
from matrixgames._model.limits import MAX_STATES
from matrixgames._model.rules import ConstantSumRules, Rules
from matrixgames._play.advisor import Advisor, Settings, advise
from matrixgames._play.answers import MarkovAdvisor, Verdict, without_move_payoffs
from matrixgames._play.endless import endless_states
from matrixgames._play.turns import first_choices
from matrixgames._runtime.checks import positive_number
from matrixgames._runtime.display import Table, bound_text, cell_text
from matrixgames._runtime.number_text import chance_label
from matrixgames._runtime.numbers import float_above
from matrixgames._search.results import line_text
from matrixgames.cli._chances import absorption_document, long_run_document
from matrixgames.cli._common import (
    ExactFlag,
    JsonFlag,
    ThreadsOption,
    by_name,
    check_targets,
    note,
    print_json,
    progress_line,
    remark,
    setting,
)
from matrixgames.cli._game_file import (
    MOST_ROWS,
    PLAYERS,
    TAKES_PARAMETERS,
    CompileFlag,
    DiscountOption,
    GameArguments,
    MaxStatesOption,
    number_text,
    opened,
    options_table,
    read_discount,
)
from matrixgames.errors import InputError, TooLargeError
from matrixgames.progress import Progress

app = typer.Typer()


Document = dict[str, Any]


@app.command(context_settings=TAKES_PARAMETERS)
def solve(
    words: GameArguments,
    exact: ExactFlag = False,
    best_play: Annotated[
        bool, typer.Option("--best-play", help="Also show how best play ends, and how soon.")
    ] = False,
    seconds: Annotated[float | None, setting("Stop after this long, with bounds.", "S")] = None,
    tolerance: Annotated[float, typer.Option(metavar="T", help="The error allowed.")] = 1e-9,
    discount: DiscountOption = "1",
    solver: Annotated[str, setting("search, markov, stochastic or extensive.", "NAME")] = "auto",
    compile: CompileFlag = None,
    max_states: MaxStatesOption = None,
    threads: ThreadsOption = None,
    plot: Annotated[Path | None, setting("Save a small tree: .png, .svg or .pdf.", "FILE")] = None,
    output: Annotated[Path | None, setting("Save the game's tree as .efg.", "FILE")] = None,
    json: JsonFlag = False,
) -> None:
    """Solve a game of your own, with the solver that fits it. A Python file is run."""
    settings = Settings(
        solver=solver,
        exact=exact,
        tolerance=positive_number("--tolerance", tolerance),
        discount=read_discount(discount),
        seconds=None if seconds is None else positive_number("--seconds", seconds),
        max_states=max_states,
        threads=threads,
        compile=compile,
    )
    if output and settings.discount != 1:
        raise InputError("an .efg file cannot hold a discount: leave out --discount or --output")
    if output and output.suffix.lower() != ".efg":
        raise InputError(f"cannot save the game as {output}: end the name in .efg")
    with opened(words) as loaded:
        check_targets(loaded.path, {"plot": plot}, output=output)
        advisor = _solved(loaded.game, settings)
        document = {"game": loaded.name, "solver": advisor.solver, "compiled": advisor.is_compiled}
        how = f"{advisor.solver}{', compiled' * advisor.is_compiled}"
        parts: list[object] = [f"{cell_text(loaded.name)}, by {how}", _summary(advisor, document)]
        parts += _DETAILS[advisor.solver](advisor, document)
        if best_play and advisor.solver != "markov":
            parts += _best_play(advisor, document)
        text = "\n\n".join(map(str, parts))
    print_json(document) if json else print(text)
    with loaded.short_errors():
        if output:
            extensive.write(loaded.game, output)
        if plot:
            from matrixgames import plot as figures

            solution = advisor.result if advisor.solver == "extensive" else None
            figures.tree(loaded.game, solution, path=plot)


def _solved(game: Any, settings: Settings) -> Advisor:
    so_far = None
    try:
        with progress_line() as show:

            def progress(report: Progress) -> None:
                nonlocal so_far
                so_far = report.partial if hasattr(report.partial, "lower") else so_far
                show(report)

            return advise(game, settings, progress, remark)
    except TooLargeError as error:
        raise TooLargeError(
            f"{error}\nTry smaller parameters, --max-states or --seconds."
        ) from None
    except KeyboardInterrupt:
        if so_far and min(abs(so_far.lower), abs(so_far.upper)) < math.inf:
            note(f"Stopped. The value is proven to lie from {_range_text(so_far)}.")
        raise


def _range_text(bounded: Any) -> str:
    return f"{cell_text(bounded.lower)} to {cell_text(bounded.upper)}"


def _summary(advisor: Advisor, document: Document) -> Table:
    verdict = advisor.verdict()
    if verdict:
        document |= _numbers(verdict, advisor.settings.exact) | {"proven": verdict.proven}
    else:
        document |= dict.fromkeys(["value", "lower", "upper", "gap"]) | {"proven": False}
    rows = _value_rows(verdict)
    if advisor.solver == "search":
        found = advisor.result
        line = line_text(found.line[: 5 * MOST_ROWS]) + " ..." * (len(found.line) > 5 * MOST_ROWS)
        rows += [["best move" if found.proven else "move", found.move]] * (found.move is not None)
        rows += [["line", line]] * (len(found.line) > 1) + [["nodes", f"{found.nodes:,}"]]
    elif advisor.solver != "extensive":
        chain = advisor.chain if isinstance(advisor, MarkovAdvisor) else None
        if chain and verdict and advisor.result.never_ends:
            rows = _with_endless_play(rows, advisor.result)
        document["state_count"] = len(chain.states) if chain else advisor.result.state_count
        rows.append(["states", f"{document['state_count']:,}"])
    return Table(rows, flush_left=True)


def _value_rows(verdict: Verdict | None) -> list[list[str]]:
    title = "value to the first player"
    if verdict is None:
        return [[title, "none: play can go on paying for ever, so see the gain per step"]]
    value, lower, upper, proven = verdict
    if lower is None or upper is None:
        return [[title, f"{number_text(value)} (in floating point; --exact proves it)"]]
    if lower == upper:
        return [[title, f"{number_text(value)} (proven)"]]
    if proven:
        error = bound_text(max(value - lower, upper - value))
        return [[title, number_text(value)], ["guaranteed error bound", error]]
    return [[title, f"about {value + 0.0:.6g}"], ["proven bounds", _range_text(verdict)]]


def _with_endless_play(rows: list[list[str]], found: markov.Absorption) -> list[list[str]]:
    if found.probabilities:
        return [*rows, ["chance that it never ends", number_text(found.never_ends, 6)]]
    has_value = any(found.payoffs or ())  # from the moves' payoffs
    return [["the game", "never ends, so there is no final payoff"], *rows * has_value]


def _numbers(verdict: Verdict, exact: bool) -> Document:
    """Fractions if they were asked for; else floats, with the bounds rounded outward."""

    def number(given: Any, sign: int = 0) -> Any:
        if given is None or abs(given) == math.inf:
            return None
        if exact and (sign or verdict.proven):
            return Fraction(given)
        return (sign * float_above(sign * given) if sign else float(given)) + 0.0

    value, lower, upper, _ = verdict
    lower, upper = number(lower, -1), number(upper, 1)
    gap = None if lower is None or upper is None else number(Fraction(upper) - Fraction(lower), 1)
    return {"value": number(value), "lower": lower, "upper": upper, "gap": gap}


def _search_details(advisor: Advisor, document: Document) -> list[object]:
    found = advisor.result
    document["move"] = None if found.move is None else str(found.move)
    document |= {"line": list(map(str, found.line)), "nodes": found.nodes}
    return []


def _stochastic_details(advisor: Advisor, document: Document) -> list[object]:
    start, places = advisor.game.initial_state(), first_choices(ConstantSumRules(advisor.game))
    document["first_choices"], rows, tables = [], [], list[object]()
    for state, player in places:
        strategy, options = advisor.strategy(state, player), advisor.options(state, player)
        document["first_choices"].append(
            {
                "state": str(state),
                "player": player,
                "strategy": by_name(strategy),
                "move_values": {str(option.choice): option.value for option in options},
            }
        )
        played = ", ".join(f"{move}: {chance_label(p)}" for move, p in strategy.items())
        rows.append([state, PLAYERS[player], played if len(strategy) > 1 else str(*strategy)])
        if state == start:
            tables.append(options_table(options, f"The {PLAYERS[player]} player at the start"))
    title = "The first choices" + f" ({MOST_ROWS} of {len(rows):,})" * (len(rows) > MOST_ROWS)
    first = Table(rows[:MOST_ROWS], ["state", "player", "plays"], title, flush_left=True)
    tables = tables or [first] * bool(rows)
    if advisor.settings.discount == 1 and endless_states(advisor, start):
        tables.insert(0, "Best play can go on for ever, which pays the first player nothing more.")
    return tables


def _markov_details(advisor: Any, document: Document) -> list[object]:
    found: markov.Absorption = advisor.result
    parts: list[object] = [found] if found.probabilities else []
    document |= absorption_document(found)
    if found.never_ends:
        with progress_line() as progress:
            long_run = advisor.chain.long_run(exact=advisor.settings.exact, progress=progress)
        parts.append(long_run)
        document["long_run"] = long_run_document(long_run)
    return parts


def _extensive_details(advisor: Advisor, document: Document) -> list[object]:
    found: extensive.Solution = advisor.result
    document["strategies"] = [
        {str(known): by_name(mixture) for known, mixture in strategy.items()}
        for strategy in found.strategies
    ]
    return [*list(found._tables())[1:]]


_DETAILS = {
    "search": _search_details,
    "markov": _markov_details,
    "stochastic": _stochastic_details,
    "extensive": _extensive_details,
}


def _best_play(advisor: Advisor, document: Document) -> list[object]:
    settings, rules = advisor.settings, Rules(advisor.game)
    policy = advisor if advisor.solver == "search" else advisor.result
    game = advisor.game
    if settings.discount != 1 and rules.has_move_payoff:  # undiscounted, they may have no total
        game = without_move_payoffs(game)
    with progress_line() as progress:
        advisor.progress, most = progress, settings.max_states or MAX_STATES
        chain = markov.Chain.from_game(game, policy, max_states=most, progress=progress)
        found = chain.absorption(exact=settings.exact, progress=progress)
    by_payoff: Any = Counter()
    for ending, chance in found.probabilities.items():
        by_payoff[rules.payoffs(ending)[0]] += chance
    chances = dict(sorted(by_payoff.items(), reverse=True))
    document["best_play"] = absorption_document(found) | {"final_payoffs": by_name(chances)}
    del document["best_play"]["probabilities"]  # the endings can be millions
    rows = [["expected moves", number_text(found.expected_steps, 6)]]
    if found.expected_steps < math.inf:
        rows.append(["standard deviation", number_text(math.sqrt(max(0, found.variance)), 6)])
    likeliest = dict(by_payoff.most_common(MOST_ROWS))
    if len(chances) > 1 or not rules.has_move_payoff:
        rows += [
            [f"chance that the first player gets {number_text(payoff)}", number_text(chance, 6)]
            for payoff, chance in chances.items()
            if payoff in likeliest
        ]
    rows += [["chance that it never ends", number_text(found.never_ends, 6)]] * bool(
        found.never_ends
    )
    is_proven = (verdict := advisor.verdict()) and verdict.proven
    return [
        Table(rows, title="In best play" if is_proven else "In the engine's play", flush_left=True)
    ]
