//! A game judged as a whole: steady values, the deciding move, the other moves, and the summary.

use outflank::review::{Review, Reviewer};
use outflank::{Batch, Effort, Engine, Game, Limits, Move, Options, Player, Settings, Stop};
use serde_json::json;

use crate::support::*;

fn options(threads: usize) -> Options {
    Options::default().threads(threads).hash_mb(32)
}

/// A game with mistakes of every size.
fn casual_game(seed: u64) -> Game {
    let mut settings = Settings::default();
    settings.options = options(1);
    settings.effort = Effort::at_level(4);
    settings.seed = Some(seed);
    let mut player = Player::new(settings).unwrap();
    let mut game = Game::default();
    while let Some(played) = player.choose(&game.position(), None, &Stop::new()).best_move() {
        game.play(played).unwrap();
    }
    game
}

fn review(game: &Game, threads: usize) -> Review {
    let reviewer = Reviewer::default().effort(Effort::at_depth(5));
    let batch = Batch::new(&options(threads));
    reviewer.review_in(&batch.unwrap(), game, &Stop::new(), |_| {}).unwrap().unwrap()
}

#[test]
fn the_value_never_jumps_between_two_moves_on_any_number_of_threads() {
    for game in (0..3).map(casual_game) {
        let review = review(&game, 1);
        assert_eq!(review, self::review(&game, 3));
        for [one, next] in review.moves.array_windows() {
            let jump = (one.score + next.best_score).discs().abs();
            assert!(jump <= if next.exact { 0.0 } else { 1.0 }, "{one:?} {next:?}");
        }
        assert_eq!(review.moves[0].loss().discs(), 0.0, "the four first moves are alike");
    }
}

#[test]
fn each_mistake_has_a_legal_best_line_and_every_move_with_proofs_where_it_claims_them() {
    let mut engine = Engine::new(&options(1)).unwrap();
    let mut proven = 0;
    for judged in (0..4).flat_map(|seed| review(&casual_game(seed), 2).moves) {
        let end = judged.line.iter().try_fold(judged.position, |at, &played| at.play(played));
        assert!(end.is_ok() && judged.line[0] == judged.best, "{judged:?}");
        if judged.is_mistake() {
            assert_eq!(judged.choices.len(), judged.position.legal_moves().count());
            assert_eq!(judged.choices[0], (judged.best, judged.best_score));
        }
        let claims = judged.choices.iter().copied().chain([(judged.played, judged.score)]);
        for (played, score) in claims.filter(|_| judged.exact) {
            assert_eq!(score, -engine.solve(&judged.position.play(played).unwrap()).score());
            proven += usize::from(played != judged.played);
        }
    }
    assert!(proven > 0);
}

#[test]
fn the_last_move_that_changes_the_winner_decides_even_after_a_larger_loss() {
    let mut smaller = 0;
    for seed in 0..40 {
        let game = random_game(0, &mut fastrand::Rng::with_seed(seed));
        let reviewer = Reviewer::default().skip(game.moves().len().saturating_sub(10));
        let review =
            reviewer.review(&mut Engine::new(&options(1)).unwrap(), &game, &Stop::new(), |_| {});
        let sign = |score: outflank::Score| score.whole().signum();
        let last = review.moves.iter().rfind(|it| sign(it.score) != sign(it.best_score));
        assert_eq!(review.deciding_move(), last);
        assert!(last.is_none_or(|it| !it.choices.is_empty()));
        smaller += usize::from(
            last.is_some_and(|last| review.moves.iter().any(|it| it.loss() > last.loss())),
        );
    }
    assert!(smaller > 0);
}

#[test]
fn a_deeper_review_is_never_less_exact() {
    let exact = |depth| Reviewer::default().effort(Effort::at_depth(depth)).exact_empties();
    assert!((1..=64).map(exact).is_sorted() && exact(14) == Reviewer::default().exact_empties());
    for effort in [Effort::at_depth(16), Effort::at_level(10)] {
        assert_eq!(Reviewer::default().effort(effort).limits(20), Limits::default());
    }
}

