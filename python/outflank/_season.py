"""What one player's reviewed games show."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from . import _native
from ._board import Color, Position
from ._engine import judgement_of
from ._records import Record, record_of
from ._results import Judgement, Results


class Losses(NamedTuple):
    """The discs given up a game before 40 empties, before 20, and from there on.

    A phase that no game reached has None.
    """

    opening: float | None
    midgame: float | None
    endgame: float | None

    @property
    def total(self) -> float:
        """The sum of the three."""
        return sum(loss for loss in self if loss is not None)


@dataclass(frozen=True)
class GameGroup(Results):
    """Some games of a season that have an opening or a period in common."""

    name: str
    #: Their places in `Season.games`.
    indices: list[int] = field(repr=False)
    discs_lost: Losses


@dataclass(frozen=True)
class SeasonGame:
    """A game, with the player's colour in it."""

    record: Record = field(repr=False)
    color: Color
    opening: str | None
    discs_lost: Losses


@dataclass(frozen=True)
class Spot:
    """One of the player's moves. `index` is its game's place in `Season.games`."""

    index: int
    judgement: Judgement


@dataclass(frozen=True)
class RecurringMistake:
    """The same wrong move in the same position, in any symmetry. `loss` is its mean loss."""

    loss: float
    spots: list[Spot]


@dataclass(frozen=True)
class Puzzle:
    """A position where the player has `played` a mistake. `line` starts with the one best move."""

    position: Position
    played: str
    line: list[str]


@dataclass(frozen=True)
class Season:
    """One player's games by their dates, and what they show."""

    player: str
    whole: GameGroup
    games: list[SeasonGame] = field(repr=False)
    #: The games by year, by month or in runs, whichever shows a trend.
    periods: list[GameGroup] = field(repr=False)
    #: For each colour, the games by opening, the most played first.
    openings: dict[Color, list[GameGroup]] = field(repr=False)
    #: The costliest in all come first.
    recurring: list[RecurringMistake] = field(repr=False)
    #: In each game that was proven won and was not won: the last move that gave the win away.
    thrown_endgames: list[Spot] = field(repr=False)
    puzzles: list[Puzzle] = field(repr=False)


def _group(fields: _native._Group) -> GameGroup:
    return GameGroup(
        **fields["results"],
        name=fields["name"],
        indices=fields["indices"],
        discs_lost=Losses(*fields["losses"]),
    )


def _game(fields: _native._SeasonGame) -> SeasonGame:
    return SeasonGame(
        record=record_of(fields["record"]),
        color="black" if fields["as_black"] else "white",
        opening=fields["opening"],
        discs_lost=Losses(*fields["losses"]),
    )


def _spots(spots: list[_native._Spot]) -> list[Spot]:
    return [Spot(spot["index"], judgement_of(spot["judgement"])) for spot in spots]


def season_of(found: _native._Season) -> Season:
    return Season(
        player=found["whole"]["name"],
        whole=_group(found["whole"]),
        games=[_game(fields) for fields in found["games"]],
        periods=[_group(fields) for fields in found["periods"]],
        openings={
            "black": [_group(fields) for fields in found["as_black"]],
            "white": [_group(fields) for fields in found["as_white"]],
        },
        recurring=[RecurringMistake(it["loss"], _spots(it["spots"])) for it in found["recurring"]],
        thrown_endgames=_spots(found["thrown_endgames"]),
        puzzles=[
            Puzzle(Position._of(it["board"]), it["played"], it["line"]) for it in found["puzzles"]
        ],
    )
