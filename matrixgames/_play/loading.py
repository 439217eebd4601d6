"""A game from FILE.py[:NAME] or FILE.efg. A Python file is run, as `import` would run it."""

import inspect
import linecache
import re
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any

from matrixgames._cells.text import decode
from matrixgames._model.protocol import METHODS, check_methods
from matrixgames._play.parameters import arguments_for
from matrixgames.errors import InputError, MatrixGamesError

MAX_BYTES = 10_000_000

_GAME_FILE = re.compile(r"(.+\.py)(?::(.*))?|(.+\.efg)", re.IGNORECASE | re.DOTALL)
_CODE = re.compile(r"^\s*(class|def|(from|import)(?!\s+(numpy|fractions)\b))\s", re.MULTILINE)


@dataclass(frozen=True)
class LoadedGame:
    game: Any
    name: str
    """Such as "Pig(goal=20)"."""
    path: str
    arguments: dict[str, Any] | None = None
    """What the class was called with; None for a game that was made already."""

    @property
    def description(self) -> str:
        is_code = self.path.lower().endswith(".py")
        return inspect.cleandoc(type(self.game).__doc__ or "") if is_code else ""

    def short_errors(self) -> AbstractContextManager[None]:
        return _short_errors(self.path)


def names_a_game(word: str) -> bool:
    return bool(_GAME_FILE.fullmatch(word)) and not word.startswith("--")


def is_game_file(name: str) -> bool:
    """A Python file that holds nothing but numbers is a payoff table."""
    match = _GAME_FILE.fullmatch(name)
    if match and match[1] and match[2] is None:
        with suppress(InputError):
            source = _source(name)
            return bool(_CODE.search(source)) or not source.strip()
    return bool(match)


def load_game(file: str, parameters: Mapping[str, str] | None = None) -> LoadedGame:
    """`parameters` are the class's, as they were typed."""
    if not (match := _GAME_FILE.fullmatch(file)):
        raise InputError(f"{file} is not a game's file: give FILE.py, FILE.py:NAME or FILE.efg")
    if match[3]:
        from matrixgames import extensive

        if parameters:
            raise InputError(f"an .efg file has no parameters, such as {next(iter(parameters))}")
        game: Any = extensive.read(file)
        return LoadedGame(game, game.title or Path(file).name, file)
    path = match[1]
    with _short_errors(path), redirect_stdout(sys.stderr):
        names = vars(_run(path))
        name = match[2] or _only_game(path, names, bool(parameters))
        if name not in names:
            known = [name for name, thing in names.items() if not _lacking(thing)]
            raise InputError(f"{path} has no {name}; its games are: {', '.join(known) or 'none'}")
        game, arguments = names[name], None
        if isinstance(game, type) or inspect.isfunction(game):
            if isinstance(game, type):
                check_methods(game, name)
            arguments = arguments_for(game, name, parameters or {})
            game = game(**arguments)
            if arguments:
                name += f"({', '.join(f'{key}={value}' for key, value in arguments.items())})"
        elif parameters:
            raise InputError(f"{name} is already made, so it takes no parameters: name its class")
        check_methods(game, name)
    return LoadedGame(game, name, path, arguments)


def _source(path: str) -> str:
    try:
        location = Path(path).expanduser()
        if location.exists() and not location.is_file():
            raise InputError(f"cannot read {path}: it is not a regular file")
        with location.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{path} is too long: a game's file can have {MAX_BYTES:,} bytes")
    with suppress(SyntaxError, UnicodeError):
        if b"\0" not in data:
            return decode_source(data)
    source = re.sub("\r+\n?", "\n", decode(data, None))
    if "\0" in source:
        raise InputError(f"{path} is not Python: it has a null byte")
    return source


def _run(path: str) -> ModuleType:
    source, location = _source(path), Path(path).expanduser().absolute()
    module = ModuleType("_game_" + re.sub(r"\W", "_", location.stem))
    module.__file__ = file = str(location)
    sys.modules[module.__name__] = module
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    if str(location.parent) not in sys.path:  # last, so that no neighbour hides a package
        sys.path.append(str(location.parent))
    arguments, sys.argv = sys.argv, [path]
    try:
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    finally:
        sys.argv = arguments
    return module


def _lacking(thing: object) -> list[str]:
    """It runs no code of the thing's, which may be any that the file names."""
    return [method for method in METHODS if inspect.getattr_static(thing, method, None) is None]


def _only_game(path: str, names: dict[str, Any], has_parameters: bool) -> str:
    """The file's own class, else a game that it makes, else a class that it imports.

    Of several, the one that the file is named for.
    """
    games = {
        name: thing
        for name, thing in names.items()
        if not (_lacking(thing) or inspect.isabstract(thing))
    }
    made = [name for name, thing in games.items() if not isinstance(thing, type)]
    classes = [name for name in games if name not in made and name != "Game"]
    own = [name for name in classes if games[name].__module__ == names["__name__"]]
    if len(own) == 1 and len(made) == 1 and not has_parameters and _needs_arguments(games[own[0]]):
        return made[0]
    found = own or made or classes
    found = [name for name in found if _letters(name) == _letters(Path(path).stem)] or found
    if len(found) > 1:
        raise InputError(
            f"{path} has several games ({', '.join(found)}): name one, as in {path}:{found[0]}"
        )
    if found:
        return found[0]
    kinds = [thing for thing in names.values() if isinstance(thing, type)]
    nearest = min(kinds, key=lambda kind: len(_lacking(kind)), default=object)
    if len(_lacking(nearest)) < len(METHODS):
        check_methods(nearest, nearest.__name__)
    raise InputError(f"{path} has no game: that is a class with {', '.join(METHODS)}")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _needs_arguments(kind: type) -> bool:
    try:
        inspect.signature(kind).bind()
    except TypeError:
        return True
    return False


@contextmanager
def _short_errors(path: str) -> Iterator[None]:
    """An exception in the user's code becomes an `InputError` with the file and the line."""
    location = Path(path).expanduser().absolute()
    try:
        yield
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        frames = [
            (frame.filename, frame.lineno, f", in {frame.name}".removesuffix(", in <module>"))
            for frame in traceback.extract_tb(error.__traceback__)
        ]
        reason = str(error)
        if isinstance(error, SyntaxError):
            frames, reason = [*frames, (error.filename or "", error.lineno, "")], error.msg
        own = [frame for frame in frames if Path(frame[0]).parent == location.parent]
        if not own:
            raise
        file, line, function = own[-1]
        if not isinstance(error, MatrixGamesError):
            reason = f"{type(error).__name__}: {reason[:500]}".removesuffix(": ")
        where = f"{Path(path).with_name(Path(file).name)}, line {line}{function}"
        code = linecache.getline(file, line or 0).strip()[:200]
        raise InputError(f"{where}: {reason}\n    {code}".rstrip()) from None