#[test]
fn moves_are_numbered_by_discs_and_the_built_in_book_needs_no_file() {
    let folder = Folder::new();
    for book in ["", "--book", "--book built-in"] {
        let command = format!("review {BEFORE_PASS}d6 {book} --depth 1 --json");
        let moves = folder.run(&command).ok().json().remove(0)["moves"].take();
        assert_eq!(
            [&moves[8]["number"], &moves[9]["number"], &moves[0]["book"]],
            [&json!(null), &json!(9), &json!(true)]
        );
        assert_eq!(moves[8]["move"], Move::Pass.to_string());
    }
}

#[test]
fn the_table_names_the_opening_the_deciding_move_and_the_other_moves() {
    let folder = Folder::new();
    let table = folder.run_with("review", &[&format!("{B} g7")]).ok().out;
    assert!(table.contains("all moves: h8 +6, e8 +2, c2 +0, g7 -4, f8 -18, b8 -24"), "{table}");
    assert!(table.contains("Move 1 decided it: White played g7 for -4, where h8 gave +6."));
    folder.write("names", "moves;name\r\nf5d6c3;Heron\r\n");
    let named = folder.run("review c4e3f6 --depth 1 --opening-names names").ok().out;
    assert!(named.starts_with("Game 1: Black against White, Heron\n"), "{named}");
    folder.write("names", "f5d6c3 Heron\nf5f5 Dodo");
    folder.run("review f5 --opening-names names").fails_with("names: line 2: move 2");
}

#[test]
fn a_summary_joins_the_spellings_of_a_player_and_counts_lost_wins() {
    let folder = Folder::new();
    let game = |white: &str, start: &str, moves: &str| {
        json!({ "black": "=Bo", "white": white, "start": start, "moves": moves, "result": 4 })
            .to_string()
    };
    let start = outflank::Position::START.to_string();
    let games = [
        game("Åke Berg", B, "g7"),
        game("BERG Ake", B, "h8"),
        game("berg, åke", &start, "f5f4e3d2"),
    ];
    folder.write("games", games.join("\n"));
    let rows = folder.run("review games --summary --depth 6 --json").ok().json();
    let [berg, bo] = &rows[..] else { panic!("{rows:?}") };
    let fields =
        ["player", "games", "losses", "endgame_loss", "midgame_loss", "thrown_away", "saved"];
    assert_eq!(json!(fields.map(|it| &berg[it])), json!(["Åke Berg", 3, 3, 5, null, 1, 0]));
    assert!(bo["saved"] == 1 && berg["openings"][0]["name"] == "Parallel", "{rows:?}");
    assert_eq!(berg["openings"][0]["loss"], berg["opening_loss"]);
    assert!(
        folder.run("review games --summary --depth 6 --csv").ok().out.contains("\n'=Bo,3,3,0,0,")
    );
}

#[test]
fn a_review_uses_the_built_in_book_unless_it_is_told_not_to() {
    let review =
        |more: &str| Folder::new().run(&format!("review f5d6c5 --depth 1 --json {more}")).ok();
    assert_eq!(review("").out, review("--book built-in").out);
    let searched = review("--no-book").json().remove(0);
    assert!(searched["moves"].as_array().unwrap().iter().all(|judged| judged["book"] == false));
}

/// Black gives up as much as it can with each move, but never as much as a mistake.
fn sliding_game() -> Game {
    let mut engine = Engine::new(&options(1)).unwrap();
    let mut game = Game::default();
    while game.moves().len() < 20 {
        let position = game.position();
        let lines = engine.search(&position, &Limits::default().depth(6).lines(usize::MAX)).lines;
        let allowed = position.side().pick(2.5, 0.0);
        let chosen = lines.iter().rfind(|line| (lines[0].score - line.score).discs() <= allowed);
        game.play(chosen.unwrap().moves[0]).unwrap();
    }
    game
}

