"""Othello against one of the levels, as a Gymnasium environment. It needs the extra `gymnasium`.

Importing this module registers the environment as "Outflank-v0".
"""

from __future__ import annotations

from typing import Any, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import _checks, _environments
from ._board import Color, Position
from ._moves import ACTIONS, PASS
from ._player import LEVELS, Player, human_strength

__all__ = ["OthelloEnv"]

Observation: TypeAlias = NDArray[np.int8]


class OthelloEnv(gymnasium.Env[Observation, np.int64]):
    """An agent plays `color` against a `Player` at `level`. With no colour, it is random each game.

    With `human`, the opponent plays like a person who gives up so many discs a game instead.

    A step is the agent's move and all that follows until it has a square to play again, so its
    forced passes are made for it. An observation has the agent's discs and then the opponent's.
    The info has the "action_mask" and the "color", and at the end the agent's "margin".

    A win gives 1 and a loss -1. An illegal action loses at once, and sets "illegal" in the info.
    """

    metadata = {"render_modes": _environments.RENDER_MODES, "render_fps": 1}

    def __init__(
        self,
        level: int = LEVELS[0],
        color: Color | None = None,
        render_mode: str | None = None,
        human: int | None = None,
    ) -> None:
        self.human = human_strength(human)
        self.level = _checks.whole("level", level, LEVELS[0], LEVELS[-1])
        self.render_mode = _environments.check_render_mode(render_mode)
        self.action_space = gymnasium.spaces.Discrete(ACTIONS)
        self.observation_space = _environments.planes_space()
        self._colors: list[Color] = ["black", "white"]
        if color is not None:
            self._colors = ["black" if _checks.is_black("color", color) else "white"]
        #: The agent's colour in this game.
        self.color = self._colors[0]
        #: The position on the board, which a `Player` or an `Engine` can be asked about.
        self.position = Position()
        self._opponent: Player | None = None
        self._is_running = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts a game, from `options["position"]` if that is given.

        Below the highest level, a `seed` makes this game and the later ones repeat.
        """
        super().reset(seed=seed)
        self._is_running = False
        self.position = _environments.start(options)
        if seed is not None or self._opponent is None:
            opponent_seed = self.np_random.integers(_checks.LARGEST_U64, dtype=np.uint64)
            level = self.level if self.human is None else None
            self._opponent = Player(level, int(opponent_seed), human=self.human)
        self.color = self._colors[self.np_random.integers(len(self._colors))]
        self._play_until_agent_has_a_square(self._opponent)
        if self.position.is_game_over():
            raise ValueError(f"the game ended before {self.color} had a square to play")
        self._is_running = True
        return self._observe()

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self._opponent is None or not self._is_running:
            raise gymnasium.error.ResetNeeded("no game is running; call reset first")
        number = _checks.whole("action", action, 0, PASS)
        is_illegal = number not in self.position.legal_actions
        if not is_illegal:
            self.position = self.position.play(number)
            self._play_until_agent_has_a_square(self._opponent)
        self._is_running = not (is_illegal or self.position.is_game_over())
        observation, info = self._observe()
        if is_illegal:
            return observation, -1.0, True, False, {**info, "illegal": True}
        reward = _environments.reward(self.position, self.color)
        return observation, reward, not self._is_running, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal, under the name that sb3-contrib's MaskablePPO calls."""
        return _environments.action_mask(self.position, self.color).astype(np.bool_)

    def render(self) -> Any:
        return _environments.render(self.position, self.render_mode)

    def _play_until_agent_has_a_square(self, opponent: Player) -> None:
        while actions := self.position.legal_actions:
            if actions == [PASS]:
                self.position = self.position.play(PASS)
            elif self.position.turn != self.color:
                self.position = self.position.play(opponent.choose(self.position))
            else:
                return

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        info: dict[str, Any] = {
            "action_mask": _environments.action_mask(self.position, self.color),
            "color": self.color,
        }
        result = self.position.result()
        if result is not None:
            info["margin"] = result if self.color == "black" else -result
        if self.render_mode == "human":
            self.render()
        return _environments.planes(self.position, self.color), info


gymnasium.register("Outflank-v0", entry_point=f"{__name__}:OthelloEnv")
