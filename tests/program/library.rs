//! The library as another crate sees it.

use std::error::Error as _;
use std::time::Duration;

use outflank::book::{Book, EditOptions, Editor, Lessons};
use outflank::review::Reviewer;
use outflank::*;

use crate::support::*;

fn small() -> Options {
    Options::default().threads(2).hash_mb(32)
}

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn errors_have_a_kind_a_place_and_a_source() {
    let folder = Folder::new();
    let path = folder.path("games.txt");
    let name = path.display().to_string();
    let missing = Book::open(&path).unwrap_err();
    assert_eq!((missing.kind(), missing.place()), (ErrorKind::Io, Some(name.as_str())));
    let cause = missing.source().unwrap().downcast_ref::<std::io::Error>().unwrap();
    assert_eq!(cause.kind(), std::io::ErrorKind::NotFound);

    folder.write("games.txt", "f5d6\nf5d6a1\n");
    let illegal = read_file(&path).unwrap().find_map(Result::err).unwrap();
    assert_eq!((illegal.kind(), illegal.message()), (ErrorKind::IllegalMove, "a1 flips nothing"));
    assert_eq!(illegal.place().unwrap(), format!("{name}: line 2, game 2: move 3 (a1)"));

    let foreign = Weights::open(&path).unwrap_err();
    assert_eq!((foreign.kind(), foreign.place()), (ErrorKind::Invalid, Some(name.as_str())));
    let kept = Book::built_in().unwrap().export_edax(&path, &EditOptions::default()).unwrap_err();
    assert_eq!((kept.kind(), kept.place()), (ErrorKind::Refused, Some(name.as_str())));
}

#[test]
fn weights_from_bytes_are_those_of_their_file() {
    let folder = Folder::new();
    folder.run("train init --out blank.weights").ok();
    let position = "f5d6c3d3c4".parse::<Game>().unwrap().position();
    let evaluate = |options: Options| Engine::new(&options).unwrap().evaluate(&position);
    let from = |bytes: Vec<u8>| small().loaded_weights(Weights::from_bytes(&bytes).unwrap());
    let blank = evaluate(from(folder.bytes("blank.weights")));
    assert_eq!(blank, evaluate(small().weights(folder.path("blank.weights"))));
    assert_eq!(evaluate(from(outflank_built_in_weights::BYTES.to_vec())), evaluate(small()));
    assert_ne!(blank, evaluate(small()));
    assert!(Weights::from_bytes(&folder.bytes("blank.weights")[..100]).is_err());
}

#[test]
fn stored_books_open_from_bytes_and_a_player_uses_them() {
    for name in ["tests/stored/v1.book", "tests/stored/v2.book"] {
        let book = Book::from_bytes(stored(name)).unwrap();
        assert_eq!(book.check(&small()).unwrap(), []);
        let choices = book.choices(&Position::START).unwrap();
        let mut settings = Settings::default();
        settings.options = small();
        settings.use_book = false;
        let mut player = Player::new(settings).unwrap();
        player.set_book(book);
        let report = player.choose(&Position::START, None, &Stop::new());
        assert!(report.lines[0].from_book && report.score() == choices[0].score, "{name}");
    }
}

#[test]
fn a_book_counts_a_game_once_and_keeps_to_the_moves_asked_for() {
    let folder = Folder::new();
    let options = EditOptions::default().engine(small()).depth(2);
    let mut editor = Editor::open(folder.path("my.book"), &options).unwrap();
    assert_eq!(
        Editor::open(folder.path("my.book"), &options).unwrap_err().kind(),
        ErrorKind::Refused
    );
    let mut lessons = Lessons::default();
    lessons.add_input(read_text("f5d6c3\n").flatten(), 2);
    let mut add = || editor.add(&lessons, &Stop::new(), |_| {}).unwrap().known;
    assert_eq!((add(), add(), editor.positions()), (0, 1, 3));

    let book = Book::open(folder.path("my.book")).unwrap();
    let mut engine = Engine::new(&small()).unwrap();
    let position = "f5".parse::<Game>().unwrap().position();
    for played in position.legal_moves() {
        let limits = Limits::default().depth(2).lines(3).among([played]);
        let report = outflank::book::search(
            Some(&book),
            &mut engine,
            &position,
            &limits,
            &Stop::new(),
            |_| {},
        );
        assert_eq!((report.best_move(), report.lines.len()), (Some(played), 1));
    }
}

