//! What the referee stores, and what can be done with it later.

use serde_json::{Value, json};

#[cfg(unix)]
use crate::matches::stand_in;
use crate::matches::{column, outflank, play};
use crate::support::*;

/// The text of each `B[...]` and `W[...]` in a game of GGF, split at its slashes.
fn moves_of(game: &str) -> Vec<Vec<&str>> {
    let moves = game.split(']').filter_map(|it| it.strip_prefix("B[").or(it.strip_prefix("W[")));
    moves.map(|text| text.split('/').collect()).collect()
}

#[test]
fn each_move_has_its_own_time_score_and_depth() {
    let folder = Folder::new();
    folder.write("openings", "f5d6\n");
    let engines = [outflank("--depth 3"), format!("nboard:{}", outflank("--nodes 300"))];
    let options = "--games 2 --openings openings --out m.ggf";
    let result = play(&folder, options, &[&engines[0], &engines[1]]).ok().json().remove(0);
    let text = folder.text("m.ggf");
    let moves = moves_of(text.lines().next().unwrap());
    assert_eq!(moves[..2], [["F5"], ["D6"]]);
    assert!(moves[2..].iter().all(|parts| parts.len() == 3 || parts == &["PA"]), "{text}");
    let searched = folder.run("analyze f5d6 --depth 3 --json").ok().json().remove(0);
    assert_eq!(moves[2][1].parse().ok(), searched["score"].as_f64());
    assert!(moves[3][1].parse::<f64>().is_ok() && text.contains("DEPTHS[- - 3 - 3 "), "{text}");
    let times = text.lines().flat_map(moves_of).filter_map(|it| it.get(2)?.parse::<f64>().ok());
    let reported: f64 = (0..2).filter_map(|seat| column(&result, "seconds")[seat].as_f64()).sum();
    // Each of at most 120 times is rounded to a millisecond.
    assert!((times.sum::<f64>() - reported).abs() < 0.062);
}

#[test]
fn pgn_has_results_for_ordo_and_for_outflank_and_resumes_from_any_cut() {
    let folder = Folder::new();
    let engines = [outflank("--depth 3"), outflank("--depth 1")];
    let engines = engines.each_ref().map(String::as_str);
    let options = "--games 4 --seed 1 --out m.pgn --resume";
    let first = play(&folder, options, &engines).ok().json().remove(0);
    let whole = folder.text("m.pgn");
    assert!(whole.contains("[%eval ") && whole.contains("[%emt ") && whole.contains(" depth 3}"));
    let read = folder.run("convert m.pgn --to json").ok();
    assert_eq!(read.err, "");
    let results: Vec<_> = whole.lines().filter_map(|line| line.strip_prefix("[Result ")).collect();
    let expected = |game: &Value| match game["result"].as_f64().unwrap() {
        0.0 => "\"1/2-1/2\"]",
        ..0.0 => "\"1-0\"]",
        _ => "\"0-1\"]",
    };
    assert_eq!(results, read.json().iter().map(expected).collect::<Vec<_>>());
    let games = folder.run("convert m.pgn --to transcript").out;
    let last = whole.rfind("[Event ").unwrap();
    let after_tags = last + whole[last..].find("\n\n").unwrap() + 2;
    for cut in [3, last, last + 30, after_tags, whole.len() - 1, whole.len()] {
        folder.write("m.pgn", &whole[..cut]);
        let resumed = play(&folder, options, &engines).ok().json().remove(0);
        assert_eq!(column(&resumed, "discs"), column(&first, "discs"));
        assert_eq!(folder.run("convert m.pgn --to transcript").ok().out, games);
    }
}

#[cfg(unix)]
#[test]
fn a_forfeit_in_pgn_is_a_loss_for_every_reader_and_keeps_its_time() {
    let folder = Folder::new();
    let engines = [
        "--engine",
        stand_in(&folder, "exec sleep 1000"),
        "--engine-time",
        "0.25",
        "--engine",
        &outflank(""),
        "--engine-depth",
        "1",
    ];
    for _ in 0..2 {
        let command = "match --json --games 2 --out m.pgn --resume";
        let result = folder.run_with(command, &engines).ok().json().remove(0);
        assert_eq!(column(&result, "discs"), json!([-128, 128]));
        assert_eq!(column(&result, "seconds")[0], 0.5);
    }
    assert!(folder.text("m.pgn").contains("[Result \"1-0\"]\n[RESULT \"0-64\"]"));
    let games = folder.run("convert m.pgn --to json").ok().json();
    assert_eq!([&games[0]["result"], &games[1]["result"]], [-64.0, 64.0]);
}

#[cfg(unix)]
#[test]
fn a_stored_match_in_ggf_stays_ggf_whatever_its_name() {
    let folder = Folder::new();
    folder.write("m.pgn", include_bytes!("../stored/v1-match.ggf"));
    std::os::unix::fs::symlink(PROGRAM, folder.path("engine")).unwrap();
    let engines = ["--engine", "./engine --level 1", "--engine", "./engine --level 2"];
    folder.run_with("match --games 4 --out m.pgn --resume", &engines).ok();
    assert_eq!(folder.text("m.pgn").lines().filter(|game| game.starts_with("(;GM")).count(), 4);
}

