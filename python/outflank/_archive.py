"""Archives of games, and the names of openings."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from . import _checks, _native, _progress
from ._board import Color, Game, Position, PositionLike, board_of
from ._book import Book, native_book
from ._engine import Engine, Progress
from ._process import PerProcess
from ._records import Record, record_of
from ._results import Results
from ._season import Season, season_of

Years = tuple[int, int]

_LAST_YEAR = 9999


@dataclass(frozen=True)
class Continuation(Results):
    """A move, the mover's results in the games that played it, and the engine's value."""

    move: str
    score: float | None
    #: If a player was named: how these games ended for that player, with either colour.
    player_results: Results | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Exploration(Results):
    """The games that reach a position: their results for the side to move, and their moves."""

    #: The moves, the most played first.
    moves: list[Continuation]
    _archive: Archive = field(repr=False, compare=False)
    _indices: list[int] = field(repr=False)
    #: If a player was named: how the games ended for that player, with either colour.
    player_results: Results | None = field(default=None, kw_only=True)

    def records(self) -> Iterator[Record]:
        """The games, the latest first."""
        found = map(self._archive._native.get().record, self._indices)
        return (record_of(record) for record in found if record)


@dataclass(frozen=True)
class Branch(Continuation):
    """A move in a repertoire. Its results and its score are the player's."""

    #: If the player leaves the best line here: the best move, and the discs given up.
    departure: tuple[str, float] | None
    #: Whether an earlier branch has the same position. The next moves are then listed only there.
    transposes: bool
    branches: list[Branch]


def _optional_results(fields: _native._Results | None) -> Results | None:
    return None if fields is None else Results(**fields)


def _continuation(fields: _native._Continuation) -> Continuation:
    return Continuation(
        **fields["results"],
        move=fields["move"],
        score=fields["score"],
        player_results=_optional_results(fields["player_results"]),
    )


def _branch(fields: _native._Branch) -> Branch:
    departure = fields["departure"]
    return Branch(
        **fields["results"],
        move=fields["move"],
        score=fields["score"],
        player_results=Results(**fields["results"]),
        departure=None if departure is None else (departure["best"], departure["loss"]),
        transposes=fields["transposes"],
        branches=[_branch(later) for later in fields["branches"]],
    )


def _filter(player: object, color: object, years: Years | None) -> _native._Filter:
    if player is not None and not isinstance(player, str):
        raise _checks.refusal("player", "a name", player)
    first = last = None
    if years is not None:
        if not isinstance(years, tuple | list) or len(years) != 2:
            raise _checks.refusal("years", "the first year and the last", years)
        first = _checks.whole("the first year", years[0], 0, _LAST_YEAR)
        last = _checks.whole("the last year", years[1], first, _LAST_YEAR)
    as_black = None if color is None else _checks.is_black("color", color)
    return {"player": player, "as_black": as_black, "first_year": first, "last_year": last}


class Archive:
    """The games of files, folders or bytes, in memory. A bad record is logged and passed over.

    A game that is there twice counts once. `encoding` is as in `read`.

    Positions are found by any order of moves and in any symmetry. A name matches whatever its case,
    accents and order of words. Values come from `book`, or the built-in one, and from `engine`.
    """

    def __init__(
        self,
        *sources: _checks.Source,
        engine: Engine | None = None,
        book: Book | None = None,
        encoding: str | None = None,
    ) -> None:
        if engine is not None and not isinstance(engine, Engine):
            raise _checks.refusal("engine", "an Engine", engine)
        self._engine = engine or Engine(threads=1)
        self._book = Book() if book is None else book
        checked = [_checks.lasting_source("a source", source) for source in sources]
        self._native = PerProcess(_native.Archive, checked, _checks.encoding(encoding))

    def explore(
        self,
        position: PositionLike | None = None,
        *,
        player: str | None = None,
        color: Color | None = None,
        years: Years | None = None,
    ) -> Exploration:
        """What was played from a position: by everyone, or in one player's games."""
        found = self._native.get().explore(
            board_of(Position() if position is None else position),
            _filter(player, color, years),
            self._engine._native.get(),
            native_book(self._book),
        )
        return Exploration(
            **found["results"],
            player_results=_optional_results(found["player_results"]),
            moves=[_continuation(fields) for fields in found["moves"]],
            _archive=self,
            _indices=found["indices"],
        )

    def season(
        self,
        player: str,
        *,
        years: Years | None = None,
        depth: int | None = None,
        keep: str | os.PathLike[str] | bool = True,
        progress: Progress = False,
    ) -> Season:
        """Reviews one player's games, and says where the discs go and which mistakes recur.

        The reviews are kept where `outflank review --player` keeps them, so no game is reviewed
        twice. `keep` may also be another folder, or False.
        """
        if not isinstance(player, str):
            raise _checks.refusal("player", "a name", player)
        _progress.check(progress)
        folder = _native.review_folder() if keep is True else keep
        with _progress.StatusLine() as status:

            def report(done: int, total: int) -> None:
                if callable(progress):
                    progress(done, total)
                elif progress:
                    status.show(f"{done:,} of {total:,} games")

            found = self._native.get().season(
                _filter(player, None, years),
                {
                    "limits": _checks.limits(depth, None, None),
                    "kept": None if folder is False else _checks.path("keep", folder),
                    "progress": report,
                },
                self._engine._native.get(),
                native_book(self._book),
            )
        return season_of(found)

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
            board_of(Position() if position is None else position),
            _filter(player, color, years),
            {
                "plies": _checks.whole("plies", plies, 0, 60),
                "min_games": _checks.optional("min_games", min_games, 1, _checks.LARGEST_COUNT),
            },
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
    return _native.opening_name(Game(game)._fields, more)
