//! The referee, with Outflank and with stand-ins that misbehave.

use serde_json::{Value, json};

use crate::support::*;

pub fn outflank(options: &str) -> String {
    format!("\"{PROGRAM}\" --threads 1 --hash 1 --no-book {options}")
}

fn exits_at_once() -> String {
    format!("\"{PROGRAM}\" perft --no-such-option")
}

pub fn play(folder: &Folder, options: &str, engines: &[&str]) -> Ran {
    let engines: Vec<_> = engines.iter().flat_map(|engine| ["--engine", engine]).collect();
    folder.run_with(&format!("match --json --time 1000 {options}"), &engines)
}

/// An engine that agrees to everything, and does `on_genmove` when asked for a move.
#[cfg(unix)]
pub fn stand_in(folder: &Folder, on_genmove: &str) -> &'static str {
    folder.write("stand in.sh", format!("echo $$ >>pids\nwhile read -r word rest; do case $word in genmove) {on_genmove};; *) printf '=\\n\\n';; esac; done\n"));
    "sh 'stand in.sh'"
}

#[cfg(unix)]
fn is_running(pid: &str) -> bool {
    let state =
        std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|&state| state != b'Z')
}

pub fn column(result: &Value, field: &str) -> Value {
    result["players"].as_array().unwrap().iter().map(|player| player[field].clone()).collect()
}

#[test]
fn gtp_plays_nboard_and_the_file_agrees_with_the_score() {
    let folder = Folder::new();
    let result = play(
        &folder,
        "--games 6 --seed 1 --concurrency 2 --out games.ggf",
        &[&outflank("--depth 1"), &format!("nboard:{}", outflank("--nodes 3000"))],
    )
    .ok()
    .json()
    .remove(0);
    assert_eq!(
        (&result["games"], &result["winner"], column(&result, "forfeits")),
        (&json!(6), &json!("Outflank nodes 3000 nboard"), json!([0, 0]))
    );
    let games = folder.run("convert games.ggf --to json").ok().json();
    let margin = |game: &Value| {
        game["result"].as_f64().unwrap()
            * if game["black"] == "Outflank depth 1" { 1.0 } else { -1.0 }
    };
    assert!(games.iter().all(|game| game["finished"] == true));
    assert_eq!(result["players"][0]["discs"].as_f64(), Some(games.iter().map(margin).sum()));
}

#[test]
fn equal_engines_draw_because_each_opening_is_played_with_both_colours() {
    let result =
        play(&Folder::new(), "--games 4", &[&outflank("--depth 2"), &outflank("--depth 2")])
            .ok()
            .json()
            .remove(0);
    assert_eq!(
        (&result["winner"], column(&result, "points"), column(&result, "discs")),
        (&json!(null), json!([2.0, 2.0]), json!([0, 0]))
    );
}

#[cfg(unix)]
#[test]
fn each_fault_loses_the_game_by_64_and_the_match_goes_on() {
    let faults = [
        ("printf '= d4\\n\\n'", "illegal move d4"),
        ("printf '= pass\\n\\n'", "illegal move pass"),
        ("printf '= ](;x\\n\\n'", "not a move"),
        ("printf '? no\\n\\n'", "refused"),
        ("exit 3", "exited"),
        ("yes", "flooded"),
        ("cat /dev/zero", "flooded"),
        ("sleep 1000 & echo $! >>pids; wait", "ran out of time"),
    ];
    for (behaviour, reason) in faults {
        let folder = Folder::new();
        let clock = if reason.contains("time") { "0.2" } else { "1000" };
        let engines = [
            "--engine",
            stand_in(&folder, behaviour),
            "--name",
            "bad",
            "--engine-time",
            clock,
            "--engine",
            &outflank(""),
            "--engine-depth",
            "1",
        ];
        let result = folder
            .run_with("match --json --games 2 --out games.ggf", &engines)
            .ok()
            .json()
            .remove(0);
        assert_eq!(
            (column(&result, "forfeits"), column(&result, "discs")),
            (json!([2, 0]), json!([-128, 128])),
            "{behaviour}"
        );
        assert_eq!(folder.text("games.ggf").matches(reason).count(), 2, "{behaviour}");
        assert_eq!(
            folder
                .run_with("match --json --games 2 --out games.ggf --resume", &engines)
                .ok()
                .json()[0]["players"][0]["forfeits"],
            2
        );
        wait_for(|| !folder.text("pids").lines().any(is_running));
    }
}

