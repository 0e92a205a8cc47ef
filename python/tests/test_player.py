import math

import pytest

import outflank
from outflank import LEVELS, Game, Player


def play_out(player):
    game = Game()
    while not game.is_game_over():
        game.push(player.choose(game))
    return game.transcript()


def test_a_seed_decides_the_game():
    first, again, other = (play_out(Player(level=3, seed=seed)) for seed in [1, 1, 2])
    assert first == again != other


def test_a_level_is_rated_at_about_its_own_place():
    level = LEVELS[2]
    rating = outflank.rate(Player(level, seed=1).choose, games=60)
    assert rating.low < rating.level < rating.high and abs(rating.level - level) < 1
    assert [met.level for met in rating.results] == list(LEVELS[: len(rating.results)])
    assert {met.games for met in rating.results} == {60} and rating.results[-1].score < 0.5


def test_an_agent_beyond_either_end_has_an_open_interval():
    engine, told = outflank.Engine(threads=1), []

    def worst(position):
        return engine.search(position, depth=1, moves="all").lines[-1].move

    weak = outflank.rate(worst, games=20, progress=lambda *news: told.append(news))
    assert (weak.low, weak.level, weak.high) == (-math.inf, LEVELS[0], LEVELS[0])
    assert told[-1] == (LEVELS[0], 20)
    strong = Player(LEVELS[5], seed=1).choose
    assert outflank.rate(strong, games=10, max_level=LEVELS[0]).high == math.inf


def test_an_agents_exception_or_illegal_move_ends_the_rating():
    with pytest.raises(ZeroDivisionError):
        outflank.rate(lambda position: 1 // 0)
    with pytest.raises(ValueError, match="the agent's move after .*: d4 is already taken"):
        outflank.rate(lambda position: "d4")


def test_the_openings_are_distinct_games_that_go_on():
    openings = outflank.openings()
    assert len({game.position for game in openings}) == len(openings) >= 1000
    assert not any(game.is_game_over() for game in openings)
