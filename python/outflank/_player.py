"""The engine as an opponent, and rating an agent against its levels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from . import _checks, _native, _progress
from ._archive import Archive
from ._board import Game, Position, PositionLike, board_of
from ._book import Book
from ._moves import MoveLike, action
from ._process import PerProcess

#: The levels of play. The lowest moves at random, and the highest is full strength.
LEVELS = range(_native.LOWEST_LEVEL, _native.HIGHEST_LEVEL + 1)

#: The strengths of the human style, as the discs that a person gives up in a game.
HUMAN_STRENGTHS = range(_native.STRONGEST_HUMAN, _native.WEAKEST_HUMAN + 1)


def human_strength(human: int | None) -> int | None:
    return _checks.optional("human", human, HUMAN_STRENGTHS[0], HUMAN_STRENGTHS[-1])


def _native_player(
    level: int,
    human: int | None,
    opens_like: tuple[PerProcess[_native.Archive], str] | None,
    *others: Any,
) -> _native.Player:
    imitated = None if opens_like is None else (opens_like[0].get(), opens_like[1])
    return _native.Player({"level": level, "human": human, "opens_like": imitated}, *others)


def _level(name: str, level: int | None) -> int:
    return LEVELS[-1] if level is None else _checks.whole(name, level, LEVELS[0], LEVELS[-1])


class Player:
    """An opponent at one of the `LEVELS`, by default the highest, which takes a second a move.

    Below the highest, a `seed` makes its play repeatable on one thread. Without a seed, each
    player and each copy of it in another process plays its own games. `book` is True for the
    built-in book, False for none, or a `Book`.

    With `human` in place of a level, it plays like a person who gives up so many discs a game.
    With `opens_like`, it opens as that player of the `archive` does.
    """

    def __init__(
        self,
        level: int | None = None,
        seed: int | None = None,
        *,
        book: Book | bool = True,
        threads: int = 1,
        weights: _checks.Source | None = None,
        human: int | None = None,
        opens_like: str | None = None,
        archive: Archive | None = None,
    ) -> None:
        if human is not None and level is not None:
            raise ValueError("give a level or human, but not both")
        imitated = None
        if opens_like is not None:
            if not isinstance(opens_like, str):
                raise _checks.refusal("opens_like", "a name", opens_like)
            if not isinstance(archive, Archive):
                raise _checks.refusal("archive", "an Archive that has the player", archive)
            imitated = (archive._native, opens_like)
        if not isinstance(book, (Book, bool)):
            raise _checks.refusal("book", "a Book, True or False", book)
        self._level = _level("level", level)
        self._human = human_strength(human)
        self._native = PerProcess(
            _native_player,
            self._level,
            self._human,
            imitated,
            _checks.optional("seed", seed, 0, _checks.LARGEST_U64),
            book is not False,
            book._source if isinstance(book, Book) else None,
            _checks.whole("threads", threads, 1, _checks.MOST_THREADS),
            None if weights is None else _checks.lasting_source("weights", weights),
        )

    @property
    def level(self) -> int:
        """Its level, one of the `LEVELS`."""
        return self._level

    def choose(self, position: PositionLike) -> str:
        """Its move, which may be "pass". The game must not be over."""
        chosen = self._native.get().choose(board_of(position))
        if chosen is None:
            raise ValueError("the game is over")
        return chosen

    def chances(self, position: PositionLike) -> dict[str, float]:
        """In the human style: the chance that a person plays each move, the likeliest first."""
        chances = self._native.get().chances(board_of(position))
        if chances is None:
            raise ValueError("only a Player that was made with human has chances")
        return dict(chances)

    def __repr__(self) -> str:
        if self._human is not None:
            return f"Player(human={self._human})"
        return f"Player(level={self.level})"


def openings() -> list[Game]:
    """The built-in openings, which are short and leave the game about level."""
    return [Game._of(fields) for fields in _native.openings()]


@dataclass(frozen=True)
class LevelResult:
    """An agent's share of the points against one level, from 0 to 1."""

    level: int
    games: int
    score: float


@dataclass(frozen=True)
class Rating:
    """The level against which an agent would score 50%, with its 95% interval.

    An end of the interval is infinite if the agent may be beyond the levels that it could play.
    """

    level: float
    low: float
    high: float
    results: list[LevelResult] = field(repr=False)

    def __str__(self) -> str:
        scores = ", ".join(f"{met.score:.0%} against level {met.level}" for met in self.results)
        return f"level {self.level:.1f} ({self.low:.1f} to {self.high:.1f}): {scores}"


def rate(
    agent: Callable[[Position], MoveLike],
    games: int = 100,
    *,
    seed: int = 0,
    max_level: int | None = None,
    progress: bool | Callable[[int, int], object] = False,
) -> Rating:
    """Plays `games` against each level from the lowest, until one is clearly stronger.

    `agent` is given a `Position` in which it has a square to play, and returns a move or an action
    number. A `progress` function is told the level, and how many of its games are played.
    """
    if not callable(agent):
        raise _checks.refusal("agent", "a function from a Position to a move", agent)
    if _checks.whole("games", games, 2, _checks.LARGEST_COUNT) % 2:
        raise ValueError("games must be even, since each opening is played with both colours")
    _progress.check(progress)

    def choose(board: _native.Board) -> int:
        return action(agent(Position._of(board)))

    with _progress.StatusLine() as status:

        def report(level: int, played: int) -> None:
            if callable(progress):
                progress(level, played)
            elif progress:
                status.show(f"level {level}: {played} of {games} games")

        found = _native.rate(
            choose,
            games // 2,
            _checks.whole("seed", seed, 0, _checks.LARGEST_U64),
            _level("max_level", max_level),
            report,
        )
    results = [LevelResult(**result) for result in found["results"]]
    return Rating(level=found["level"], low=found["low"], high=found["high"], results=results)
