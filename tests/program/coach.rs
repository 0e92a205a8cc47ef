//! One player's season, the coach in the JSON dialect, the human style, and XOT starts.

use std::collections::BTreeSet;

use outflank::Game;
use serde_json::{Value, json};

use crate::support::*;

fn pgn(black: &str, white: &str, date: &str, moves: &str) -> String {
    let moves: Vec<_> =
        moves.parse::<Game>().unwrap().moves().iter().map(|it| it.to_string()).collect();
    format!(
        "[Black \"{black}\"]\n[White \"{white}\"]\n[Date \"{date}\"]\n1. {} *\n\n",
        moves.join(" ")
    )
}

/// Ada plays the parallel opening twice, once mirrored, and throws one won endgame away.
fn adas_games() -> String {
    let endgame = json!({ "white": "Lovelace Ada", "date": "2025", "start": B, "moves": ["g7"] });
    let endgame = Folder::new().feed("convert - --to pgn", &[], endgame.to_string()).ok().out;
    [
        pgn("Bo", "Ada Lovelace", "2024", "f5f4e3f6d3"),
        pgn("Ada Lovelace", "Bo", "2022", "f5d6c3d3c4"),
        pgn("Cy", "ada lovelace", "2023", "c4c5d6c3e6"),
        pgn("Cy", "Bo", "2023", "f5f4e3"),
        endgame,
    ]
    .concat()
}

fn kept_reviews(folder: &Folder) -> BTreeSet<(String, std::time::SystemTime)> {
    let files = std::fs::read_dir(folder.path("data/reviews")).unwrap().map(Result::unwrap);
    files
        .map(|it| (it.path().display().to_string(), it.metadata().unwrap().modified().unwrap()))
        .collect()
}

