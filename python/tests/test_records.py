import gzip
import pickle

import pytest

import outflank
from outflank import Game, Record

ANNOTATED = b'[Black "Ada"]\n[Round "3"]\n\n1. f5 {the only move} d6 (1... f6) 2. c3 *\n'


@pytest.mark.parametrize("name", ["g.ggf", "g.pgn", "g.sgf", "g.json", "g.csv", "WTH_2022.wtb"])
def test_games_come_back_as_they_were_written(tmp_path, random_game, name):
    games = [random_game() for _ in range(5)]
    outflank.write(tmp_path / name, [Record(game, "Ada", "Bob") for game in games])
    records = list(outflank.read(tmp_path / name))
    assert [(r.game, r.result) for r in records] == [(game, game.result()) for game in games]
    assert {(record.black, record.white) for record in records} == {("Ada", "Bob")}


def test_comments_and_variations_survive_an_edit_and_pickling(tmp_path):
    [record] = outflank.read(gzip.compress(ANNOTATED))
    assert (record.black, record.tags, record.game) == ("Ada", [("Round", "3")], Game("f5d6c3"))
    record = pickle.loads(pickle.dumps(record))
    record.white = "Bob"
    record.game.push("d3")
    outflank.write(tmp_path / "game.pgn", [record])
    text = (tmp_path / "game.pgn").read_text().lower()
    assert all(part in text for part in ["the only move", "f6", "d3", '"bob"'])


def test_a_bad_record_raises_with_its_place_or_is_logged_and_skipped(caplog):
    text = b"f5d6\nf5a1\nd3c3\n"
    with pytest.raises(ValueError, match="^line 2, game 2: move 2 .*a1 flips nothing"):
        list(outflank.read(text))
    assert [str(record.game) for record in outflank.read(text, errors="skip")] == ["f5d6", "d3c3"]
    assert "a1 flips nothing" in caplog.text


def test_another_kind_of_file_is_kept_and_losses_are_logged(tmp_path, caplog):
    path = tmp_path / "notes.txt"
    path.write_text("milk, eggs\n")
    with pytest.raises(outflank.FileError, match="the file exists"):
        outflank.write(path, ["f5d6"])
    assert path.read_text() == "milk, eggs\n"
    outflank.write(path, outflank.read(ANNOTATED), force=True)
    assert path.read_text() == "f5d6c3\n" and "cannot hold comments" in caplog.text
    with pytest.raises(FileNotFoundError):
        outflank.read(tmp_path / "missing.pgn")


def test_the_readers_warnings_reach_the_log(caplog):
    list(outflank.read(b'[Result "10-54"]\n\ne6 f4 e3 f6 g5 d6 e7 f5 c5\n'))
    assert "the final board shows +64" in caplog.text


def test_a_file_of_games_is_replaced_only_by_force_and_never_emptied(tmp_path):
    path = tmp_path / "games.pgn"
    outflank.write(path, ["f5d6"])
    with pytest.raises(outflank.FileError, match="the file exists.* with force=True$"):
        outflank.write(path, ["f5f6"])
    with pytest.raises(outflank.FileError, match="no games to write"):
        outflank.write(path, [], force=True)
    assert [str(record.game) for record in outflank.read(path)] == ["f5d6"]
    outflank.write(path, ["f5f6"], force=True)
    assert [str(record.game) for record in outflank.read(path)] == ["f5f6"]


def test_an_encoding_can_be_named():
    text = '[Black "Иван"]\n\n1. f5 d6 *\n'.encode("koi8-r")
    for encoding in ["koi8-r", "windows-1251"]:
        name = "Иван".encode("koi8-r").decode(encoding)
        assert [record.black for record in outflank.read(text, encoding=encoding)] == [name]
        archive = pickle.loads(pickle.dumps(outflank.Archive(text, encoding=encoding)))
        assert [record.black for record in archive.explore().records()] == [name]


def test_evaluations_follow_the_moves_of_the_game():
    [record] = outflank.read(b"1. f5 {[%eval 1.5]} d6 {[%eval 2]} 2. c3 *")
    assert record.evaluations == [1.5, -2, None]
    record.game = Game("f5f6")
    assert record.evaluations == [1.5, None]
    assert Record(Game("f5")).evaluations == [None]
