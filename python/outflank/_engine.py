"""The engine at full strength."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from . import _checks, _native, _progress
from ._arrays import Boards, to_bitboards
from ._board import Game, Position, PositionLike, board_of
from ._book import Book, native_book
from ._moves import ACTIONS
from ._process import PerProcess
from ._records import Record, native_records
from ._results import BatchResult, Judgement, Line, PlayerSummary, Result, Review

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: Whether to show progress, or a function that is told how many boards are done, and of how many.
Progress: TypeAlias = "bool | Callable[[int, int], object]"

_NO_LIMITS = _checks.Limits()
_DEFAULT_SECONDS = 1


def judgement_of(fields: _native._Judgement) -> Judgement:
    return Judgement(
        ply=fields["ply"],
        position=Position._of(fields["board"]),
        move=fields["move"],
        score=fields["score"],
        best=fields["best"],
        best_score=fields["best_score"],
        exact=fields["exact"],
        from_book=fields["from_book"],
        number=fields["number"],
        line=fields["line"],
        choices=fields["choices"],
    )


def _player_summary(fields: _native._Summary) -> PlayerSummary:
    return PlayerSummary(
        **fields["results"],
        name=fields["name"],
        opening_loss=fields["opening_loss"],
        midgame_loss=fields["midgame_loss"],
        endgame_loss=fields["endgame_loss"],
        thrown_away=fields["thrown_away"],
        saved=fields["saved"],
        openings=[(cost["name"], cost["games"], cost["loss"]) for cost in fields["openings"]],
    )


class Engine:
    """Searches positions, and keeps what it learns from one search to the next.

    By default it has all cores, a table of 256 MB and the built-in weights. Every search releases
    the GIL and ends at Ctrl-C.
    """

    def __init__(
        self,
        threads: int | None = None,
        hash_mb: int | None = None,
        weights: _checks.Source | None = None,
    ) -> None:
        self._native = PerProcess(
            _native.Engine,
            _checks.optional("threads", threads, 1, _checks.MOST_THREADS),
            _checks.optional("hash_mb", hash_mb, 1, _checks.MOST_HASH_MB),
            None if weights is None else _checks.lasting_source("weights", weights),
        )

    def solve(self, position: PositionLike, *, moves: int | Literal["all"] = 1) -> Result:
        """Proves the score of perfect play for the best `moves`, however long that takes."""
        return self._search(position, _NO_LIMITS, moves, None)

    def search(
        self,
        position: PositionLike,
        depth: int | None = None,
        *,
        time: float | None = None,
        nodes: int | None = None,
        moves: int | Literal["all"] = 1,
        book: Book | None = None,
    ) -> Result:
        """Scores the best `moves`, until the first limit is reached; with none, for a second."""
        if depth is None and nodes is None and time is None:
            time = _DEFAULT_SECONDS
        return self._search(position, _checks.limits(depth, nodes, time), moves, book)

    def _search(
        self, position: PositionLike, limits: _checks.Limits, moves: object, book: Book | None
    ) -> Result:
        if moves == "all":
            moves = ACTIONS
        count = _checks.whole('moves, unless "all",', moves, 1, _checks.LARGEST_COUNT)
        found = self._native.get().search(board_of(position), limits, count, native_book(book))
        lines = [Line(**line) for line in found["lines"]]
        return Result(
            move=lines[0].move if lines else None,
            score=found["score"],
            exact=found["exact"],
            pv=lines[0].pv if lines else [],
            depth=found["depth"],
            nodes=found["nodes"],
            seconds=found["seconds"],
            lines=lines,
        )

    def evaluate(self, position: PositionLike) -> float:
        """The static evaluation, with no search."""
        return self._native.get().evaluate(board_of(position))

    def evaluate_many(self, boards: Boards) -> NDArray[np.float32]:
        """`evaluate` for each of N boards, on all the engine's threads."""
        scores = self._native.get().evaluate_many(to_bitboards(boards).tobytes())
        return np.frombuffer(scores, dtype=np.float32).copy()

    def search_many(
        self,
        boards: Boards,
        depth: int | None = None,
        *,
        time: float | None = None,
        nodes: int | None = None,
        all_moves: bool = False,
        progress: Progress = False,
    ) -> BatchResult:
        """Searches N boards side by side, each to the same limits and with an empty table.

        `boards` is an N x 2 array of uint64 (mover, opponent; bit 0 is a1) or a list of positions.
        """
        limits = _checks.limits(depth, nodes, time)
        if limits == _NO_LIMITS:
            raise ValueError("give a depth, a time or nodes for each board, or use solve_many")
        return self._search_many(boards, limits, all_moves, progress)

    def solve_many(
        self, boards: Boards, *, all_moves: bool = False, progress: Progress = False
    ) -> BatchResult:
        """Like `search_many`, but proves each score."""
        return self._search_many(boards, _NO_LIMITS, all_moves, progress)

    def _search_many(
        self, boards: Boards, limits: _checks.Limits, all_moves: bool, progress: Progress
    ) -> BatchResult:
        _progress.check(progress)
        words = to_bitboards(boards)
        with _progress.StatusLine() as status:

            def report(done: int) -> None:
                if callable(progress):
                    progress(done, len(words))
                elif progress:
                    status.show(f"{done:,} of {len(words):,} positions")

            found = self._native.get().search_many(words.tobytes(), limits, bool(all_moves), report)
            report(len(words))
        scores = np.frombuffer(found["scores"], dtype=np.float32).reshape(-1, ACTIONS)
        return BatchResult(
            score=np.frombuffer(found["score"], dtype=np.float32).copy(),
            move=np.frombuffer(found["action"], dtype=np.int8).astype(np.int64),
            exact=np.frombuffer(found["exact"], dtype=np.bool_).copy(),
            scores=scores.copy() if all_moves else None,
        )

    def review(
        self,
        game: Game | str,
        depth: int | None = None,
        *,
        time: float | None = None,
        nodes: int | None = None,
        exact: int | None = None,
        book: Book | bool | None = True,
    ) -> Review:
        """Judges each move of a game, with proofs from `exact` empties on.

        The defaults are those of `outflank review`. `book` is True for the built-in book, False
        for none, or a `Book`.
        """
        found = self._native.get().review(
            Game(game)._fields,
            _checks.limits(depth, nodes, time),
            _checks.optional("exact", exact, 0, 64),
            native_book(book),
        )
        moves = [judgement_of(fields) for fields in found["moves"]]
        ply = found["deciding_ply"]
        return Review(moves, deciding_move=None if ply is None else moves[ply], slid=found["slid"])

    def summarize(
        self,
        records: Iterable[Record | PositionLike],
        depth: int | None = None,
        *,
        time: float | None = None,
        nodes: int | None = None,
        exact: int | None = None,
        book: Book | bool | None = True,
    ) -> list[PlayerSummary]:
        """Reviews many games and sums them up by player, those with the most games first."""
        players = self._native.get().summarize(
            native_records(records),
            _checks.limits(depth, nodes, time),
            _checks.optional("exact", exact, 0, 64),
            native_book(book),
        )
        return [_player_summary(fields) for fields in players]

    def clear(self) -> None:
        """Forgets all earlier searches."""
        self._native.get().clear()
