//! `solve`, `analyze` and `review`.

use serde_json::{Value, json};

use crate::support::*;

fn with_games(count: usize, empties: u32) -> Folder {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(7));
    folder.write(
        "games",
        (0..count).map(|_| random_game(empties, &mut rng).transcript() + "\n").collect::<String>(),
    );
    folder
}

fn without(mut rows: Vec<Value>, fields: &[&str]) -> Vec<Value> {
    rows.iter_mut().for_each(|row| fields.iter().for_each(|field| drop(row[field].take())));
    rows
}

#[test]
fn solve_prints_the_promised_fields() {
    let rows = Folder::new().run_with("solve --json", &[A, C, EARLY_END]).ok().json();
    let summary = |row: &Value| {
        json!([
            row["index"],
            row["empties"],
            row["move"],
            row["score"],
            row["exact"],
            row["pv"][0],
            row["side"]
        ])
    };
    let expected = [
        json!([1, 7, "h1", -4, true, "h1", "white"]),
        json!([2, 7, "pass", -26, true, "pass", "black"]),
        json!([3, 39, null, -62, true, null, "black"]),
    ];
    assert_eq!(rows.iter().map(summary).collect::<Vec<_>>(), expected);
    assert!(
        rows[0]["nodes"].as_u64() > Some(0)
            && rows[0]["seconds"].is_number()
            && rows[0]["board"] == A[..64]
    );
}

#[test]
fn solve_checks_answers_and_carries_on_past_bad_lines() {
    let folder = Folder::new();
    folder.feed("solve -", &[], format!("{A}; G4:-6; H1:-4; --:-127;\n{C}; PS:-26;\n")).ok();
    folder
        .feed("solve -", &[], format!("{A}; H1:-2;\n"))
        .fails_with("mismatch: found h1 -4, but the input says -2");
    folder.feed("solve -", &[], format!("{A}; G4:-4; H1:-6;\n")).fails_with("mismatch");
    let rows = folder
        .feed("solve - --json", &[], format!("{A}\n\n{}\n{B}\n", A.replacen('X', "Q", 1)))
        .fails_with("line 3, game 2: square 2 is 'Q'")
        .json();
    let scores: Value = rows.iter().map(|row| json!([row["index"], row["score"]])).collect();
    assert_eq!(scores, json!([[1, -4], [2, null], [3, null], [4, 6]]));
    folder.run_with("solve --depth 3", &[A]).fails_with("--depth");
}

#[test]
fn lesser_solves_are_not_called_exact() {
    let row = |options: &str| {
        Folder::new().run_with(&format!("solve --json {options}"), &[B]).ok().json().remove(0)
    };
    assert_eq!(
        [&row("--wld")["wld"], &row("--wld")["exact"], &row("--confidence 90")["exact"]],
        [&json!("win"), &json!(false), &json!(false)]
    );
    assert_eq!(
        row("--moves 2")["moves"],
        json!([
            { "move": "h8", "score": 6, "book": false, "firm": false },
            { "move": "e8", "score": 2, "book": false, "firm": false },
        ])
    );
}

#[test]
fn a_script_gets_each_answer_before_it_sends_the_next_position() {
    let mut client = Folder::new().talk("solve - --json");
    for (board, score) in [(A, -4), (EARLY_END, -62), (B, 6)] {
        client.send(board);
        assert_eq!(objects(&client.line())[0]["score"], score);
    }
}

#[test]
fn results_do_not_depend_on_threads_order_or_shards() {
    let folder = with_games(24, 30);
    folder.write("reversed", folder.text("games").lines().rev().collect::<Vec<_>>().join("\n"));
    for limit in ["--depth 7", "--nodes 20000"] {
        let rows = |options: &str| {
            without(
                folder.run(&format!("analyze --json {limit} {options}")).ok().json(),
                &["seconds"],
            )
        };
        let whole = rows("games --threads 1");
        assert_eq!(rows("games --threads 5"), whole);
        let mut merged: Vec<_> =
            (1..=3).flat_map(|shard| rows(&format!("games --shard {shard}/3"))).collect();
        merged.sort_by_key(|row| row["index"].as_u64());
        assert_eq!(merged, whole);
        let place = ["index", "game", "file"];
        assert_eq!(
            without(rows("reversed").into_iter().rev().collect(), &place),
            without(whole, &place)
        );
    }
}

