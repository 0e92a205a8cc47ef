"""Positions and games."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from . import _arrays, _checks, _native, _svg
from ._moves import NAMES, PASS, MoveLike, action

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Color: TypeAlias = Literal["black", "white"]
Scoring: TypeAlias = Literal["japanese", "european"]
Raw: TypeAlias = tuple[int, int, bool]

_START = _native.parse_game("")[1]
_SIZE = 320


def raw_of(position: object) -> Raw:
    if isinstance(position, Position):
        return position._raw
    if isinstance(position, Game):
        return position._last
    if isinstance(position, str):
        return _native.parse_game(position)[1]
    expected = "a Position, a Game, a transcript or a board string"
    raise _checks.refusal("a position", expected, position)


class Position:
    """The discs and the side to move: a value that never changes.

    `Position()` is the start. A transcript or a `Game` stands for its last position, and a board
    string has 64 squares from a1 (`X` for Black, `O`, `-`) and then the side to move.
    """

    __slots__ = ("_raw",)
    _raw: Raw

    def __init__(self, position: PositionLike = "") -> None:
        self._raw = raw_of(position)

    @classmethod
    def _of(cls, raw: Raw) -> Position:
        position = cls.__new__(cls)
        position._raw = raw
        return position

    @classmethod
    def from_bitboards(cls, mover: int, opponent: int, turn: Color = "black") -> Position:
        """From the discs of the side to move and of the other. Bit 0 is a1, and bit 7 is h1."""
        own = _checks.whole("mover", mover, 0, _checks.WORD)
        other = _checks.whole("opponent", opponent, 0, _checks.WORD)
        if own & other:
            raise ValueError(f"{NAMES[(own & other).bit_length() - 1]} holds a disc of each side")
        return cls._of((own, other, _checks.is_black("turn", turn)))

    @classmethod
    def from_planes(cls, planes: ArrayLike, turn: Color = "black") -> Position:
        """The inverse of `planes`."""
        mover, opponent = _arrays.from_planes(np.asarray(planes)[np.newaxis])[0]
        return cls.from_bitboards(mover, opponent, turn)

    @property
    def bitboards(self) -> tuple[int, int]:
        """The discs of the side to move, and those of the other."""
        return self._raw[:2]

    @property
    def turn(self) -> Color:
        """The side to move."""
        return "black" if self._raw[2] else "white"

    @property
    def empties(self) -> int:
        """How many squares are empty."""
        return 64 - (self._raw[0] | self._raw[1]).bit_count()

    @property
    def legal_moves(self) -> list[str]:
        """Squares from a1 on, a lone "pass", or nothing once the game is over."""
        return [NAMES[number] for number in _native.legal_actions(self._raw)]

    @property
    def legal_actions(self) -> list[int]:
        """The action numbers of `legal_moves`."""
        return list(_native.legal_actions(self._raw))

    def _discs(self, black: bool) -> int:
        return self._raw[0] if black == self._raw[2] else self._raw[1]

    def count(self, color: Color) -> int:
        """How many discs a side has."""
        return self._discs(_checks.is_black("color", color)).bit_count()

    def disc_at(self, square: MoveLike) -> Color | None:
        """The colour of the disc on a square."""
        bit = 1 << action(square)
        return "black" if self._discs(True) & bit else "white" if self._discs(False) & bit else None

    def play(self, move: MoveLike) -> Position:
        """The position after a move, which may be a pass."""
        return self._of(_native.play(self._raw, action(move)))

    def is_game_over(self) -> bool:
        """Whether neither side can move."""
        return not _native.legal_actions(self._raw)

    def result(self, scoring: Scoring = "japanese") -> int | None:
        """Black's margin once the game is over. Japanese scoring gives the winner the empties."""
        if scoring not in ("japanese", "european"):
            raise _checks.refusal("scoring", '"japanese" or "european"', scoring)
        return _native.margin(self._raw, scoring == "european")

    def transform(self, symmetry: int) -> Position:
        """One of its eight forms. Bit 0 of the number mirrors left and right, bit 1 top and
        bottom, and then bit 2 swaps rows with columns."""
        return self._of(_native.transform(self._raw, _checks.whole("symmetry", symmetry, 0, 7)))

    def symmetries(self) -> list[Position]:
        """All eight forms by their numbers, starting with the position itself."""
        return [self.transform(symmetry) for symmetry in range(8)]

    def canonical(self) -> Position:
        """The form with the least `bitboards`, which is the same for all eight."""
        return self._of(_native.canonical(self._raw))

    def planes(self) -> NDArray[np.uint8]:
        """2 x 8 x 8: the mover's discs and the opponent's, by row and column from a1."""
        return _arrays.to_planes([self]).reshape(2, 8, 8)

    def legal_mask(self) -> NDArray[np.bool_]:
        """For each of the 65 actions, whether it is legal."""
        return _arrays.legal_masks([self]).reshape(65)

    def diagram(self) -> str:
        """Eight labelled rows, for a terminal."""
        return _native.diagram(self._raw)

    def svg(self, size: int = _SIZE, last_move: MoveLike | None = None) -> str:
        """A picture that is `size` pixels wide."""
        last = PASS if last_move is None else action(last_move)
        return _svg.board(
            self._discs(True),
            self._discs(False),
            self._raw[2],
            self.legal_actions,
            None if last == PASS else last,
            _checks.whole("size", size, 1, 100_000),
        )

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return _native.board_string(self._raw)

    def __repr__(self) -> str:
        return f"Position({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return self._raw == other._raw if isinstance(other, Position) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._raw)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).from_bitboards, (*self.bitboards, self.turn)