#[test]
fn a_margin_forgives_an_overstep_and_counts_it() {
    let engine = outflank("--depth 1");
    let result = Folder::new()
        .run_with(
            "match --json --games 2 --time 0.000001 --time-margin 500",
            &["--engine", &engine, "--engine", &engine],
        )
        .ok()
        .json()
        .remove(0);
    assert_eq!(
        (column(&result, "forfeits"), column(&result, "oversteps")),
        (json!([0, 0]), json!([2, 2]))
    );
}

#[cfg(unix)]
#[test]
fn no_engine_outlives_a_killed_referee() {
    let folder = Folder::new();
    let hanging = stand_in(&folder, "echo >thinking; exec sleep 1000");
    let mut referee = folder
        .command("match --time 1000", &["--engine", hanging, "--engine", hanging])
        .spawn()
        .unwrap();
    wait_for(|| folder.path("thinking").exists());
    assert!(folder.text("pids").lines().any(is_running));
    referee.kill().unwrap();
    referee.wait().unwrap();
    wait_for(|| !folder.text("pids").lines().any(is_running));
}

#[test]
fn a_match_that_cannot_work_is_refused_before_any_game() {
    let (folder, good) = (Folder::new(), outflank(""));
    play(&folder, "--out games.ggf", &[&good, "no-such-engine"])
        .fails_with("cannot start `no-such-engine`");
    play(&folder, "", &[&good, &exits_at_once()]).fails_with("it exited");
    play(&folder, "--games 3", &[&good, &good]).fails_with("even");
    play(&folder, "", &[&good]).fails_with("two engines");
    folder.write("openings", "f5d6\nf5f5\n");
    play(&folder, "--openings openings", &[&good, &good]).fails_with("line 2");
    assert!(!folder.path("games.ggf").exists());
}

#[test]
fn a_resumed_match_ends_with_the_same_games() {
    let (folder, engines) = (Folder::new(), [outflank("--depth 1"), outflank("--depth 2")]);
    let engines = engines.each_ref().map(String::as_str);
    let games = || {
        let mut games: Vec<_> = folder
            .run("convert games.ggf --to transcript")
            .ok()
            .out
            .lines()
            .map(str::to_owned)
            .collect();
        games.sort();
        games
    };
    play(&folder, "--games 10 --out games.ggf", &engines).ok();
    let (whole, expected) = (folder.text("games.ggf"), games());
    folder.write("games.ggf", &whole[..whole.len() / 3]);
    play(&folder, "--games 10 --out games.ggf", &engines).fails_with("the file exists");
    play(&folder, "--games 10 --out games.ggf --resume", &[engines[1], engines[0]])
        .fails_with("cannot resume");
    assert_eq!(
        play(&folder, "--games 10 --out games.ggf --resume --concurrency 3", &engines).ok().json()
            [0]["games"],
        10
    );
    assert_eq!(games(), expected);
}

#[test]
fn three_engines_play_a_round_robin_or_a_gauntlet() {
    let engine = outflank("--depth 1");
    for (option, points) in [("", json!([2.0, 2.0, 2.0])), ("--gauntlet", json!([2.0, 1.0, 1.0]))] {
        assert_eq!(
            column(
                &play(&Folder::new(), &format!("--games 2 {option}"), &[&engine, &engine, &engine])
                    .ok()
                    .json()[0],
                "points"
            ),
            points
        );
    }
}

