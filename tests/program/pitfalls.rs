//! Faults that users have met in other Othello programs.

use outflank::{Color, Engine, Game, Limits, Move, Options, Position, Report, Scoring};
use serde_json::json;

use crate::support::*;

fn engine(threads: usize, hash_mb: usize) -> Engine {
    Engine::new(&Options::default().threads(threads).hash_mb(hash_mb)).unwrap()
}

fn scores(report: &Report) -> String {
    report
        .lines
        .iter()
        .map(|line| format!("{} {}", line.moves[0], line.score))
        .collect::<Vec<_>>()
        .join(", ")
}

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

#[test]
fn a_final_pass_is_kept() {
    let (mut game, mut client): (Game, _) =
        (BEFORE_PASS.parse().unwrap(), Folder::new().talk("nboard --depth 2"));
    client.send(&format!("set game {}\ngo", ggf(&game)));
    assert!(client.until("===").pop().unwrap().starts_with("=== PA/"));
    game.play(Move::Pass).unwrap();
    client.send(&format!("set game {}\ngo", ggf(&game)));
    assert!(["=== B4", "=== D6"].contains(&&client.until("===").pop().unwrap()[..6]));
}

#[test]
fn a_written_pass_is_accepted_exactly_where_it_is_forced() {
    for ending in ["d6", "pad6", "PSd6", " pass d6", "--d6", "@@@@d6"] {
        let last = format!("{BEFORE_PASS}{ending}").parse::<Game>().unwrap().position();
        assert_eq!(
            (last.count(Color::Black), last.count(Color::White), last.side()),
            (5, 8, Color::Black)
        );
    }
    assert!("f5pa".parse::<Game>().unwrap_err().to_string().contains("move 2 (pass)"));
}

#[test]
fn a_move_that_flips_nothing_is_refused_by_name() {
    assert_eq!("f5e6".parse::<Game>().unwrap_err().to_string(), "move 2 (e6): e6 flips nothing");
    assert_eq!("f5f5".parse::<Game>().unwrap_err().to_string(), "move 2 (f5): f5 is already taken");
}

#[test]
fn a_game_can_end_with_empty_squares_under_either_scoring() {
    let last = EARLY_END.parse::<Game>().unwrap().position();
    assert_eq!(
        (last.result(Scoring::Japanese), last.result(Scoring::European)),
        (Some(-62), Some(-23))
    );
    assert_eq!(
        (
            Scoring::Japanese.margin(34, 27),
            Scoring::European.margin(34, 27),
            Scoring::Japanese.margin(31, 31)
        ),
        (10, 7, 0)
    );
    for (option, expected) in [("", "= W+62"), ("--scoring european", "= W+23")] {
        let mut client = Folder::new().talk(option);
        client.ask(&format!("outflank-set_position {EARLY_END}"));
        assert_eq!([client.ask("final_score"), client.ask("genmove b")], [expected, "= pass"]);
    }
}

#[test]
fn setting_up_a_board_keeps_the_colours() {
    assert_eq!(position(&A.replace(" O", " X")).to_string()[..64], position(A).to_string()[..64]);
    assert_eq!((position(C).count(Color::Black), position(C).count(Color::White)), (29, 28));
}

#[test]
fn the_first_player_is_not_left_over_from_the_last_game() {
    let folder = Folder::new();
    let mut client = folder.talk("");
    for command in [
        &format!("outflank-set_position {A}"),
        "outflank-save a.ggf",
        "clear_board",
        "play b f5",
        "outflank-save new.ggf",
    ] {
        assert_eq!(client.ask(command), "=");
    }
    assert!(
        folder.text("a.ggf").ends_with(" O];)\n")
            && folder.text("new.ggf").ends_with(" *]B[F5];)\n")
    );
}

#[test]
fn a_guess_in_the_table_never_passes_for_a_proof() {
    for (threads, hash_mb) in [(1, 1), (2, 64), (7, 1)] {
        let mut engine = engine(threads, hash_mb);
        assert!(!engine.search(&position(B), &Limits::default().depth(2)).is_exact());
        assert!(!engine.search(&position(B), &Limits::default().confidence(73)).is_exact());
        let report = engine.solve(&position(B));
        assert!(report.is_exact() && scores(&report) == "h8 +6");
    }
}

