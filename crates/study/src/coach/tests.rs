use std::collections::BTreeSet;
use std::time::Duration;

use outflank_core::engine::{Engine, Options};
use outflank_core::rules::{Color, Game, Move, Position};
use outflank_core::search::Stop;
use outflank_records::Record;

use super::*;
use crate::archive::{Archive, Filter};
use crate::effort::Effort;
use crate::human::OpeningCounts;
use crate::opening::Openings;
use crate::review::Reviewer;

const NOW: Duration = Duration::from_secs(1_800_000_000);
const DAY: Duration = Duration::from_secs(86_400);
/// White is to move, and only h8 wins by 6.
const ENDGAME: &str = "-OOOO-OX-O-OOOXXXXOXXXOXXOXOXOOXXXOXOXOOXXXXXXOOXXXXXX-X--OX---- O";

fn game(moves: &str) -> Game {
    moves.parse().unwrap()
}

fn record(text: &str) -> Record {
    outflank_records::read_text(text).next().unwrap().unwrap()
}

fn names(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

fn progress(color: Color, lines: &[&str]) -> Progress {
    let mut progress = Progress::default();
    for line in lines {
        progress.repertoire_mut(color).add(&record(line)).unwrap();
    }
    progress
}

/// The counts of some games, each of which is played so many times.
fn counts(games: &[(&str, usize)]) -> OpeningCounts {
    let games: Vec<_> = games.iter().flat_map(|&(moves, times)| vec![game(moves); times]).collect();
    OpeningCounts::count(games.iter().flat_map(Game::turns), 1)
}

/// Answers every exercise rightly until nothing is due, and returns the lines that were played.
fn train_all(progress: &mut Progress, now: Duration, seed: u64) -> Vec<Game> {
    let counts = OpeningCounts::default();
    let known = progress.clone();
    let mut trainer = Trainer::new(progress, &counts, now).seed(seed);
    let mut lines = Vec::new();
    while let Some(Exercise::Line(mut line)) = trainer.next_exercise() {
        loop {
            let position = line.position();
            let played = known.repertoire(position.side()).moves(&position)[0];
            let verdict = trainer.answer_line(&line, Some(played), true).unwrap();
            assert!(verdict.is_right);
            let Some(next) = verdict.next else { break };
            line = next;
        }
        lines.push(line);
        assert!(lines.len() < 1000, "the training never ends");
    }
    lines
}

#[test]
fn a_position_counts_once_in_every_symmetry_and_order_of_moves() {
    let mut progress = progress(Color::White, &["f5d6c3d3c4f4"]);
    let repertoire = progress.repertoire_mut(Color::White);
    assert_eq!(repertoire.add(&record("c4e3f6e6f5c5")).unwrap(), 0);
    assert_eq!(repertoire.add(&record("f5d6c4d3c3")).unwrap(), 3);
    assert_eq!(names(&repertoire.moves(&game("c4e3f5e6f6").position())), "c5");
    assert_eq!(progress.due(NOW).moves, 4);

    // The Tiger's answer stays for as long as either order of moves leads there.
    let repertoire = progress.repertoire_mut(Color::White);
    let after_d6 = game("f5d6").position();
    assert_eq!(repertoire.remove(&after_d6, "c3".parse().unwrap()), 3);
    assert_eq!(repertoire.record().game.transcript(), "f5d6c4d3c3f4");
    assert_eq!(repertoire.remove(&after_d6, "c4".parse().unwrap()), 4);
}

#[test]
fn random_repertoires_survive_their_export_and_their_file_and_can_be_trained_to_the_end() {
    let mut rng = fastrand::Rng::with_seed(5);
    for color in Color::BOTH {
        let mut progress = progress(color, &["d3c3e6d2d1e1b3c1b4"]);
        for _ in 0..25 {
            let mut line = Game::default();
            for _ in 0..rng.usize(3..9) {
                let moves: Vec<_> = line.position().legal_moves().collect();
                line.play(rng.choice(moves).unwrap()).unwrap();
            }
            progress.repertoire_mut(color).add(&line.into()).unwrap();
        }
        let mut imported = Repertoire::new(color);
        imported.add(&progress.repertoire(color).record()).unwrap();
        assert_eq!(imported.len(), progress.repertoire(color).len());
        assert_eq!(imported.record(), progress.repertoire(color).record());

        assert!(progress.due(NOW).moves > 10);
        train_all(&mut progress, NOW, 1);
        assert_eq!(progress.due(NOW).moves, 0);
        let reopened = Progress::from_text(&progress.to_text()).unwrap();
        assert_eq!(reopened.to_text(), progress.to_text());
        assert_eq!(reopened.due(NOW), progress.due(NOW));
    }
}

#[test]
fn variations_and_comments_are_imported_and_a_set_up_position_is_refused() {
    let mut progress = progress(Color::Black, &["1. f5 d6 (1... f6 2. e6 {forced}) 2. c3 *"]);
    let repertoire = progress.repertoire_mut(Color::Black);
    assert_eq!(repertoire.comment(&game("e6f6").position(), "f5".parse().unwrap()), "forced");
    let cause = repertoire.add(&record(ENDGAME)).unwrap_err();
    assert!(cause.to_string().contains("usual start") && repertoire.len() == 5);
}

#[test]
fn the_trainer_turns_the_board_and_favours_the_replies_that_people_play() {
    let mut progress = progress(Color::Black, &["f5d6c3", "f5f6e6", "f5f4e3"]);
    let counts = counts(&[("f5d6", 179), ("f5f6", 19)]);
    let mut trainer = Trainer::new(&mut progress, &counts, NOW).seed(1);
    let mut first_moves = BTreeSet::new();
    let mut perpendicular = 0;
    for _ in 0..400 {
        let Some(Exercise::Line(line)) = trainer.next_exercise() else { panic!("no line") };
        first_moves.insert(line.moves()[0]);
        perpendicular +=
            u32::from(line.position().canonical().0 == game("f5d6").position().canonical().0);
    }
    assert_eq!(first_moves.len(), 4);
    assert!((335..380).contains(&perpendicular), "{perpendicular}");
}

#[test]
fn intervals_grow_with_right_answers_and_a_wrong_one_brings_the_move_back_soon() {
    let mut progress = progress(Color::White, &["f5d6"]);
    let mut now = NOW;
    let mut intervals = Vec::new();
    for _ in 0..5 {
        assert_eq!(train_all(&mut progress, now, 1).len(), 1);
        let next = progress.due(now).next.unwrap();
        intervals.push(next - now);
        now = next;
    }
    assert!(intervals.is_sorted_by(|a, b| a < b) && intervals[4] > 30 * DAY, "{intervals:?}");

    let counts = OpeningCounts::default();
    let early = now - DAY;
    let answer = |progress: &mut Progress, played: &str, is_first_try| {
        let mut trainer = Trainer::new(progress, &counts, early);
        trainer.answer_line(&game("f5"), played.parse().ok(), is_first_try).unwrap();
        progress.due(early).next.unwrap()
    };
    assert_eq!(answer(&mut progress, "d6", true), now);
    assert_eq!(answer(&mut progress, "f4", false), now);
    assert!(answer(&mut progress, "f4", true) < early + DAY / 24);
}

#[test]
fn a_puzzle_comes_in_any_symmetry_and_only_its_best_move_is_right() {
    let mut progress = Progress::default();
    let puzzle = Puzzle::parse(ENDGAME, "g7", "h8").unwrap();
    assert_eq!(progress.add_puzzles(vec![puzzle.clone(), puzzle], NOW).unwrap(), 1);
    let counts = OpeningCounts::default();
    let mut trainer = Trainer::new(&mut progress, &counts, NOW).seed(1);
    let mut forms = BTreeSet::new();
    for _ in 0..60 {
        let Some(Exercise::Puzzle(posed)) = trainer.next_exercise() else { panic!("no puzzle") };
        forms.insert(posed.position.to_string());
        for played in posed.position.legal_moves() {
            let verdict = trainer.answer_puzzle(&posed.position, Some(played), false).unwrap();
            assert_eq!(verdict.is_right, played == posed.line[0]);
        }
    }
    assert_eq!(forms.len(), 8);
    assert!(trainer.answer_puzzle(&Position::START, None, true).is_err());
}

#[test]
fn merging_keeps_the_lines_of_both_and_the_later_answers() {
    let mut phone = progress(Color::White, &["f5d6"]);
    let mut laptop = phone.clone();
    train_all(&mut laptop, NOW, 1);
    laptop.repertoire_mut(Color::Black).add(&record("f5f6e6")).unwrap();
    phone.add_puzzles(vec![Puzzle::parse(ENDGAME, "g7", "h8").unwrap()], NOW).unwrap();
    let [mut one, mut other] = [phone.clone(), laptop.clone()];
    one.merge(laptop).unwrap();
    other.merge(phone).unwrap();
    assert_eq!(one.to_text(), other.to_text());
    assert_eq!((one.due(NOW).moves, one.due(NOW).puzzles), (1, 1));
}

#[test]
fn a_bad_file_of_progress_is_refused_with_its_place() {
    let mut progress = progress(Color::White, &["f5d6"]);
    train_all(&mut progress, NOW, 1);
    let text = progress.to_text();
    for (from, to, cause) in [
        ("coach\":1", "coach\":2", "progress version 2"),
        ("f5 d6", "f5 a1", "`white`: line 2"),
        ("\"stability\":", "\"stability\":-", "card 1: its stability"),
        ("]}", "", "damaged"),
        (text.as_str(), "f5d6", "not a file of progress"),
    ] {
        let found = Progress::from_text(&text.replace(from, to)).unwrap_err().to_string();
        assert!(found.contains(cause), "{found}");
    }
}

#[test]
fn gaps_are_weighed_by_how_often_their_position_comes_up() {
    let progress = progress(Color::Black, &["f5d6c3"]);
    let counts = counts(&[("f5d6c3d3", 6), ("f5d6c3f4", 2), ("c4c3", 2)]);
    let gaps = progress.repertoire(Color::Black).gaps(&counts);
    let found: Vec<_> =
        gaps.iter().map(|it| format!("{} {:.2}", it.line.transcript(), it.share)).collect();
    assert_eq!(found, ["f5d6c3d3 0.60", "f5f6 0.20", "f5d6c3f4 0.20"]);
}

#[test]
fn only_the_players_own_bad_moves_are_unsound() {
    let mut engine = Engine::new(&Options::default().threads(1).hash_mb(4)).unwrap();
    let mut unsound = |color| {
        let progress = progress(color, &["f5f4e3", "f5d6c3"]);
        let reviewer = Reviewer::default().effort(Effort::at_depth(6));
        let found = progress.repertoire(color).unsound_moves(reviewer, &mut engine, &Stop::new());
        found.iter().map(|(line, _)| line.transcript()).collect::<Vec<_>>()
    };
    assert_eq!(unsound(Color::White), ["f5f4"]);
    assert!(unsound(Color::Black).is_empty());
}

#[test]
fn a_game_leaves_a_repertoire_where_it_does_not_come_back() {
    let games = ["f5d6c4d3c3f4", "f5d6c3d3c4b5", "c4e3f6e6f5g4", "f5d6c5f4", "f5d6c3d3c4f4f6"];
    let of_ada = |moves| {
        let mut record = Record::from(game(moves));
        record.white = "Ada".into();
        record.event = String::from(moves);
        record
    };
    let archive: Archive = games.map(of_ada).into_iter().collect();
    let season = Season::of(
        &archive.select(&Filter::default().player("Ada")).unwrap(),
        &Openings::default(),
    );
    let progress = progress(Color::White, &["f5d6c3d3c4f4"]);
    let departures = progress.repertoire(Color::White).departures(&season);
    let describe =
        |it: &Departure| format!("{:?} {} {} {}", it.games, it.ply, it.played, names(&it.expected));
    assert_eq!(
        departures.iter().map(describe).collect::<Vec<_>>(),
        ["[1, 2] 5 g4 c5", "[3] 2 c5 c3"]
    );
}