#[test]
fn a_season_has_one_players_losses_recurring_mistakes_and_thrown_endgames() {
    let folder = Folder::new();
    folder.write("games.pgn", adas_games());
    let season =
        &folder.run("review games.pgn --player ada --summary --depth 6 --json").ok().json()[0];
    assert_eq!((&season["player"], &season["games"]), (&json!("Ada Lovelace"), &json!(4)));
    let column = |list: &str, field: &str| -> Value {
        season[list].as_array().unwrap().iter().map(|it| it[field].clone()).collect()
    };
    assert_eq!(column("by_period", "name"), json!(["2022", "2023", "2024", "2025"]));
    assert_eq!(column("by_game", "opponent"), json!(["Bo", "Cy", "Bo", ""]));
    assert_eq!(column("by_opening", "indices"), json!([[1], [2, 3]]));
    let spots = &season["recurring"][0]["spots"];
    assert_eq!(
        [&spots[0]["move"], &spots[1]["move"], &spots[1]["ply"]],
        [&json!("c5"), &json!("f4"), &json!(2)]
    );
    assert_eq!(season["recurring"].as_array().unwrap().len(), 1);
    assert_eq!(
        season["thrown_endgames"],
        json!([{ "index": 4, "ply": 1, "number": 1, "move": "g7", "score": -4, "best": "h8", "best_score": 6 }])
    );
    // Two replies are better than the parallel opening, so it has no one answer and is no puzzle.
    assert_eq!(column("puzzles", "position"), json!([B]));

    let reviews = folder.run("review games.pgn --depth 6 --json").ok().json();
    let own = [&reviews[1]["black_loss"], &reviews[2]["white_loss"], &reviews[0]["white_loss"]];
    for (game, expected) in season["by_game"].as_array().unwrap().iter().zip(own) {
        assert!((game["loss"].as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 0.05);
    }

    let text = folder.run("review games.pgn --player ada --depth 6").ok().out;
    for expected in
        ["Ada Lovelace: 4 games", "in games 2, 3\n    outflank gui c4\n", "where h8 wins by 6"]
    {
        assert!(text.contains(expected), "{expected}: {text}");
    }
    let rows =
        folder.run("review games.pgn --player ada --depth 6 --years 2023-2024 --csv").ok().out;
    assert_eq!(rows.lines().count(), 3);
    folder.run("review games.pgn --player eve").fails_with("no player in the archive is called");
    folder.run("review games.pgn --player ada --years 1999").fails_with("no game in those years");
}

#[test]
fn a_kept_review_is_used_again_unless_it_is_damaged_or_of_other_settings() {
    let folder = Folder::new();
    folder.write("games.pgn", adas_games());
    let season =
        |more: &str| folder.run(&format!("review games.pgn --player ada --json {more}")).ok().out;
    let first = season("--depth 4");
    let kept = kept_reviews(&folder);
    assert_eq!(kept.len(), 4);
    assert_eq!(season("--depth 4"), first);
    assert_eq!(kept_reviews(&folder), kept);

    // The board finds the reviews of the command line.
    let games = folder.run("convert games.pgn --to json").ok().json();
    let answer =
        ask(&mut folder.talk("json --depth 4"), json!({ "action": "season", "games": games }));
    assert_eq!(
        (&answer["waiting"], &answer["by_game"]),
        (&json!([]), &objects(&first)[0]["by_game"])
    );

    folder.write("games.pgn", adas_games() + &pgn("Ada Lovelace", "Di", "2026", "f5f6e6"));
    let longer = season("--depth 4");
    assert_eq!(kept_reviews(&folder).difference(&kept).count(), 1);
    std::fs::write(&kept.first().unwrap().0, "OFREVIEW").unwrap();
    assert_eq!(season("--depth 4"), longer);
    assert_ne!(season("--depth 4 --no-book"), longer);
    assert_ne!(season("--depth 2"), longer);
    assert_eq!(season("--depth 4"), longer);
}

#[test]
fn progress_survives_a_kill_and_moves_to_another_device_and_a_damaged_file_is_kept() {
    let folder = Folder::new();
    let mut client = folder.talk("json");
    ask(&mut client, json!({ "action": "add_lines", "color": "white", "games": ["f5d6c3d3"] }));
    let answer = ask(&mut client, json!({ "action": "answer", "position": "f5", "move": "d6" }));
    assert_eq!((&answer["next"], &answer["due_moves"]), (&json!(["f5", "d6", "c3"]), &json!(1)));
    drop(client);

    let text =
        ask(&mut folder.talk("json"), json!({ "action": "export_progress" }))["text"].clone();
    let moved =
        ask(&mut Folder::new().talk("json"), json!({ "action": "import_progress", "text": text }));
    assert_eq!((&moved["due_moves"], &moved["moves"]), (&json!(1), &json!(4)));

    folder.write("data/coach/progress.json", "{\"outflank_coach\":1,");
    let request = json!({ "action": "add_lines", "color": "white", "games": ["f5f6"] });
    let refusal = ask(&mut folder.talk("json"), request)["error"].to_string();
    assert!(refusal.contains("progress.json: the file of progress is damaged"), "{refusal}");
    assert_eq!(folder.text("data/coach/progress.json"), "{\"outflank_coach\":1,");
}

#[test]
fn the_human_style_plays_whole_games_over_gtp_and_repeats_them_with_a_seed() {
    let folder = Folder::new();
    let play = |options: &str, commands: &str| {
        let script = format!("{commands}{}", "genmove b\ngenmove w\n".repeat(6));
        folder.feed(&format!("gtp --threads 1 {options}"), &[], script).ok().out
    };
    let first = play("--human 60 --seed 1", "");
    assert!(!first.contains('?'), "{first}");
    assert_eq!(play("--seed 1 --level 1", "outflank-set human 60\n"), format!("= \n\n{first}"));
    assert_ne!(play("--human 60 --seed 2", ""), first);
    assert!(
        play("--level 1", "outflank-set human 5\n")
            .starts_with("? `human`: `5` is not a number from 15 to 120")
    );
    folder.run("gtp --human 60 --level 3").fails_with("cannot be used with");

    // It must also pass, and stop at the end of a game.
    let mut client = folder.talk("json --threads 1");
    let mut choose = |position: &str| {
        ask(&mut client, json!({ "action": "move", "position": position, "human": 90 }))["move"]
            .clone()
    };
    assert_eq!([choose(BEFORE_PASS), choose(EARLY_END)], [json!("pass"), Value::Null]);
}

#[test]
fn it_opens_at_a_named_players_frequencies_in_any_symmetry() {
    let folder = Folder::new();
    let games = [("f5f4", "2021"), ("f5f4", "2022"), ("c4c5", "2023"), ("f5f6", "2024")];
    let own = games.map(|(moves, date)| pgn("Bo", "Ada", date, moves)).concat();
    folder.write("games.pgn", own + &pgn("Ada", "Bo", "2020", "f5d6"));
    let mut client = folder.talk("json --archive games.pgn --threads 1");
    let mut parallel = 0;
    for seed in 0..80 {
        let request = json!({ "action": "move", "position": "e6", "level": 1, "opens_like": "ada", "seed": seed });
        let played = ask(&mut client, request)["move"].clone();
        assert!(played == "d6" || played == "f6", "{played}");
        parallel += u32::from(played == "d6");
    }
    assert!((50..70).contains(&parallel), "{parallel}");
    let gtp = folder.feed(
        "gtp --archive games.pgn --opens-like bo --level 1",
        &[],
        "play b f5\ngenmove w\n",
    );
    assert!(gtp.ok().out.to_lowercase().contains("d6"));
    folder.run("gtp --archive games.pgn --opens-like eve").fails_with("no player in the archive");
}

#[test]
fn a_terminal_game_keeps_the_human_style_and_an_xot_start_is_left_out_of_its_review() {
    let folder = Folder::new();
    folder.write("list.txt", "f5d6c4d3c2b3b4b5\n");
    folder
        .feed("play list.txt --xot --human 70 --threads 1 --save game.ggf", &[], "a4\nquit\n")
        .ok();
    folder.feed("play --resume --save game.ggf", &[], "quit\n").ok();
    let saved = &folder.run("convert game.ggf --to json").ok().json()[0];
    assert_eq!(
        (&saved["white"], &saved["tags"]["XOT"]),
        (&json!("Outflank human 70"), &json!("8"))
    );
    let first_ply = |input: &str| {
        folder.run(&format!("review {input} --depth 2 --json")).ok().json()[0]["moves"][0]["ply"]
            .clone()
    };
    assert_eq!(first_ply("game.ggf"), 9);

    let moves = "1. f5 d6 2. c4 d3 3. c2 b3 4. b4 b5 5. a4 *\n";
    for (tag, first) in
        [("Variant \"xot\"", 9), ("Event \"PlayOK xot 60\"", 9), ("Event \"Exotic\"", 1)]
    {
        folder.write("game.pgn", format!("[{tag}]\n{moves}"));
        assert_eq!(first_ply("game.pgn"), first, "{tag}");
    }
}

#[test]
fn a_fitted_model_learns_what_its_people_do_and_is_tested_on_other_years() {
    // These people always play the legal move that is nearest to the middle of the board.
    let distance = |played: outflank::Move| {
        let away = |line: u8| (2 * i32::from(line) - 7).pow(2);
        played.square().map_or(0, |square| away(square.row()) + away(square.column()))
    };
    let mut rng = fastrand::Rng::with_seed(1);
    let mut games = String::new();
    for number in 0..48 {
        let mut game = random_game(54, &mut rng);
        while let Some(played) =
            game.position().legal_moves().min_by_key(|&it| (distance(it), rng.u8(..)))
        {
            game.play(played).unwrap();
        }
        games += &pgn("Ada", "Bo", if number < 42 { "2020" } else { "2021" }, &game.transcript());
    }
    let folder = Folder::new();
    folder.write("games.pgn", games);
    let fit = "train human games.pgn --out my.bin --depth 1 --exact 4 --deepest 2 --test-games 1 --epochs 4";
    let report = folder.run(&format!("{fit} --test-years 2021")).ok().out;
    let percent = |row: &str| {
        let line = report.lines().find(|line| line.starts_with(row)).unwrap();
        line[row.len()..].trim().trim_end_matches('%').parse::<f64>().unwrap()
    };
    assert!(percent("the model") > percent("best move at depth 2") + 15.0, "{report}");
    assert_eq!(folder.run(&format!("{fit} --test-years 2021")).ok().out, report);
    assert!(
        folder
            .feed("gtp --human 50 --human-model my.bin", &[], "genmove b\n")
            .ok()
            .out
            .starts_with("= ")
    );
    folder.run(&format!("{fit} --test-years 1990")).fails_with("need a named player");
    folder
        .run("gtp --human 50 --human-model games.pgn")
        .fails_with("not an Outflank human model file");
}
