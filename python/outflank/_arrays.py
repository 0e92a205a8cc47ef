"""Many positions at once, as NumPy arrays."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import _board, _checks, _native

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

#: An N x 2 array of bitboards, or any number of positions or pairs of bitboards.
Boards: TypeAlias = "NDArray[Any] | Iterable[_board.PositionLike | Iterable[int]]"

_EXPECTED = "an N x 2 array of uint64, or a list of positions"


def _pair(row: int, board: object) -> tuple[int, ...]:
    try:
        if isinstance(board, (tuple, list, np.ndarray)) and len(board) == 2:
            return tuple(_checks.whole("a bitboard", word, 0, _checks.WORD) for word in board)
        return _board.raw_of(board)[:2]
    except ValueError as error:
        raise ValueError(f"row {row}: {error}") from None


def to_bitboards(boards: Boards) -> NDArray[np.uint64]:
    """N x 2: the discs of the side to move and of the other, with bit 0 for a1.

    An array of int64, for lack of uint64 in a framework, is taken bit for bit.
    """
    if isinstance(boards, str) or not np.iterable(boards):
        raise _checks.refusal("boards", _EXPECTED, boards)
    if hasattr(boards, "__array__") and np.asarray(boards).dtype.kind not in "OU":
        array = np.asarray(boards)
    else:
        # NumPy would make floats of a list of large numbers, and lose their low bits.
        pairs = [_pair(row, board) for row, board in enumerate(boards)]
        array = np.array(pairs, dtype=np.uint64).reshape(-1, 2)
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind not in "iu" or array.itemsize < 8:
        raise ValueError(f"boards must be {_EXPECTED}, not {array.dtype} of shape {array.shape}")
    words = np.ascontiguousarray(array, dtype=np.uint64)
    overlaps = np.flatnonzero(words[:, 0] & words[:, 1])
    if overlaps.size:
        raise ValueError(f"row {overlaps[0]}: a square holds a disc of each side")
    return words


def to_planes(boards: Boards) -> NDArray[np.uint8]:
    """N x 2 x 8 x 8: the mover's discs and the opponent's, by row and column from a1."""
    rows = to_bitboards(boards).view(np.uint8)
    return np.unpackbits(rows, axis=1, bitorder="little").reshape(-1, 2, 8, 8)


def from_planes(planes: ArrayLike) -> NDArray[np.uint64]:
    """The inverse of `to_planes`."""
    array = np.asarray(planes)
    if array.shape[1:] != (2, 8, 8):
        raise ValueError(f"each position's planes must be 2 x 8 x 8, not {array.shape[1:]}")
    if array.dtype.kind not in "biuf" or not ((array == 0) | (array == 1)).all():
        raise ValueError("planes must hold only 0 and 1")
    rows = np.packbits((array == 1).reshape(-1, 128), axis=1, bitorder="little")
    return to_bitboards(np.ascontiguousarray(rows).view(np.uint64))


def legal_masks(boards: Boards) -> NDArray[np.bool_]:
    """N x 65: whether each action is legal."""
    masks = _native.legal_masks(to_bitboards(boards).tobytes())
    return np.frombuffer(masks, dtype=np.bool_).reshape(-1, 65).copy()
