import re
from pathlib import Path

import outflank

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_run_and_their_model_beats_random_play(tmp_path, monkeypatch, random_game):
    monkeypatch.chdir(tmp_path)
    outflank.write("WTH_2022.wtb", [random_game()])
    names = {}
    for example in re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL):
        exec(example, names)
    assert names["rating"].low <= names["rating"].level <= names["rating"].high

    wins = 0
    for game in outflank.openings()[:50]:
        while not game.is_game_over():
            moves = game.legal_moves
            is_own = game.turn == "black" and moves != ["pass"]
            game.push(names["agent"](game.position) if is_own else names["rng"].choice(moves))
        wins += game.result() > 0
    assert wins >= 38
