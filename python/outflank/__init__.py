"""An Othello (Reversi) engine: an exact solver, levels, batches for NumPy, reviews and records.

Start with `Engine`, `Position` and `Player`. docs/python.md is the manual.
"""

from . import _native
from ._archive import Archive, Branch, Continuation, Exploration, opening_name
from ._arrays import legal_masks, to_bitboards, to_planes
from ._bitboards import from_planes
from ._board import Color, Game, Position, PositionLike
from ._book import Book, BookMove
from ._engine import Engine
from ._move_arrays import MoveArrays, read_arrays, read_batches
from ._moves import PASS, action, move_name, transform_move
from ._player import HUMAN_STRENGTHS, LEVELS, LevelResult, Player, Rating, openings, rate
from ._records import Record, read, write
from ._results import BatchResult, Judgement, Line, PlayerSummary, Result, Results, Review
from ._season import GameGroup, Losses, Puzzle, RecurringMistake, Season, SeasonGame, Spot
from ._vector import Step, VectorEnv
from .errors import FileError, MissingFileError

__version__: str = _native.VERSION

__all__ = [
    "HUMAN_STRENGTHS",
    "LEVELS",
    "PASS",
    "Archive",
    "Branch",
    "Continuation",
    "Exploration",
    "PlayerSummary",
    "Results",
    "opening_name",
    "BatchResult",
    "Book",
    "BookMove",
    "Color",
    "Engine",
    "FileError",
    "Game",
    "Judgement",
    "LevelResult",
    "Line",
    "MissingFileError",
    "MoveArrays",
    "Player",
    "Position",
    "PositionLike",
    "Rating",
    "Record",
    "Result",
    "Review",
    "GameGroup",
    "Losses",
    "Puzzle",
    "RecurringMistake",
    "Season",
    "SeasonGame",
    "Spot",
    "Step",
    "VectorEnv",
    "action",
    "from_planes",
    "legal_masks",
    "move_name",
    "openings",
    "rate",
    "read",
    "read_arrays",
    "read_batches",
    "to_bitboards",
    "to_planes",
    "transform_move",
    "write",
]

# A pickle stores each class's module. Using this public module's name keeps old pickles readable
# when the private modules change.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
