"""A token grid as SVG. Player one's piles are discs and player two's are squares."""

from collections.abc import Collection, Sequence

from matrixgames._runtime.display import column_name, row_name

_CELL = 48
_MARGIN = 28


def _text(x: float, y: float, text: object, style: str = 'fill="#333"') -> str:
    return f'<text x="{x}" y="{y}" dy=".35em" text-anchor="middle" {style}>{text}</text>'


def _square(x: int, y: int, cell: int) -> str:
    half = _CELL // 2
    drawn = (
        f'<rect x="{x - half}" y="{y - half}" width="{_CELL}" height="{_CELL}" '
        'fill="#f6f2ea" stroke="#b9b2a4"/>'
    )
    if cell > 0:
        drawn += f'<circle cx="{x}" cy="{y}" r="19" fill="#0063a0"/>'
    elif cell < 0:
        drawn += f'<rect x="{x - 18}" y="{y - 18}" width="36" height="36" rx="4" fill="#b84d00"/>'
    return drawn + (_text(x, y, f"{cell:+}", 'fill="#fff" font-weight="bold"') if cell else "")


def draw(grid: Sequence[Sequence[int]], closed: Collection[tuple[int, int]], caption: str) -> str:
    xs = [_MARGIN + _CELL * column + _CELL // 2 for column in range(len(grid[0]))]
    ys = [_MARGIN + _CELL * row + _CELL // 2 for row in range(len(grid))]
    width, height = max(xs[-1] + _CELL, 290, 7 * len(caption)), ys[-1] + _CELL + 8
    parts = [f'<rect width="{width}" height="{height}" fill="#fff"/>']
    parts += [_text(x, _MARGIN / 2, column_name(column)) for column, x in enumerate(xs)]
    for row, y in enumerate(ys):
        parts.append(_text(_MARGIN / 2, y, row_name(row)))
        parts += [_square(x, y, cell) for x, cell in zip(xs, grid[row], strict=True)]
    parts += [_text(xs[column], ys[row], "×") for row, column in sorted(closed)]
    parts.append(f'<text x="8" y="{height - 10}" font-size="12" fill="#333">{caption}</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" '
        f'font-family="sans-serif" font-size="14">{"".join(parts)}</svg>'
    )
