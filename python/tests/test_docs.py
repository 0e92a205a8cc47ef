import random
import re
from pathlib import Path

import pytest

import outflank

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
EXAMPLES += [path.read_text() for path in sorted(ROOT.glob("python/examples/*.py"))]


def wins_in_200_random_games(agent):
    rng = random.Random(1)
    wins = 0
    for game in outflank.openings()[:200]:
        while not game.is_game_over():
            moves = game.legal_moves
            is_own = game.turn == "black" and moves != ["pass"]
            game.push(agent(game.position) if is_own else rng.choice(moves))
        wins += game.result() > 0
    return wins


def test_two_examples_rate_an_agent():
    assert sum("outflank.rate(" in example for example in EXAMPLES) == 2


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_example_runs_alone_and_its_agent_beats_random_play(
    example, tmp_path, monkeypatch, random_game
):
    monkeypatch.chdir(tmp_path)
    outflank.write("WTH_2022.wtb", [random_game()])
    names = {}
    exec(example, names)
    if "outflank.rate(" in example:
        assert names["rating"].low <= names["rating"].level <= names["rating"].high
        assert wins_in_200_random_games(names["agent"]) >= 152