#[test]
fn a_gauntlet_is_won_by_the_best_rating_and_not_by_the_easiest_opponents() {
    let engines =
        ["--depth 2", "--depth 3", "--level 0 --seed 1", "--level 0 --seed 2"].map(outflank);
    let engines = engines.each_ref().map(String::as_str);
    let ran = play(&Folder::new(), "--gauntlet --games 16 --seed 3", &engines).ok();
    let result = ran.json().remove(0);
    let points = |first: usize, second: usize| result["crosstable"][first][second].as_f64();
    let share =
        |player: usize, games: f64| column(&result, "points")[player].as_f64().unwrap() / games;
    assert!(points(1, 0) > points(0, 1) && share(0, 48.0) > share(1, 16.0), "{result}");
    assert_eq!(result["winner"], "Outflank depth 3");
    assert!(column(&result, "elo")[1].as_f64() > column(&result, "elo")[0].as_f64());
    assert_eq!(result["crosstable"][1], json!([points(1, 0), null, null, null]));
    let pairs: Vec<u64> = serde_json::from_value(column(&result, "pairs")[1].clone()).unwrap();
    let half_points: u64 = pairs.iter().zip(0..).map(|(count, halves)| count * halves).sum();
    assert_eq!((pairs.iter().sum(), Some(half_points as f64 / 2.0)), (8u64, points(1, 0)));
    assert_eq!(ran.err.lines().count(), 4);
    assert!(ran.err.starts_with("after 10 games: Outflank depth 2 +"), "{ran:?}");
}

#[test]
fn the_text_has_the_crosstable_the_pairs_and_the_state_of_the_test() {
    let engine = outflank("--depth 1");
    let engines = ["--engine", &engine, "--name", "A", "--engine", &engine, "--name", "B"];
    let command = "match --time 900 --games 10 --sprt 0,0.1 --alpha 0.01 --beta 0.2";
    let ran = Folder::new().run_with(command, &engines).ok();
    let state = "SPRT 0,0.1: undecided, LLR 0.00 (-1.60 to 4.38)";
    let expected = format!(
        "points against    1    2\n\
         1. A              -  5.0\n\
         2. B            5.0    -\n\n\
         pairs by points  0  0.5  1  1.5  2\n\
         A                0    0  5    0  0\n\
         B                0    0  5    0  0\n\n\
         {state}\nThe match is level after 10 games"
    );
    assert!(ran.out.contains(&expected), "{}", ran.out);
    assert!(ran.err.contains(", Elo +0 (-") && ran.err.contains(state), "{ran:?}");
    Folder::new().run_with("match --sprt 0,5 --alpha 0.5", &engines).fails_with("below 0.5");
}

#[test]
fn the_page_has_the_tables_and_the_curve_and_keeps_names_as_text() {
    let folder = Folder::new();
    let engine = outflank("--depth 1");
    let engines = ["--engine", &engine, "--name", "<script>&", "--engine", &engine];
    let command = "match --time 900 --sprt 0,5 --out m.ggf --html m.html";
    folder.run_with(&format!("{command} --games 4"), &engines).ok();
    folder.run_with("match --html m.html", &engines).fails_with("the file exists");
    folder.run_with("match --out both --html both", &engines).fails_with("a file each");
    play(&folder, "--html m.html --force", &[&engine, &exits_at_once()]).fails_with("exited");
    assert!(folder.text("m.html").contains("level after 4 games"));
    folder.run_with(&format!("{command} --games 6 --resume"), &engines).ok();
    let page = folder.text("m.html");
    assert!(page.contains("<th>&lt;script&gt;&amp;</th><td>3.0</td><td>50.0%</td>"), "{page}");
    assert!(!["<script", "http", "src="].iter().any(|text| page.contains(text)), "{page}");
    let points = page.split("<polyline points=\"").nth(1).unwrap().split('"').next().unwrap();
    assert_eq!(points.split(' ').count(), 4);
}

