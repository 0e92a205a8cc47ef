from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Protocol, TypeAlias, TypedDict, final

__all__ = [
    "VERSION",
    "LOWEST_LEVEL",
    "HIGHEST_LEVEL",
    "STRONGEST_HUMAN",
    "WEAKEST_HUMAN",
    "Archive",
    "Board",
    "Book",
    "Engine",
    "Player",
    "Reader",
    "Record",
    "VectorEnv",
    "evaluations",
    "legal_masks",
    "opening_name",
    "openings",
    "parse_game",
    "parse_move",
    "rate",
    "record_from_json",
    "replay",
    "review_folder",
    "transform_action",
    "write",
]

VERSION: str
LOWEST_LEVEL: int
HIGHEST_LEVEL: int
STRONGEST_HUMAN: int
WEAKEST_HUMAN: int

_Source: TypeAlias = bytes | str

# Rules

@final
class Board:
    def __new__(cls, mover: int, opponent: int, black_to_move: bool) -> Board: ...
    @property
    def mover(self) -> int: ...
    @property
    def opponent(self) -> int: ...
    @property
    def black_to_move(self) -> bool: ...
    def play(self, action: int) -> Board: ...
    def legal_actions(self) -> bytes: ...
    def margin(self, is_european: bool) -> int | None: ...
    def transform(self, symmetry: int) -> Board: ...
    def canonical(self) -> Board: ...
    def board_string(self) -> str: ...
    def diagram(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

class _Game(TypedDict):
    start: Board
    actions: bytes
    last: Board

def parse_game(text: str) -> _Game: ...
def parse_move(text: str) -> int: ...
def replay(game: _Game) -> list[Board]: ...
def legal_masks(boards: bytes) -> bytes: ...
def transform_action(played: int, symmetry: int) -> int: ...

# Many games at once

class _Step(TypedDict):
    observations: bytearray
    masks: bytearray
    rewards: bytearray
    ends: bytearray
    margins: bytearray
    black_to_move: bytearray

@final
class VectorEnv:
    def __new__(cls, boards: list[Board]) -> VectorEnv: ...
    def boards(self) -> list[Board]: ...
    def step(self, actions: bytes | None) -> _Step: ...

# Records

class _Record(TypedDict):
    game: _Game
    black: str
    white: str
    event: str
    date: str
    result: float | None
    tags: list[tuple[str, str]]

class _EditedRecord(TypedDict):
    original: Record | None
    fields: _Record

class _Results(TypedDict):
    games: int
    wins: int
    draws: int
    losses: int
    margin: float | None

class _MoveColumns(TypedDict):
    games: int
    boards: bytes
    black_to_move: bytes
    action: bytes
    score: bytes
    exact: bytes
    exploring: bytes
    game: bytes
    result: bytes

@final
class Record:
    def fields(self) -> _Record: ...
    def to_json(self) -> bytes: ...

@final
class Reader:
    def __new__(
        cls, source: _Source, format: str | None, black_to_move: bool | None, encoding: str | None
    ) -> Reader: ...
    def next(self) -> Record | None: ...
    def next_moves(self, games: int, skips: bool) -> _MoveColumns: ...

def evaluations(record: _EditedRecord) -> list[float | None]: ...
def record_from_json(text: bytes) -> Record: ...
def write(
    path: str, format: str | None, records: Sequence[_EditedRecord], force: bool
) -> list[str]: ...

# Books

class _BookMove(TypedDict):
    move: str
    score: float
    depth: int
    games: int
    in_book: bool

@final
class Book:
    def __new__(cls, source: _Source | None) -> Book: ...
    def positions(self) -> int: ...
    def choices(self, board: Board) -> list[_BookMove]: ...

# Searches and reviews

class _Limits(Protocol):
    @property
    def depth(self) -> int | None: ...
    @property
    def nodes(self) -> int | None: ...
    @property
    def time(self) -> timedelta | None: ...

class _Line(TypedDict):
    move: str
    score: float
    pv: list[str]
    from_book: bool

class _Report(TypedDict):
    score: float
    exact: bool
    depth: int
    nodes: int
    seconds: float
    lines: list[_Line]

class _Columns(TypedDict):
    score: bytes
    action: bytes
    exact: bytes
    scores: bytes

class _Judgement(TypedDict):
    ply: int
    number: int | None
    board: Board
    move: str
    score: float
    best: str
    best_score: float
    exact: bool
    from_book: bool
    line: list[str]
    choices: dict[str, float]

class _Review(TypedDict):
    moves: list[_Judgement]
    deciding_ply: int | None
    slid: bool

class _Opening(TypedDict):
    name: str
    games: int
    loss: float

class _Summary(TypedDict):
    name: str
    results: _Results
    opening_loss: float | None
    midgame_loss: float | None
    endgame_loss: float | None
    thrown_away: int
    saved: int
    openings: list[_Opening]

@final
class Engine:
    def __new__(
        cls, threads: int | None, hash_mb: int | None, weights: _Source | None
    ) -> Engine: ...
    def clear(self) -> None: ...
    def evaluate(self, board: Board) -> float: ...
    def evaluate_many(self, boards: bytes) -> bytes: ...
    def search(self, board: Board, limits: _Limits, lines: int, book: Book | None) -> _Report: ...
    def search_many(
        self, boards: bytes, limits: _Limits, all_moves: bool, progress: Callable[[int], object]
    ) -> _Columns: ...
    def review(
        self, game: _Game, limits: _Limits, exact: int | None, book: Book | None
    ) -> _Review: ...
    def summarize(
        self, games: list[_EditedRecord], limits: _Limits, exact: int | None, book: Book | None
    ) -> list[_Summary]: ...

# Archives

class _Filter(TypedDict):
    player: str | None
    as_black: bool | None
    first_year: int | None
    last_year: int | None

class _Reach(TypedDict):
    plies: int
    min_games: int | None

class _Continuation(TypedDict):
    move: str
    results: _Results
    player_results: _Results | None
    score: float | None

class _Exploration(TypedDict):
    results: _Results
    player_results: _Results | None
    moves: list[_Continuation]
    indices: list[int]

class _Departure(TypedDict):
    best: str
    loss: float

class _Branch(TypedDict):
    move: str
    results: _Results
    score: float | None
    departure: _Departure | None
    transposes: bool
    branches: list[_Branch]

class _Reviewing(TypedDict):
    limits: _Limits
    kept: str | None
    progress: Callable[[int, int], object]

class _Group(TypedDict):
    name: str
    indices: list[int]
    results: _Results
    losses: list[float | None]

class _SeasonGame(TypedDict):
    record: Record
    as_black: bool
    opening: str | None
    losses: list[float | None]

class _Spot(TypedDict):
    index: int
    judgement: _Judgement

class _Recurring(TypedDict):
    loss: float
    spots: list[_Spot]

class _Puzzle(TypedDict):
    board: Board
    played: str
    line: list[str]

class _Season(TypedDict):
    whole: _Group
    games: list[_SeasonGame]
    periods: list[_Group]
    as_black: list[_Group]
    as_white: list[_Group]
    recurring: list[_Recurring]
    thrown_endgames: list[_Spot]
    puzzles: list[_Puzzle]

@final
class Archive:
    def __new__(cls, sources: list[_Source], encoding: str | None = None) -> Archive: ...
    def games(self) -> int: ...
    def record(self, index: int) -> Record | None: ...
    def explore(
        self, board: Board, among: _Filter, engine: Engine, book: Book | None
    ) -> _Exploration: ...
    def repertoire(
        self, board: Board, among: _Filter, extent: _Reach, engine: Engine, book: Book | None
    ) -> list[_Branch]: ...
    def season(
        self, among: _Filter, how: _Reviewing, engine: Engine, book: Book | None
    ) -> _Season: ...

def review_folder() -> Path: ...
def opening_name(game: _Game, more: str | None) -> str | None: ...

# Players and ratings

class _LevelResult(TypedDict):
    level: int
    games: int
    score: float

class _Rating(TypedDict):
    level: float
    low: float
    high: float
    results: list[_LevelResult]

class _Style(TypedDict):
    level: int
    human: int | None
    opens_like: tuple[Archive, str] | None

@final
class Player:
    def __new__(
        cls,
        style: _Style,
        seed: int | None,
        use_book: bool,
        book: _Source | None,
        threads: int | None,
        weights: _Source | None,
    ) -> Player: ...
    def choose(self, board: Board) -> str | None: ...
    def chances(self, board: Board) -> list[tuple[str, float]] | None: ...

def openings() -> list[_Game]: ...
def rate(
    agent: Callable[[Board], int],
    pairs: int,
    seed: int,
    top: int,
    progress: Callable[[int, int], object],
) -> _Rating: ...
