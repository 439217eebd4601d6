"""`matrixgames.compiled`: the same game, which the solvers run as machine code."""

from collections.abc import Callable, Iterable
from types import MethodType
from typing import TYPE_CHECKING, Any, TypeVar, cast
from weakref import WeakSet

from matrixgames._model.limits import OutgrownError
from matrixgames._model.protocol import METHODS
from matrixgames._model.registry import specialist
from matrixgames._model.rules import Rules
from matrixgames.errors import CompileError
from matrixgames.game import Game

if TYPE_CHECKING:
    from matrixgames._model.machine import Machine

AnyGame = TypeVar("AnyGame", bound=Game[Any, Any])
Result = TypeVar("Result")

_MOST_KEPT_FUNCTIONS = 8
_SPELL_TEXT: WeakSet[type] = WeakSet()
"""Classes that are known to need it, and so are spared the attempt without."""


def compiled(game: AnyGame) -> AnyGame:
    """The same game, with the same states and moves. Every solver runs its rules as machine code.

    The code is checked against the Python on sampled play. What cannot be compiled, and a number
    that outgrows 64 bits, raises `CompileError` with the line: here, or when a solver reaches it.
    """
    if is_compiled(game) or specialist(game, "searcher") or specialist(game, "solve"):
        return game
    fast = CompiledGame(game)
    machine_of(fast)
    return cast(AnyGame, fast)


def is_compiled(game: object) -> bool:
    return type(game) is CompiledGame


class CompiledGame:
    """In Python it is the game itself: every attribute is read from that, and set on it."""

    __wrapped__: Any

    def __init__(self, game: Game[Any, Any]) -> None:
        Rules(game)
        vars(self).update(__wrapped__=game, __machines__={})

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.__wrapped__, name, value)

    def __eq__(self, other: object) -> bool:
        return bool(
            self.__wrapped__ == (other.__wrapped__ if type(other) is CompiledGame else other)
        )

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __reduce__(self) -> tuple[Any, ...]:
        return compiled, (self.__wrapped__,)

    def __repr__(self) -> str:
        return f"compiled({self.__wrapped__!r})"

    def __str__(self) -> str:
        return str(self.__wrapped__)


for _name in METHODS:  # `isinstance(fast, Game)` looks at the class
    setattr(CompiledGame, _name, property(lambda self, name=_name: getattr(self.__wrapped__, name)))  # type: ignore[misc]


def plain(game: Any) -> Any:
    return game.__wrapped__ if is_compiled(game) else game


def run_compiled(
    game: Any,
    job: "Callable[[Machine], Result]",
    states: Iterable[Any] = (),
    function: Callable[[Any], Any] | None = None,
) -> Result:
    """`job(machine)`, on a machine that packs `states` and can `apply` the function."""
    return run_widening(game, machine_of(game, function), job, states)


def run_widening(
    game: Any, machine: "Machine", job: "Callable[[Machine], Result]", states: Iterable[Any]
) -> Result:
    """If a state outgrows its packing, the job starts again on a wider machine."""
    states = [game.initial_state(), *states]
    while True:
        try:
            for state in states:
                machine.admit(state)
            return job(machine)
        except OutgrownError as error:
            outgrown = error.args[0]
        machine = widen(game, machine, outgrown)


def machine_of(game: Any, function: Callable[[Any], Any] | None = None) -> "Machine":
    """It is kept until the game's attributes, or the globals that it reads, change."""
    from matrixgames._model.machine import Code, checked_machine, sample_play
    from matrixgames._runtime.jit import COMPILING

    if not COMPILING:
        raise CompileError("cannot compile the rules: NUMBA_DISABLE_JIT is set")
    machines: dict[Any, Machine] = vars(game)["__machines__"]
    machine = machines.get(key := _key(function))
    if machine is None or not machine.code.program.is_current():
        rules = Rules(game.__wrapped__)
        examples = sample_play(rules, rules.start())
        kind = type(rules.game)
        code = Code(rules, function, examples, spells_text=kind in _SPELL_TEXT)
        machine = checked_machine(code, examples, examples)
        if function is None and machine.symbols.spells_text:
            _SPELL_TEXT.add(kind)
        if len(machines) >= _MOST_KEPT_FUNCTIONS:
            machines.clear()
        machines[key] = machine
    return machine


def _key(function: object) -> object:
    """A machine keeps its function alive. Bound methods are made anew each time, but are equal."""
    return function if isinstance(function, MethodType) else id(function)


def widen(game: Any, machine: "Machine", state: Any) -> "Machine":
    wider = vars(game)["__machines__"][_key(machine.code.function)] = machine.widened(state)
    return wider
