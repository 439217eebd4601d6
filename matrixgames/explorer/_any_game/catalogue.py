"""The games that the page may name. No request can name a Python file."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path

from matrixgames import extensive
from matrixgames._model.rules import ConstantSumRules, Rules
from matrixgames._play.advisor import Advisor, Settings, advise
from matrixgames._play.loading import LoadedGame, load_game
from matrixgames._play.survey import Survey
from matrixgames.errors import InputError, MatrixGamesError
from matrixgames.explorer._fields import FieldError, Fields
from matrixgames.explorer._sources import read_source
from matrixgames.explorer._work import AbandonedError, Channel
from matrixgames.progress import Progress

SAMPLES = {"kuhn_poker": "Kuhn poker", "goofspiel": "Goofspiel"}
SETTINGS = Settings(playing=True, seconds=2, threads=1)

_MOST_TREES = 3
_SECONDS_BETWEEN_NOTICES = 0.25


def sample_path(name: str) -> Path:
    """The wheel carries these two of the project's examples, and a checkout has them all."""
    package = Path(__file__).parents[2]
    carried = package / "explorer" / "samples" / f"{name}.py"
    return carried if carried.exists() else package.parent / "examples" / f"{name}.py"


class OpenGame:
    """It is solved once, in the background, so that no move on the page starts that again."""

    def __init__(self, loaded: LoadedGame, settings: Settings, closing: threading.Event) -> None:
        self.loaded, self.settings = loaded, settings
        self.rules = Rules(loaded.game)
        self.notes: list[str] = []
        self.dropped = threading.Event()
        self._channel = Channel(lambda _: None, self.dropped, closing)
        self._solving = threading.Thread(target=self._solve, daemon=True)
        self._progress = Progress(message="")
        self._outcome: Advisor | Exception = AbandonedError()
        self._lock = threading.Lock()

    @cached_property
    def two_sided(self) -> ConstantSumRules:
        """Only a game with choices has to be for two players at most."""
        return ConstantSumRules(self.loaded.game)

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.rules)

    @contextmanager
    def advisor(self, channel: Channel) -> Iterator[Advisor]:
        """For one job at a time, once the game is solved."""
        while not self._lock.acquire(timeout=_SECONDS_BETWEEN_NOTICES):
            channel.check()
        try:
            if not self._solving.ident:
                self._solving.start()
            while self._is_still_solving():
                channel.send({"compiling": True, "message": self._progress.message})
            if isinstance(self._outcome, Exception):
                raise self._outcome.with_traceback(None)
            self._outcome.progress = channel.check
            yield self._outcome
        finally:
            self._lock.release()

    def _is_still_solving(self) -> bool:
        self._solving.join(_SECONDS_BETWEEN_NOTICES)
        return self._solving.is_alive()

    def _solve(self) -> None:
        try:
            with self.loaded.short_errors():
                self._outcome = self._exactly() or self._advise(self.settings)
        except Exception as error:
            self._outcome = error

    def _exactly(self) -> Advisor | None:
        """A small game gets fractions, if it has them."""
        if not self.survey.is_complete:
            return None
        try:
            return self._advise(replace(self.settings, exact=True, playing=False, seconds=None))
        except MatrixGamesError:
            return None

    def _advise(self, settings: Settings) -> Advisor:
        def report(progress: Progress) -> None:
            self._channel.check()
            self._progress = progress

        self.notes.clear()
        return advise(self.loaded.game, settings, report, self.notes.append)


class Catalogue:
    def __init__(
        self, closing: threading.Event, own: LoadedGame | None, discount: Fraction
    ) -> None:
        settings = SETTINGS if discount == 1 else replace(SETTINGS, discount=discount)
        self._closing = closing
        self.names = ({"own": own.name} if own else {}) | SAMPLES
        self._games = {"own": OpenGame(own, settings, closing)} if own else {}
        self._trees: dict[str, OpenGame] = {}
        self._lock = threading.Lock()

    def find(self, fields: Fields) -> tuple[str | None, OpenGame]:
        """The `game` of this name, or else the tree in the request's `file`."""
        with self._lock:
            if fields.has("file"):
                return None, self._tree(fields)
            name = (
                fields.choice("game", ["own", *SAMPLES])
                if fields.has("game")
                else next(iter(self.names))
            )
            if name not in self.names:
                advice = "start it again with the game's file, as in matrixgames explore game.py"
                raise FieldError("game", f"the explorer runs without a game of your own; {advice}")
            if name not in self._games:
                loaded = load_game(str(sample_path(name)))
                self._games[name] = OpenGame(loaded, SETTINGS, self._closing)
            return name, self._games[name]

    def _tree(self, fields: Fields) -> OpenGame:
        name, content = fields.text("name"), fields.text("file")
        if name.lower().endswith(".py"):
            raise InputError(
                f"Python files load only from the command line: matrixgames explore {name}"
            )
        if content not in self._trees:
            game = read_source(fields, extensive.parse)
            loaded = LoadedGame(game, game.title or name, name)
            self._trees[content] = OpenGame(loaded, SETTINGS, self._closing)
            if len(self._trees) > _MOST_TREES:
                self._trees.pop(next(iter(self._trees))).dropped.set()
        return self._trees[content]
