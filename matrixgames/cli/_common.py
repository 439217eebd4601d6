"""What the commands share: options, checks of files, JSON output, prompts and the progress line."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

import typer

from matrixgames._runtime.display import cell_text
from matrixgames._runtime.figures import image_format
from matrixgames._runtime.files import check_writable, same_file
from matrixgames._runtime.ticks import Throttle
from matrixgames.errors import InputError
from matrixgames.progress import Progress, ProgressCallback

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON instead of text.")]
ExactFlag = Annotated[bool, typer.Option("--exact", help="Answer in exact fractions.")]
SeedOption = Annotated[int | None, typer.Option(min=0, help="Seed, for a repeatable run.")]
ThreadsOption = Annotated[int | None, typer.Option(min=1, help="Threads; by default one a core.")]

_SECONDS_BETWEEN_LOG_LINES = 10


def setting(help_text: str, metavar: str, **options: Any) -> Any:
    return typer.Option(help=help_text, metavar=metavar, show_default=False, **options)


def check_targets(
    source: str | None, pictures: Mapping[str, Path | None], **others: Path | None
) -> None:
    """Refuse, before any long work, files that cannot be saved. Each is under its flag's name."""
    targets = {flag: path for flag, path in {**pictures, **others}.items() if path}
    for flag, path in targets.items():
        check_writable(path)
        if flag in pictures:
            image_format(path)
        if same_file(path, source):
            raise InputError(f"--{flag} would overwrite {source}, the file being read")
    for (one, path), (other, other_path) in combinations(targets.items(), 2):
        if same_file(path, other_path):
            raise InputError(
                f"--{one} and --{other} both name {path}; each needs a file of its own"
            )


def by_name(by_thing: Mapping[Any, Any]) -> dict[str, Any]:
    """JSON's keys are text."""
    return {str(thing): each for thing, each in by_thing.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, Fraction):
        return str(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    raise TypeError(f"{type(value).__name__} has no JSON form")


def print_json(document: object) -> None:
    """Exact numbers become strings such as "-1/31"."""
    print(json.dumps(document, default=_plain, indent=2, allow_nan=False))


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def remark(text: str) -> None:
    note("note: " + "\n".join(map(cell_text, text.split("\n"))))


def standard_input(what: str, most_bytes: int) -> bytes:
    """All of it, or one byte past the limit, for the reader to refuse."""
    if sys.stdin is None:
        raise InputError("standard input is closed; name a file")
    if sys.stdin.isatty():
        keys = "Ctrl-Z and Enter on a new line" if sys.platform == "win32" else "Ctrl-D"
        note(f"Type or paste {what}, then press {keys}.")
    return sys.stdin.buffer.read(most_bytes + 1)


def ask(question: str) -> str | None:
    """A line from the player, or None when the input has ended."""
    sys.stdout.flush()
    print(question, end=" ", file=sys.stderr, flush=True)
    line = sys.stdin.readline() if sys.stdin else ""
    if not line or not sys.stdin.isatty():
        note(line.strip())
    return line.strip() if line else None


@contextmanager
def progress_line() -> Iterator[ProgressCallback]:
    """A callback that draws a bar on a terminal, and elsewhere logs a line now and then."""
    if not sys.stderr.isatty():
        throttle = Throttle(_SECONDS_BETWEEN_LOG_LINES)
        yield lambda report: throttle(_log, report)
        return
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(bar_width=16),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        task = display.add_task("working", total=None)
        yield lambda report: display.update(
            task, description=report.message, completed=report.done, total=report.total
        )


def _log(report: Progress) -> None:
    note(report.message + (f" ({report.done / report.total:.0%})" if report.total else ""))
