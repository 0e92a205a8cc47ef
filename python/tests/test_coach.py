import pickle
from collections import Counter

import pytest

import outflank

GAMES = b"""[Black "Bo"]\n[White "Ada"]\n[Date "2024"]\n1. f5 f4 2. e3 f6 3. d3 *\n
[Black "Ada"]\n[White "Bo"]\n[Date "2022"]\n1. f5 d6 2. c3 d3 3. c4 *\n
[Black "Cy"]\n[White "Ada"]\n[Date "2023"]\n1. c4 c5 2. d6 c3 3. e6 *\n"""


def test_a_season_has_the_recurring_mistake_and_reviews_each_game_once(tmp_path, monkeypatch):
    monkeypatch.setenv("OUTFLANK_DATA", str(tmp_path))
    archive = outflank.Archive(GAMES)
    totals = []

    def season(**options):
        found = archive.season("ada", depth=4, progress=lambda *it: totals.append(it), **options)
        return found, totals[-1]

    assert season(years=(2022, 2023))[1] == (2, 2)
    found, new_reviews = season()
    assert new_reviews == (1, 1)
    assert len(list((tmp_path / "reviews").iterdir())) == 3
    assert season(keep=False)[1] == (3, 3)

    assert [period.name for period in found.periods] == ["2022", "2023", "2024"]
    assert [game.color for game in found.games] == ["black", "white", "white"]
    [mouse] = found.openings["white"]
    assert (mouse.name, mouse.indices) == ("Mouse", [1, 2])
    [mistake] = found.recurring
    assert {spot.judgement.move for spot in mistake.spots} == {"f4", "c5"}
    assert mouse.discs_lost.total >= mistake.loss > 2
    with pytest.raises(ValueError, match="no player"):
        archive.season("eve")


def test_the_human_style_plays_its_chances_and_survives_a_pickle():
    player = pickle.loads(pickle.dumps(outflank.Player(human=50, seed=1)))
    chances = player.chances("f5")
    assert sum(chances.values()) == pytest.approx(1)
    played = Counter(player.choose("f5") for _ in range(100))
    assert all(abs(played[move] - 100 * chance) < 15 for move, chance in chances.items())
    assert repr(player) == "Player(human=50)"


def test_a_player_opens_like_one_of_an_archive():
    player = outflank.Player(1, opens_like="Ada", archive=outflank.Archive(GAMES))
    assert {pickle.loads(pickle.dumps(player)).choose("f5") for _ in range(5)} == {"f4"}


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: outflank.Player(human=5), "from 15 to 120"),
        (lambda: outflank.Player(3, human=50), "not both"),
        (lambda: outflank.Player(opens_like="Ada"), "archive must be"),
        (lambda: outflank.Player(3).chances("f5"), "made with human"),
    ],
)
def test_a_bad_choice_of_style_names_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
