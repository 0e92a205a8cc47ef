"""Archives of games, and the names of openings."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from . import _checks, _native
from ._board import Color, Game, Position, PositionLike, raw_of
from ._book import Book, native_book
from ._engine import Engine
from ._moves import NAMES
from ._process import PerProcess
from ._records import Record, record_of
from ._results import Results

Years = tuple[int, int]


@dataclass(frozen=True)
class Continuation(Results):
    """A move, how the games with it ended for the mover, and the engine's value."""

    move: str
    score: float | None


@dataclass(frozen=True)
class Exploration(Results):
    """How the games that have a position ended for the side to move, and what they played."""

    #: The most played first.
    moves: list[Continuation]
    _archive: Archive = field(repr=False, compare=False)
    _indices: list[int] = field(repr=False)

    def records(self) -> Iterator[Record]:
        """The games, the latest first."""
        found = map(self._archive._native.get().record, self._indices)
        return (record_of(record) for record in found if record)


@dataclass(frozen=True)
class Branch(Continuation):
    """A move in a repertoire. Its results and its score are the player's."""

    #: If the player leaves the best line here: the best move, and the discs given up.
    departure: tuple[str, float] | None
    #: Whether an earlier branch has the position, and what follows it.
    transposes: bool
    branches: list[Branch]


def _branch(raw: _native._Branch) -> Branch:
    played, results, score, departure, transposes, branches = raw
    better = None if departure is None else (NAMES[departure[0]], departure[1])
    later = [_branch(branch) for branch in branches]
    return Branch(*results, NAMES[played], score, better, transposes, later)


def _filter(player: object, color: object, years: Years | None) -> _native._Filter:
    if player is not None and not isinstance(player, str):
        raise _checks.refusal("player", "a name", player)
    if years is not None:
        if not isinstance(years, tuple | list) or len(years) != 2:
            raise _checks.refusal("years", "the first year and the last", years)
        first = _checks.whole("the first year", years[0], 0, 9999)
        years = (first, _checks.whole("the last year", years[1], first, 9999))
    return (player, None if color is None else _checks.is_black("color", color), years)


class Archive:
    """The games of files, folders or bytes, in memory. A bad record is logged and passed over.

    Positions are found by any order of moves and in any symmetry. A name matches whatever its case,
    accents and order of words. Values come from `book`, or the built-in one, and from `engine`.
    """

    def __init__(
        self,
        *sources: _checks.Source,
        engine: Engine | None = None,
        book: Book | None = None,
    ) -> None:
        if engine is not None and not isinstance(engine, Engine):
            raise _checks.refusal("engine", "an Engine", engine)
        self._engine = engine or Engine(threads=1)
        self._book = Book() if book is None else book
        checked = [_checks.lasting_source("a source", source) for source in sources]
        self._native = PerProcess(_native.Archive, checked)

    def explore(
        self,
        position: PositionLike | None = None,
        *,
        player: str | None = None,
        color: Color | None = None,
        years: Years | None = None,
    ) -> Exploration:
        """What was played from a position: by everyone, or in one player's games."""
        results, moves, indices = self._native.get().explore(
            raw_of(Position() if position is None else position),
            _filter(player, color, years),
            self._engine._native.get(),
            native_book(self._book),
        )
        found = [Continuation(*own, NAMES[move], score) for move, own, score in moves]
        return Exploration(*results, found, self, indices)

    def repertoire(
        self,
        player: str,
        color: Color,
        position: PositionLike | None = None,
        *,
        years: Years | None = None,
        plies: int = 20,
        min_games: int | None = None,
    ) -> list[Branch]:
        """The tree of a player's games with one colour."""
        _checks.is_black("color", color)
        branches = self._native.get().repertoire(
            raw_of(Position() if position is None else position),
            _filter(player, color, years),
            (
                _checks.whole("plies", plies, 0, 60),
                _checks.optional("min_games", min_games, 1, 2**31),
            ),
            self._engine._native.get(),
            native_book(self._book),
        )
        return [_branch(branch) for branch in branches]

    def __len__(self) -> int:
        return self._native.get().games()

    def __repr__(self) -> str:
        return f"<Archive of {len(self)} games>"


def opening_name(game: Game | str, names: str | os.PathLike[str] | None = None) -> str | None:
    """The name of a game's opening. The file `names` adds more, as in `f5d6c3d3c4 Tiger`."""
    more = None if names is None else _checks.path("names", names)
    return _native.opening_name(Game(game)._raw, more)
