"""Trains a linear policy by self-play with REINFORCE, and rates it."""

import numpy as np
from numpy.typing import NDArray

import outflank

rng = np.random.default_rng(1)
env = outflank.VectorEnv(128)
weights = np.zeros((129, 65), np.float32)


def features(planes: NDArray[np.uint8]) -> NDArray[np.float32]:
    squares = planes.reshape(-1, 128)
    return np.hstack([squares / 8, np.ones((len(squares), 1))]).astype(np.float32)


for _ in range(20):
    step, history = env.reset(), []
    for _ in range(64):
        x = features(step.observations)
        policy = np.exp(x @ weights) * step.masks
        policy /= policy.sum(axis=1, keepdims=True)
        actions = (policy / rng.exponential(size=policy.shape)).argmax(axis=1)
        step = env.step(actions)
        history.append((x, np.eye(65)[actions] - policy, step))

    # What a game is worth to one side, it costs the side that moved before.
    returns = np.zeros(len(env))
    for x, gradient, step in reversed(history):
        returns = np.where(step.ends, step.margins / 64, -returns)
        weights += 0.1 * x.T @ (gradient * returns[:, None])


def agent(position: outflank.Position) -> int:
    preferences = (features(position.planes()) @ weights)[0]
    return max(position.legal_actions, key=lambda action: preferences[action])


rating = outflank.rate(agent)
print(rating)