#[cfg(unix)]
#[test]
fn the_page_of_a_running_match_reloads_itself() {
    let folder = Folder::new();
    // It loses its first game at once, and hangs in the second.
    let engine = stand_in(&folder, "[ -e lost ] && exec sleep 1000; echo >lost; exit 1");
    let engines = ["--engine", engine, "--engine", &outflank("--depth 1")];
    let mut referee = folder.command("match --time 1000 --html m.html", &engines).spawn().unwrap();
    wait_for(|| !folder.text("m.html").is_empty());
    referee.kill().unwrap();
    referee.wait().unwrap();
    let page = folder.text("m.html");
    assert!(
        page.contains("\"refresh\"") && page.contains("Outflank leads after 1 game ("),
        "{page}"
    );
}

#[test]
fn a_sequential_test_stops_once_it_decides() {
    let result = play(
        &Folder::new(),
        "--sprt -20,100 --seed 1",
        &[&outflank("--depth 4"), &outflank("--level 1 --seed 1")],
    )
    .ok()
    .json()
    .remove(0);
    assert!(result["sprt"]["accepted"] == "H1" && result["games"].as_u64() < Some(60), "{result}");
}

#[cfg(unix)]
#[test]
fn a_dead_engine_is_explained_by_its_command_status_and_last_words() {
    let folder = Folder::new();
    folder.write("broken.sh", "seq 100000 >&2; echo 'SyntaxError: [line 3]' >&2; exit 7");
    play(&folder, "", &[&outflank(""), "sh broken.sh"])
        .fails_with("it exited (exit status: 7) at the command `protocol_version`")
        .fails_with("100000 | SyntaxError: [line 3]");
    let dying = stand_in(&folder, "printf 'no\\nmemory];\\n' >&2; kill -9 $$");
    for resume in ["", "--resume"] {
        let options = format!("--games 2 --out games.ggf {resume}");
        let ran = play(&folder, &options, &[dying, &outflank("--depth 1")]).ok();
        assert_eq!(column(&ran.json()[0], "forfeits"), json!([2, 0]));
    }
    let games = folder.text("games.ggf");
    assert!(
        games.contains("SIGKILL)) at the command `genmove black`, saying: no | memory"),
        "{games}"
    );
}

#[cfg(unix)]
#[test]
fn an_engine_that_dies_of_a_fraction_gets_whole_seconds_rounded_down() {
    let folder = Folder::new();
    let filter = "while read -r line; do echo \"$line\" >>heard; \
        case $line in time*.*) exit 1;; esac; echo \"$line\"; done";
    folder.write(
        "whole.sh",
        format!(
            "{filter} | {} | sed -u s/Outflank/Other/",
            outflank("--nodes 500").replace(" --threads", " $1 --threads")
        ),
    );
    for (engine, expected) in [
        ("sh whole.sh gtp", ["time_settings 900 0 0\n", "time_left black 900 0\n"]),
        ("nboard:sh whole.sh nboard", ["TI[900]", "go\n"]),
    ] {
        folder.write("heard", "");
        let engines = ["--engine", engine, "--engine", &outflank("--depth 1")];
        let result =
            folder.run_with("match --json --games 2 --time 900.9+0.9", &engines).ok().json();
        assert_eq!(column(&result[0], "forfeits"), json!([0, 0]));
        let heard = folder.text("heard");
        assert!(expected.iter().all(|line| heard.contains(line)), "{heard}");
        assert!(!heard.replace("time_left black 9.5 0", "").contains('.'), "{heard}");
    }
}

#[cfg(unix)]
#[test]
fn an_nboard_engine_is_never_told_more_time_than_it_has() {
    let folder = Folder::new();
    let script = "while read -r word rest; do case $word in \
        set) echo \"$rest\" >>heard;; ping) echo \"pong $rest\";; go) exit;; esac; done";
    folder.write("engine.sh", script);
    folder.write("openings", "f5d6\n");
    let engines = ["--engine", "nboard:sh engine.sh", "--engine", "nboard:sh engine.sh"];
    folder.run_with("match --games 2 --time 0.25 --openings openings", &engines).ok();
    let heard = folder.text("heard");
    assert!(heard.contains("TI[1]") && heard.contains("B[F5//0.750]W[D6];)"), "{heard}");
}