class Game:
    """A start and the moves from it, which `push` and `pop` change.

    It is made from a transcript, a board string with or without moves, a `Position` or a `Game`.
    """

    __slots__ = ("_actions", "_last", "_start")
    _actions: bytes
    _last: Raw
    _start: Raw

    def __init__(self, game: PositionLike = "") -> None:
        if isinstance(game, Game):
            self._start, self._actions, self._last = game._start, game._actions, game._last
        elif isinstance(game, str):
            (self._start, self._actions), self._last = _native.parse_game(game)
        else:
            self._start, self._actions, self._last = raw_of(game), b"", raw_of(game)

    @classmethod
    def _of(cls, raw: tuple[tuple[Raw, bytes], Raw]) -> Game:
        game = cls.__new__(cls)
        (game._start, game._actions), game._last = raw
        return game

    @property
    def _raw(self) -> tuple[Raw, bytes]:
        return self._start, self._actions

    @property
    def start(self) -> Position:
        """The position before the first move."""
        return Position._of(self._start)

    @property
    def position(self) -> Position:
        """The position after the last move."""
        return Position._of(self._last)

    @property
    def moves(self) -> list[str]:
        """The moves so far, with passes."""
        return [NAMES[number] for number in self._actions]

    @property
    def actions(self) -> list[int]:
        """The action numbers of `moves`."""
        return list(self._actions)

    @property
    def turn(self) -> Color:
        """The side to move."""
        return self.position.turn

    @property
    def legal_moves(self) -> list[str]:
        """Those of its position."""
        return self.position.legal_moves

    def positions(self) -> list[Position]:
        """The start, and the position after each move."""
        return [Position._of(raw) for raw in _native.replay(self._raw)]

    def transcript(self) -> str:
        """The squares played, as in "f5d6c3", without passes."""
        return "".join(NAMES[number] for number in self._actions if number != PASS)

    def push(self, move: MoveLike) -> None:
        """Plays a move. A forced pass before it may be left out. On an error nothing changes."""
        played, last = [action(move)], self._last
        if played != [PASS] and list(_native.legal_actions(last)) == [PASS]:
            played.insert(0, PASS)
        for number in played:
            last = _native.play(last, number)
        self._actions, self._last = self._actions + bytes(played), last

    def pop(self) -> str:
        """Takes back the last move or pass, and returns it."""
        if not self._actions:
            raise ValueError("there is no move to take back")
        undone, self._actions = self._actions[-1], self._actions[:-1]
        self._last = _native.replay(self._raw)[-1]
        return NAMES[undone]

    def copy(self) -> Game:
        """A game that changes on its own."""
        return Game(self)

    def is_game_over(self) -> bool:
        """Whether neither side can move."""
        return self.position.is_game_over()

    def result(self, scoring: Scoring = "japanese") -> int | None:
        """Black's margin once the game is over."""
        return self.position.result(scoring)

    def _repr_svg_(self) -> str:
        last = self._actions.rstrip(bytes([PASS]))
        return self.position.svg(last_move=last[-1] if last else None)

    def __str__(self) -> str:
        """A text that `Game` reads back."""
        moves = self.transcript() + (" pass" if self._actions.endswith(bytes([PASS])) else "")
        return (moves if self._start == _START else f"{self.start} {moves}").strip()

    def __repr__(self) -> str:
        return f"Game({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return self._raw == other._raw if isinstance(other, Game) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self),)


#: A Position, a Game, a transcript or a board string.
PositionLike: TypeAlias = Position | Game | str