#[test]
fn a_job_resumes_from_any_cut_without_losing_or_repeating_a_row() {
    let (folder, mut rng) = (with_games(5, 45), fastrand::Rng::with_seed(1));
    for format in ["--json", "--csv"] {
        let job = format!("review games --depth 2 {format} --out rows{format}");
        folder.run(&job).ok();
        folder.run(&job).fails_with("the file exists");
        let whole = folder.text(&format!("rows{format}"));
        for cut in [0, 3, whole.len()].into_iter().chain((0..6).map(|_| rng.usize(..whole.len()))) {
            folder.write(&format!("rows{format}"), &whole[..cut]);
            folder.run(&format!("{job} --resume")).ok();
            assert_eq!(folder.text(&format!("rows{format}")), whole);
        }
        folder
            .run(&format!("{} --resume", job.replace("games", "f5 f5 f5 f5 f5 f5")))
            .fails_with("cannot be resumed");
        assert_eq!(folder.text(&format!("rows{format}")), whole);
    }
    folder.run("solve f5 --json --out games --resume").fails_with("not the output of this command");
}

#[test]
fn losses_are_never_negative_and_exact_ones_explain_the_result() {
    for review in
        with_games(4, 0).run("review games --json --depth 3 --exact 12 --skip 8").ok().json()
    {
        let moves = review["moves"].as_array().unwrap();
        assert!(
            moves[0]["ply"] == 9 && moves.iter().all(|judged| judged["loss"].as_f64() >= Some(0.0))
        );
        assert!(moves.iter().all(|judged| judged["move"] != "pass" || judged["loss"] == 0));
        let first = moves.iter().find(|judged| judged["exact"] == true).unwrap();
        let for_black =
            first["best_score"].as_i64().unwrap() * if first["color"] == "black" { 1 } else { -1 };
        let lost = |side: &str| review[format!("{side}_endgame_loss")].as_i64().unwrap();
        assert_eq!(
            (&first["empties"], &review["result"]),
            (&json!(12), &json!(for_black - lost("black") + lost("white")))
        );
    }
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_on_a_page() {
    let folder = Folder::new();
    let ran = folder
        .feed(
            "review - --depth 1 --csv --html page.html",
            &[],
            "[Black \"=SUM(A1),\"]\n[White \"</script><b>\"]\n1. f5",
        )
        .ok();
    assert!(ran.out.contains(",\"'=SUM(A1),\","));
    assert_eq!(folder.text("page.html").matches("</script>").count(), 1);
    assert!(folder.text("page.html").contains("\\u003c/script>\\u003cb>"));
}

#[test]
fn the_word_after_book_is_an_input_if_it_holds_games() {
    let folder = Folder::new();
    folder.write("game.pgn", "[Black \"Ada\"]\n1. f5 d6\n");
    folder.write("bad.pgn", "[Black \"Ada\"]\n1. f5 f5\n");
    folder.write("notes", "my thesis\n");
    folder.run("convert game.pgn --to wthor --out game.wtb").ok();
    folder.run("book add games.pgn c4 --depth 1").ok();
    for (arguments, from_book) in [
        ("--book game.pgn", json!([true])),
        ("--book game.wtb f5", json!([true, true])),
        ("--book f5d6", json!([true])),
        ("--book -", json!([true])),
        ("game.pgn --book", json!([true])),
        ("--book built-in game.pgn", json!([true])),
        // This file is a book, whatever its name says, and it lacks the position.
        ("--book games.pgn f5d6c3d3c4", json!([false])),
    ] {
        let ran = folder.feed(&format!("analyze --depth 1 --json {arguments}"), &[], "f5d6\n").ok();
        let found: Value = ran.json().iter().map(|row| row["book"].clone()).collect();
        assert_eq!(found, from_book, "{arguments}");
    }
    let review = folder.run("review --book game.pgn --depth 1 --json").ok().json().remove(0);
    assert!(review["black"] == "Ada" && review["moves"][0]["book"] == true, "{review}");
    folder.run("review --book bad.pgn").fails_with("f5 is already taken");
    for (book, cause) in [("notes", "not an Outflank book"), ("none.book", "none.book")] {
        assert_eq!(folder.run(&format!("analyze f5 --book {book}")).fails_with(cause).out, "");
    }
}

#[test]
fn a_position_of_a_game_is_chosen_by_its_empties() {
    let folder = with_games(2, 0);
    assert_eq!(
        folder
            .run("solve games --empties 9 --json")
            .ok()
            .json()
            .iter()
            .map(|row| &row["empties"])
            .collect::<Vec<_>>(),
        [9, 9]
    );
    folder.run("solve f5 --empties 9").fails_with("no position with 9 empties");
}
