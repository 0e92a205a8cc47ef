"""Draws a board."""

from __future__ import annotations

from collections.abc import Iterable

_FELT, _LINES, _FRAME, _LABELS, _MARK = "#2e7d4f", "#1b5233", "#20302a", "#d8e2dc", "#e2503c"
_BLACK, _WHITE = "#15181a", "#f4f1e8"


def _circle(square: int, radius: float, fill: str, more: str = "") -> str:
    x, y = 10 + 10 * (square % 8), 10 + 10 * (square // 8)
    return f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"{more}/>'


def board(
    black: int, white: int, black_to_move: bool, legal: Iterable[int], last: int | None, size: int
) -> str:
    """The mover's squares have dots in its colour, and the last move a red one."""
    title = f"Black {black.bit_count()}, White {white.bit_count()}"
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 90 90" width="{size}" '
        f'height="{size}" role="img" font-family="sans-serif" font-size="3.4" text-anchor="middle">'
    )
    parts = [
        f"{head}<title>{title}</title>",
        f'<rect width="90" height="90" rx="1.5" fill="{_FRAME}"/>',
        f'<rect x="5" y="5" width="80" height="80" fill="{_FELT}"/>',
    ]
    grid = "".join(f"M{at} 5v80M5 {at}h80" for at in range(15, 85, 10))
    parts.append(f'<path d="{grid}" stroke="{_LINES}" stroke-width="0.3"/>')
    for index, letter in enumerate("abcdefgh"):
        at = 10 + 10 * index
        parts.append(f'<text x="{at}" y="3.6" fill="{_LABELS}">{letter}</text>')
        parts.append(f'<text x="2.5" y="{at + 1.2}" fill="{_LABELS}">{index + 1}</text>')
    for discs, fill in ((black, _BLACK), (white, _WHITE)):
        parts += (_circle(square, 4.2, fill) for square in range(64) if discs >> square & 1)
    dot = _BLACK if black_to_move else _WHITE
    parts += (_circle(square, 1.2, dot, ' opacity="0.6"') for square in legal if square < 64)
    if last is not None:
        parts.append(_circle(last, 1.0, _MARK))
    return "".join(parts) + "</svg>"