#[test]
fn scores_for_several_moves_do_not_depend_on_earlier_searches() {
    let (mut engine, all) = (engine(2, 1), Limits::default().lines(64));
    for _ in 0..2 {
        engine.solve(&position(B));
        assert_eq!(
            scores(&engine.search(&position(B), &all)),
            "h8 +6, e8 +2, c2 +0, g7 -4, f8 -18, b8 -24"
        );
        engine.search(&position(B).play("c2".parse().unwrap()).unwrap(), &all);
    }
}

#[test]
fn there_is_a_move_with_a_warm_table_and_when_all_is_lost() {
    let (mut engine, lost) =
        (engine(1, 1), "OOOOOOOOOOOOOOOOOO--OOOOOOOOOOOOOOOOOOOOO-XO-OOOOOOOOOOOOOOOOOOO X");
    for _ in 0..2 {
        assert_eq!(scores(&engine.solve(&position(A))), "h1 -4");
        assert!(["c3 -64", "e6 -64"].contains(&scores(&engine.solve(&position(lost))).as_str()));
    }
}

#[test]
fn play_hint_and_solve_agree_whatever_the_level() {
    let mut client = Folder::new().talk("");
    for (board, best) in [(A, "H1"), (B, "H8")] {
        client.ask(&format!("outflank-set_position {board}"));
        assert!(client.ask("outflank-hints 1").starts_with(&format!("= move {best} ")));
        assert_eq!(client.ask("reg_genmove w"), format!("= {best}"));
    }
    client.ask("outflank-set level 1");
    assert!(client.ask("outflank-hints").contains("kind estimate"));
    assert!(client.ask("outflank-solve").starts_with("= move H8 score +6 kind exact"));
}

#[test]
fn the_best_line_runs_to_the_end_and_starts_with_a_forced_pass() {
    let mut game = Game::new(position(A));
    for &played in &engine(1, 1).solve(&position(A)).lines[0].moves {
        game.play(played).unwrap();
    }
    assert!(game.position().is_over() && game.position().count(Color::Black) == 34);
    assert_eq!(scores(&engine(1, 1).solve(&position(C))), "pass -26");
}

#[test]
fn the_lowest_depths_have_no_path_of_their_own() {
    for depth in [1, 2] {
        let folder = Folder::new();
        assert_eq!(
            folder
                .run(&format!("analyze {EARLY_END} --every --json --depth {depth}"))
                .ok()
                .json()
                .pop()
                .unwrap()["move"],
            json!(null)
        );
        let rows = folder
            .run(&format!("analyze {BEFORE_PASS}pa --moves all --json --depth {depth}"))
            .ok()
            .json();
        let mut moves: Vec<_> = rows[0]["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|scored| scored["move"].as_str().unwrap())
            .collect();
        moves.sort_unstable();
        assert_eq!(moves, ["b4", "d6"]);
    }
}

#[test]
fn a_new_setting_applies_to_the_next_search() {
    let mut client = Folder::new().talk("nboard");
    client.send(&format!(
        "set game {}\nset depth 1\nhint 1\nset depth 20\nhint 1",
        ggf(&Game::new(position(B)))
    ));
    let hints: Vec<_> =
        client.close().into_iter().filter(|line| line.starts_with("search")).collect();
    assert!(
        hints[0].ends_with(" 0 1")
            && hints[hints.len() - 1].starts_with("search H8")
            && hints[hints.len() - 1].ends_with(" 6.00 0 100%")
    );
}

#[test]
fn a_review_keeps_one_point_of_view() {
    let losses = |game: String| {
        let review = Folder::new().run_with("review --json", &[&game]).ok().json().remove(0);
        (
            review["moves"]
                .as_array()
                .unwrap()
                .iter()
                .map(|judged| judged["loss"].clone())
                .collect(),
            review["white_loss"].clone(),
        )
    };
    assert_eq!(losses(format!("{A} g1")), (json!([18]), json!(18)));
    assert_eq!(losses(format!("{A} h1")), (json!([0]), json!(0)));
    assert_eq!(losses(format!("{C} b1")), (json!([0, 24]), json!(24)));
}

#[test]
fn the_plain_kernel_gives_the_same_scores() {
    let rows = Folder::new().run_with("solve --json --kernel scalar", &[A, B, C]).ok().json();
    assert_eq!(rows.iter().map(|row| row["score"].clone()).collect::<Vec<_>>(), [-4, 6, -26]);
}

#[test]
fn a_set_up_board_may_have_34_moves() {
    let wide = position("---------OO-O-O--OXXOXO---XXOXO--O-OX-O--XX--XX--OOXOOO--------- X");
    assert_eq!(engine(2, 1).search(&wide, &Limits::default().depth(3).lines(64)).lines.len(), 34);
}