#[test]
fn a_game_that_slides_away_in_small_steps_has_no_deciding_move() {
    let folder = Folder::new();
    let command = format!("review {} --depth 6", sliding_game().transcript());
    let slide = folder.run(&format!("{command} --json")).ok().json().remove(0);
    assert_eq!([&slide["decided"], &slide["slid"]], [&json!(null), &json!(true)], "{slide}");
    let table = folder.run(&command).ok().out;
    assert!(table.contains("No single move decided it: Black let it slide away"), "{table}");

    let blunder = folder.run_with("review --json", &[&format!("{B} g7")]).ok().json().remove(0);
    assert_eq!([&blunder["decided"], &blunder["slid"]], [&json!(1), &json!(false)]);
    let main_line = folder.run("review f5d6c5 --depth 1 --json").ok().json().remove(0);
    assert_eq!([&main_line["decided"], &main_line["slid"]], [&json!(null), &json!(false)]);
}

#[test]
fn a_book_move_loses_nothing_if_it_is_within_the_error_of_the_book() {
    use outflank::book::{Book, TOLERANCE};
    let book = Book::built_in().unwrap();
    // The first position along the best line that has a slightly worse move.
    let mut game = outflank::Game::default();
    let worse = loop {
        let choices = book.choices(&game.position()).unwrap();
        let is_close = |score| score < choices[0].score && choices[0].score - score <= TOLERANCE;
        match choices.iter().find(|choice| is_close(choice.score)) {
            Some(choice) => break choice.played,
            None => game.play(choices[0].played).unwrap(),
        }
    };
    game.play(worse).unwrap();
    let ran = Folder::new().run(&format!("review {} --depth 1 --json", game.transcript())).ok();
    let last = ran.json()[0]["moves"].as_array().unwrap().last().unwrap().clone();
    assert_eq!([&last["book"], &last["loss"]], [&json!(true), &json!(0)], "{last}");
}

#[test]
fn a_summary_ranks_openings_by_their_loss_per_game() {
    let folder = Folder::new();
    let tiger = |round| format!("Round: {round}\nf5d6c3d3c4b5\n\n");
    // The last two games are repeats, which count for nothing.
    folder.write("games", (1..=8).map(tiger).collect::<String>() + &"f5f4\n".repeat(3));
    let rows = folder.run("review games --summary --depth 1 --json").ok().json();
    let white = rows.iter().find(|row| row["player"] == "White").unwrap();
    let [first, second] = &white["openings"].as_array().unwrap()[..] else { panic!("{white}") };
    assert_eq!([&first["name"], &second["name"]], ["Parallel", "Tiger"]);
    assert_eq!([&first["games"], &second["games"]], [1, 8]);
    assert!(first["loss"].as_f64() < second["loss"].as_f64(), "{white}");
    assert!(first["loss_per_game"].as_f64() > second["loss_per_game"].as_f64(), "{white}");
}

#[test]
fn an_annotated_game_has_the_reviews_notes_beside_the_users_own() {
    let folder = Folder::new();
    let plain = folder.run_with("convert --to pgn", &[&format!("{B} g7")]).ok().out;
    folder.write("game.pgn", plain.replace("g7", "g7 {I hoped for h8} (1... f8 {worse})"));
    let annotated = folder.run("review game.pgn --to pgn").ok().out;
    let own_move = "g7 $4 {[%eval 4] I hoped for h8\nThis move decided the game.}";
    for part in [own_move, "(1... f8 {worse})", "(1... h8 {[%eval -6]} 2."] {
        assert!(annotated.contains(part), "{part}: {annotated}");
    }
    folder.write("annotated.pgn", &annotated);
    assert_eq!(folder.run("review annotated.pgn --to pgn").ok().out, annotated);

    folder.run("review game.pgn --to sgf --out game.sgf").ok();
    assert!(folder.text("game.sgf").contains("I hoped for h8"));
    folder.run("review game.pgn --to sgf --out game.sgf").fails_with("the file exists");
    let ggf = folder.run("review game.pgn --to ggf").ok();
    assert!(
        ggf.out.to_lowercase().contains("w[g7/-4") && ggf.err.contains("variations"),
        "{ggf:?}"
    );
}