/// A result without the times, which differ from run to run.
fn without_times(ran: Ran) -> Value {
    let mut result = ran.ok().json().remove(0);
    for player in result["players"].as_array_mut().unwrap() {
        player["seconds"].take();
    }
    result
}

#[test]
fn the_shards_of_a_match_add_up_to_the_whole() {
    let folder = Folder::new();
    let engines = ["--depth 2", "--depth 3", "--depth 1"].map(outflank);
    let engines = engines.each_ref().map(String::as_str);
    let options = "--games 6 --gauntlet --scoring european";
    for (shard, file) in [("1/2", "a.ggf"), ("2/2", "b.pgn"), ("7/7", "empty.ggf")] {
        play(&folder, &format!("{options} --shard {shard} --out {file}"), &engines).ok();
    }
    let sum = without_times(folder.run("match --json --report b.pgn a.ggf empty.ggf b.pgn"));
    let whole =
        without_times(play(&folder, &format!("{options} --seed {}", sum["seed"]), &engines));
    assert_eq!(sum, whole);
    assert_eq!(whole["games"], 12);
    let part = folder.run("match --json --report a.ggf").ok().json().remove(0);
    assert!(part["games"] == 6 && part["interrupted"] == true, "{part}");
    folder.run("match --report a.ggf b.pgn --sprt 0,5").fails_with("exactly two engines");
}

#[test]
fn a_report_rates_old_matches_and_names_what_it_cannot_rate() {
    let folder = Folder::new();
    let stored = include_str!("../stored/v1-match.ggf");
    folder.write("old.ggf", stored);
    folder.write("reseeded.ggf", stored.replace("53623dc2; 1;", "53623dc2; 2;"));
    let ran =
        folder.run("match --json --report old.ggf reseeded.ggf --sprt 0,5 --html m.html").ok();
    let result = ran.json().remove(0);
    assert_eq!(column(&result, "discs"), json!([-96, 96]));
    assert_eq!(column(&result, "pairs")[1], json!([0, 0, 0, 0, 2]));
    assert!(
        result["sprt"]["llr"].as_f64() < Some(0.0) && folder.text("m.html").contains("<polyline")
    );
    folder.write("other.txt", "f5d6\n");
    let ran = folder
        .run("match --report old.ggf other.txt")
        .fails_with("other.txt: game 1: this game was not");
    assert!(ran.out.contains("Outflank 2 wins after 2 games"), "{ran:?}");
    folder.write("same.ggf", stored.replace("Outflank 2", "Outflank"));
    folder.run("match --report same.ggf").fails_with("same name").fails_with("no game to rate");
    folder.run("match --report old.ggf --html old.ggf --force").fails_with("a file each");
    folder.run("match --report old.ggf --games 2").fails_with("cannot be used with");
}

#[cfg(unix)]
#[test]
fn slurm_plays_a_match_in_shards_and_rates_it() {
    let folder = Folder::new();
    let engine = outflank("--depth 1");
    let mut arguments: Vec<_> = "2 m.ggf match --games 6 --time 900".split(' ').collect();
    arguments.extend(["--engine", &engine, "--engine", &engine]);
    assert_eq!(crate::long_jobs::slurm(&folder, "2", &arguments).status.code(), Some(1));
    let output = crate::long_jobs::slurm(&folder, "", &arguments);
    assert!(String::from_utf8_lossy(&output.stdout).contains("drawn after 6 games"), "{output:?}");
    assert!(output.status.success() && folder.text("m.ggf").lines().count() == 6);
}

#[test]
fn a_resume_notices_another_folder_for_an_engine() {
    let folder = Folder::new();
    for name in ["old", "new"] {
        std::fs::create_dir(folder.path(name)).unwrap();
    }
    let engine = outflank("--depth 1");
    let resume = |games: u32, dir: &[&str]| {
        let engines = [&["--engine", &engine, "--engine", &engine], dir].concat();
        folder.run_with(&format!("match --time 900 --games {games} --out m.ggf --resume"), &engines)
    };
    resume(2, &["--dir", "old"]).ok();
    resume(4, &["--dir", "new"]).fails_with("another --dir");
    resume(4, &[]).fails_with("another --dir");
    resume(4, &["--dir", "./new/../old/"]).ok();
    assert_eq!(folder.text("m.ggf").lines().count(), 4);

    let resumes_in = |working_folder| {
        let words = "match --time 900 --games 2 --out ../other.ggf --resume";
        let mut command = folder.command(words, &["--engine", &engine, "--engine", &engine]);
        command.current_dir(folder.path(working_folder)).output().unwrap().status.success()
    };
    assert_eq!(["old", "new", "old"].map(resumes_in), [true, false, true]);
}