#[test]
fn a_mixed_batch_keeps_its_order_and_agrees_with_one_engine() {
    let mut rng = fastrand::Rng::with_seed(1);
    let positions: Vec<_> =
        (0..40).map(|at| random_game(6 + at % 7, &mut rng).position()).collect();
    let mut scores = Vec::new();
    let deliver = |score| {
        scores.push(score);
        Ok(())
    };
    let solve = |engine: &mut Engine, position| engine.solve(position).score();
    let batch = Batch::new(&small()).unwrap();
    batch.run_mixed(positions.iter(), |position| position.empties() > 10, solve, deliver).unwrap();
    let mut engine = Engine::new(&small()).unwrap();
    assert!(scores.into_iter().eq(positions.iter().map(|position| solve(&mut engine, position))));

    let failure =
        batch.run(0.., |_, job| job, |job| if job < 9 { Ok(()) } else { Err(Error::new(job)) });
    assert_eq!(failure.unwrap_err().to_string(), Error::new(9).to_string());
}

#[test]
fn proven_losses_add_up_to_the_result_alone_and_in_a_batch() {
    let game = random_game(0, &mut fastrand::Rng::with_seed(2));
    let skipped = game.moves().len() - 10;
    let reviewer = Reviewer::default().skip(skipped);
    let stop = Stop::new();
    let mut engine = Engine::new(&small()).unwrap();
    let mut reviews = vec![reviewer.review(&mut engine, &game, &stop, |_| {})];
    let deliver = |(), review| {
        reviews.push(review);
        Ok(())
    };
    let batch = Batch::new(&small()).unwrap();
    let games = [((), game.clone())].into_iter();
    reviewer.review_all(&batch, games, &stop, |_| {}, deliver).unwrap();
    assert_eq!(reviews.len(), 2);
    for review in reviews {
        let first = &review.moves[0];
        let for_black = first.position.side().pick(first.best_score, -first.best_score);
        let result = for_black - review.loss(Color::Black) + review.loss(Color::White);
        assert_eq!(
            (first.ply, Some(result.whole())),
            (skipped, game.position().margin(Scoring::Japanese))
        );
    }
    let cut = reviewer.review(&mut engine, &game, &stop, |_| stop.stop());
    assert_eq!(cut.moves.len(), 1);
}

#[test]
fn a_window_bounds_what_lies_outside_it_and_is_never_empty() {
    let mut engine = Engine::new(&small()).unwrap();
    let position = A.parse().unwrap();
    for (lower, upper, bound) in [
        (-64, 64, Bound::Equal),
        (0, 2, Bound::AtMost),
        (-20, -10, Bound::AtLeast),
        (64, -64, Bound::AtMost),
    ] {
        let limits = Limits::default().window(Discs::new(lower).score(), Discs::new(upper).score());
        engine.clear();
        assert_eq!(engine.search(&position, &limits).lines[0].bound, bound, "{lower} to {upper}");
    }
}

#[test]
fn only_play_at_full_strength_reuses_the_scores_of_a_game_on_a_clock() {
    let position = "f5f4e3d6g4h4g5g6".parse::<Game>().unwrap().position();
    let clock = Clock::new(Duration::from_secs(80_000), Duration::ZERO);
    let analysis = Limits::default().nodes(20_000);
    let play_at_a_depth = Limits::default().depth(8).clock(clock);
    for later in [analysis, play_at_a_depth] {
        let mut engine = Engine::new(&small().threads(1)).unwrap();
        let fresh = engine.search(&position, &later);
        engine.clear();
        engine.search(&position, &Limits::default().nodes(200_000).clock(clock));
        assert_eq!(engine.search(&position, &later).lines, fresh.lines, "{later:?}");
    }
}

#[test]
fn a_player_has_every_level_of_the_ladder_and_no_other() {
    let at = |level| {
        let mut settings = Settings::default();
        settings.options = small();
        settings.effort = Effort::at_level(level);
        Player::new(settings)
    };
    assert!(LEVELS.into_iter().all(|level| at(level).is_ok()));
    assert!(at(LEVELS.end() + 1).unwrap_err().message().starts_with("the level must be from"));
}