#[cfg(unix)]
#[test]
fn an_nboard_engine_needs_no_prefix_and_is_given_depths_if_it_ignores_its_clock() {
    let folder = Folder::new();
    // Like NTest, it passes over other lines, and only a ping ends a deep search.
    let filter = "while read -r line; do echo \"$line\" >>heard; case $line in \
        'set depth'*) depth=${line##* };; go) [ $depth -gt 4 ] && continue;; esac; \
        echo \"$line\"; done";
    let engine = outflank("").replace(" --threads", " nboard --threads");
    folder.write("deep.sh", format!("{filter} | {engine} | sed -u s/Outflank/Other/"));
    let openings = random_game(53, &mut fastrand::Rng::with_seed(1)).transcript();
    folder.write("openings", openings);
    let engines = ["--engine", "sh deep.sh", "--engine", &outflank("--depth 1")];
    let command = "match --json --games 2 --time 0.4/move --time-margin 1000 --openings openings";
    let ran = folder.run_with(command, &engines).ok();
    assert_eq!(column(&ran.json()[0], "forfeits"), json!([0, 0]));
    assert!(ran.err.contains("Other ignores its clock"), "{ran:?}");
    assert!(folder.text("heard").contains("set depth 2\ngo\n"));
}

#[test]
fn nobody_wins_under_an_undecided_test() {
    let engines = ["--engine", &outflank("--level 4"), "--engine", &outflank("--level 1")];
    let table = Folder::new().run_with("match --time 900 --games 2 --sprt 0,5", &engines).ok().out;
    assert!(table.contains("undecided") && !table.contains("wins"), "{table}");
    assert!(
        table.contains("\nOutflank level 4 ") && table.contains("\nOutflank level 1 "),
        "{table}"
    );
}

#[cfg(unix)]
#[test]
fn a_running_match_keeps_other_writers_from_its_empty_file() {
    let folder = Folder::new();
    let hanging = stand_in(&folder, "echo >thinking; exec sleep 1000");
    let engines = ["--engine", hanging, "--engine", hanging];
    let mut referee = folder.command("match --time 1000 --out m.ggf", &engines).spawn().unwrap();
    wait_for(|| folder.path("thinking").exists());
    folder.write("archive.txt", "f5d6\n");
    let refusals = [
        folder.run("convert f5 --to ggf --out m.ggf --force").err,
        folder.run("explore --archive archive.txt --to ggf --out m.ggf").err,
        folder.run("analyze f5 --depth 1 --out m.ggf --force").err,
        folder.run("play --save m.ggf").err,
        folder.run("gtp --log m.ggf").err,
        folder.run_with("match --out m.ggf --resume", &engines).err,
        folder.talk("gtp").ask("outflank-save m.ggf"),
    ];
    referee.kill().unwrap();
    referee.wait().unwrap();
    assert!(refusals.iter().all(|it| it.contains("another process is writing it")), "{refusals:?}");
    assert_eq!(folder.text("m.ggf"), "");
}

#[test]
fn force_starts_a_match_afresh() {
    let (folder, engine) = (Folder::new(), outflank("--depth 1"));
    folder.write("games.ggf", "old\n".repeat(1000));
    play(&folder, "--games 2 --out games.ggf --force", &[&engine, &exits_at_once()])
        .fails_with("exited");
    play(&folder, "--out games.ggf --force", &[&engine, "no-such-engine"])
        .fails_with("cannot start");
    assert_eq!(folder.text("games.ggf").lines().count(), 1000);
    play(&folder, "--games 2 --out games.ggf --force", &[&engine, &engine]).ok();
    assert_eq!(folder.text("games.ggf").lines().count(), 2);
}
