"""A position of Ur, which draws itself as text or SVG, with the first player at the top."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from matrixgames._boards.ur_rule_sets import RULE_SETS, Square

PLAYERS = ("first", "second")
MARKS = "XO"
_FILLS = ("#fffdf5", "#22303f")
_SIDE = 48  # of a square, in pixels
_MARGIN = 26


class UrState(NamedTuple):
    """The steps that each player's pieces stand on. `roll` is None before the roll."""

    first: tuple[int, ...]
    second: tuple[int, ...]
    first_off: int
    second_off: int
    turn: int
    roll: int | None
    rules: str
    pieces: int

    def steps(self, player: int) -> tuple[int, ...]:
        return self.second if player else self.first

    def off(self, player: int) -> int:
        return self.second_off if player else self.first_off

    def waiting(self, player: int) -> int:
        return self.pieces - self.off(player) - len(self.steps(player))

    def __str__(self) -> str:
        return board_text(self)

    def _repr_svg_(self) -> str:
        return board_svg(self)


class _Cell(NamedTuple):
    step: int  # the occupant's number for the square, else that of the player to move
    rosette: bool
    occupant: int | None


def _cells(state: UrState) -> dict[Square, _Cell]:
    rules = RULE_SETS[state.rules]
    cells: dict[Square, _Cell] = {}
    for player in (state.turn, 1 - state.turn):
        for step, square in enumerate(rules.paths[player], 1):
            occupant = player if step in state.steps(player) else None
            if square not in cells or occupant is not None:
                cells[square] = _Cell(step, step in rules.rosettes, occupant)
    return cells


def _caption(state: UrState, player: int) -> str:
    if state.pieces in (state.first_off, state.second_off):
        status = ", has won" if state.off(player) == state.pieces else ""
    elif player == state.turn:
        status = ", to roll" if state.roll is None else f", rolled {state.roll}"
    else:
        status = ""
    return f"{state.waiting(player)} waiting, {state.off(player)} off{status}"


def board_text(state: UrState) -> str:
    """Each square shows its piece, its step, and a star if it is a rosette."""
    cells = _cells(state)
    lines = [[" " * 6] * (max(column for _, column in cells) + 1) for _ in range(3)]
    for (row, column), cell in cells.items():
        mark = " " if cell.occupant is None else MARKS[cell.occupant]
        lines[row][column] = f"[{mark}{cell.step:>2}{'*' if cell.rosette else ' '}]"
    top, bottom = (f"{MARKS[p]} {PLAYERS[p]}: {_caption(state, p)}" for p in (0, 1))
    return "\n".join([top, *("".join(line).rstrip() for line in lines), bottom])


def board_svg(state: UrState) -> str:
    cells = _cells(state)
    width = (max(column for _, column in cells) + 1) * _SIDE + 12
    height = 3 * _SIDE + 2 * _MARGIN
    parts = [f'<rect width="{width}" height="{height}" rx="6" fill="#f7f1e3"/>']
    for (row, column), cell in cells.items():
        parts += _square_svg(6 + column * _SIDE, _MARGIN + row * _SIDE, cell)
    for player, y in enumerate((_MARGIN // 2, height - _MARGIN // 2)):
        caption = f"{PLAYERS[player]}: {_caption(state, player)}"
        parts.append(_disc(14, y, 7, player))
        parts.append(f'<text x="27" y="{y + 4}" font-size="13" fill="#22303f">{caption}</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" role="img">'
        f"<title>Royal Game of Ur, {state.rules} rules</title>{''.join(parts)}</svg>"
    )


def _square_svg(left: int, top: int, cell: _Cell) -> Iterator[str]:
    x, y = left + _SIDE // 2, top + _SIDE // 2
    yield (
        f'<rect x="{left}" y="{top}" width="{_SIDE}" height="{_SIDE}" '
        'fill="#e3cfa3" stroke="#6b5433"/>'
    )
    if cell.rosette:
        rays = [(22 if n % 2 else 11, (n + 1) * math.pi / 8) for n in range(16)]
        points = " ".join(f"{x + r * math.cos(a):.1f},{y + r * math.sin(a):.1f}" for r, a in rays)
        yield f'<polygon points="{points}" fill="#d9825b"/>'
    ink = "#4a3920"
    if cell.occupant is not None:
        ink = _FILLS[1 - cell.occupant]
        yield _disc(x, y, 15, cell.occupant)
    yield (
        f'<text x="{x}" y="{y + 4}" font-size="12" text-anchor="middle" fill="{ink}">'
        f"{cell.step}</text>"
    )


def _disc(x: int, y: int, radius: int, player: int) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{_FILLS[player]}" stroke="#22303f"/>'
