"""Labels positions by search, fits a linear model to them, and rates it as a player."""

import random

import numpy as np
from numpy.typing import NDArray

import outflank

# Positions from random games, each labelled by a search.
rng = random.Random(1)
positions = []
for game in outflank.openings()[:600]:
    while not game.is_game_over():
        positions.append(game.position)
        game.push(rng.choice(game.legal_moves))
boards = outflank.to_bitboards(positions)
scores = outflank.Engine().search_many(boards, depth=4, progress=True).score


# A linear model of the discs and the legal moves, for each of six phases.
def features(boards: NDArray[np.uint64]) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    planes = outflank.to_planes(boards).reshape(-1, 2, 64).astype(float)
    discs = planes[:, 0] - planes[:, 1]
    phase = planes.sum(axis=(1, 2)).astype(int) // 11
    own = outflank.legal_masks(boards)
    other = outflank.legal_masks(boards[:, ::-1])
    return np.hstack([discs, own, other, np.ones((len(boards), 1))]), phase


x, phase = features(boards)
weights = np.array([
    np.linalg.solve(x[rows].T @ x[rows] + np.eye(x.shape[1]), x[rows].T @ scores[rows])
    for rows in (phase == number for number in range(6))
])  # fmt: skip


# It plays the move that leaves the opponent the lowest value.
def agent(position: outflank.Position) -> str:
    moves = position.legal_moves
    x, phase = features(outflank.to_bitboards([position.play(move) for move in moves]))
    return moves[np.argmin((x * weights[phase]).sum(axis=1))]


rating = outflank.rate(agent)
print(rating)
