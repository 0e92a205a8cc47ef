//! One position that takes long: its progress, its checkpoints, and its proof on many machines.

use std::time::Duration;

use outflank::{Engine, Limits, Options, Position, Stop};
use serde_json::Value;

use crate::support::*;

/// A game that has reached so many empties.
fn game(empties: u32) -> outflank::Game {
    random_game(empties, &mut fastrand::Rng::with_seed(11))
}

fn checkpoint_name(position: &Position) -> String {
    let [mover, opponent] = position.bitboards();
    format!(".{mover:016x}{opponent:016x}.checkpoint")
}

/// The checkpoint of a search that has not got far.
fn early_checkpoint(position: &Position) -> Vec<u8> {
    let mut engine = Engine::new(&Options::default().threads(1).hash_mb(1)).unwrap();
    let limits = Limits::default().nodes(200_000);
    let mut bytes = Vec::new();
    let searched = engine.search_watched(position, &limits, &Stop::new(), None, |watch| {
        while watch.wait(Duration::MAX) {}
        bytes = watch.checkpoint().to_bytes();
    });
    assert!(!searched.unwrap().is_proven());
    bytes
}

#[test]
fn a_solve_that_is_killed_has_shown_its_progress_and_carries_on() {
    let (folder, game) = (Folder::new(), game(44));
    let job = format!("solve {} --threads 1 --hash 16 --out result", game.transcript());
    let mut first = folder.talk(&job);
    let status = first.line();
    assert!(status.starts_with("#1 after ") && status.contains(" M nodes/s; "), "{status}");
    assert!(status.ends_with(" left") && !status.contains("proven"), "{status}");
    let checkpoint = folder.path(&checkpoint_name(&game.position()));
    wait_for(|| checkpoint.metadata().is_ok_and(|it| it.len() > 0));
    drop(first);
    let mut second = folder.talk(&format!("{job} --resume"));
    assert!(second.line().starts_with("#1 carries on after "));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_is_known_and_no_result() {
    for (out, verdict) in [("", "is not kept"), ("--out rows", "is kept")] {
        let (folder, game) = (Folder::new(), game(44));
        let mut solve = folder.talk(&format!("solve {} --hash 16 --json {out}", game.transcript()));
        solve.line();
        let script = format!("kill -INT {}", solve.child.id());
        std::process::Command::new("sh").args(["-c", &script]).status().unwrap();
        let said = solve.until("The work");
        let [.., known, last] = &said[..] else { panic!("{said:?}") };
        assert!(known.starts_with("#1 stopped after ") && last.contains(verdict), "{said:?}");
        assert_eq!(solve.child.wait().unwrap().code(), Some(130));
        assert!(out.is_empty() || folder.bytes("rows").is_empty());
        assert_eq!(folder.path(&checkpoint_name(&game.position())).exists(), !out.is_empty());
    }
}

#[test]
fn a_checkpoint_gives_the_same_score_and_goes_once_the_row_is_written() {
    let (folder, game) = (Folder::new(), game(21));
    let job = format!("solve {} --json", game.transcript());
    let plain = folder.run(&job).ok().json();
    let name = checkpoint_name(&game.position());
    let whole = early_checkpoint(&game.position());

    let mut damaged = whole.clone();
    *damaged.last_mut().unwrap() ^= 1;
    folder.write(&name, &damaged);
    folder.run(&format!("{job} --out rows")).fails_with(&name).fails_with("checksum");
    assert_eq!(folder.bytes(&name), damaged);

    for checkpoint in [&whole[..], include_bytes!("../stored/v1.checkpoint")] {
        folder.write(&name, checkpoint);
        let ran = folder.run(&format!("{job} --out rows --force")).ok();
        assert!(ran.err.contains("carries on") && !folder.path(&name).exists(), "{ran:?}");
        let rows = objects(&folder.text("rows"));
        assert_eq!((&rows[0]["score"], &rows[0]["exact"]), (&plain[0]["score"], &true.into()));
    }
    folder.write(&name, "");
    folder.run(&format!("{job} --out rows --force")).ok();
    // A row that is whole is not solved again.
    let rows = folder.text("rows");
    folder.run(&format!("{job} --out rows --resume")).ok();
    assert_eq!(folder.text("rows"), rows);
}

#[test]
fn a_window_gives_a_bound_outside_it_and_the_score_inside() {
    let folder = Folder::new();
    let (board, _) = A.split_once(' ').unwrap();
    let lines = ["-2..0", "-6..-2", "-10..-8", "2..2"].map(|it| format!("{board},white,{it}\n"));
    folder.write("problems.csv", format!("board,side,window\n{}", lines.concat()));
    let ran = folder.run("solve problems.csv --json").fails_with("game 4").fails_with("rising");
    let found =
        |row: &Value| (row["score"].as_i64().unwrap(), row["bound"].clone(), row["exact"] == true);
    let rows: Vec<_> = ran.json().iter().map(found).collect();
    assert!(matches!(&rows[0], (-4..=-2, bound, false) if bound == "at most"), "{rows:?}");
    assert_eq!(rows[1], (-4, "equal".into(), true));
    assert!(matches!(&rows[2], (-8..=-4, bound, false) if bound == "at least"), "{rows:?}");
    let ran = folder.run("solve problems.csv --csv").fails_with("game 4");
    let scores: Vec<_> = ran.out.lines().filter_map(|row| row.split(',').nth(3)).collect();
    assert_eq!(scores, ["score", &format!("<={}", rows[0].0), "-4", &format!(">={}", rows[2].0)]);
}

/// Solves the shards of a round of a proof in three shards.
fn solve_round(folder: &Folder, proof: &str, round: &Value) {
    for shard in 1..=3 {
        let name = format!("{proof}/round-{round}");
        folder
            .run(&format!("solve {name}.jsonl --shard {shard}/3 --json --out {name}.{shard}.rows"))
            .ok();
    }
}

/// Runs the rounds of `split`, and returns its result.
fn share_out(folder: &Folder, split: &str, proof: &str) -> Value {
    loop {
        let ran = folder.run(&format!("{split} --folder {proof} --shards 3 --json"));
        if ran.code != Some(3) {
            return ran.ok().json().remove(0);
        }
        assert_eq!(ran.json()[0]["exact"], false);
        solve_round(folder, proof, &ran.json()[0]["round"]);
    }
}

#[test]
fn a_shared_proof_is_exact_only_with_all_its_own_parts_whole() {
    let folder = Folder::new();
    let [own, other] = [17, 16].map(|empties| game(empties).transcript());
    let split = format!("split {own} --folder proof");
    let asked = folder.run(&format!("{split} --shards 3"));
    let problems = if cfg!(windows) { r#""proof\round-1.jsonl""# } else { "proof/round-1.jsonl" };
    assert!(asked.out.contains(&format!("outflank solve {problems} --shard I/3")), "{asked:?}");
    assert_eq!((asked.code, folder.run(&split).out), (Some(3), asked.out));

    let result = share_out(&folder, &format!("split {own}"), "proof");
    let plain = folder.run(&format!("solve {own} --json")).ok().json();
    assert_eq!((&result["score"], &result["exact"]), (&plain[0]["score"], &true.into()));
    share_out(&folder, &format!("split {other}"), "other");

    const PART: &str = "proof/round-1.2.rows";
    let whole = folder.text(PART);
    let pruned = folder.run("solve proof/round-1.jsonl --shard 2/3 --json --confidence 60").out;
    let faults = [
        (String::new(), "the unfinished shards are 2"),
        (whole.split_once('\n').unwrap().1.into(), "1 of its"),
        (whole[..whole.len() - 9].into(), "cut short"),
        (whole.replacen("at least", "at most", 1), "line 1: it is damaged"),
        (folder.text("other/round-1.2.rows"), "another proof"),
        (format!("{}\n", plain[0]), "not an answer"),
        (pruned, "not proven"),
    ];
    for (rows, cause) in faults {
        folder.write(PART, rows);
        assert_eq!(folder.run(&split).fails_with(cause).out, "");
    }
    folder.write(PART, format!("\u{feff}{}\r\n", whole.replace('\n', "\r\n")));
    assert!(folder.run(&split).ok().out.contains(", exact"));
    folder.run(&format!("split {other} --folder proof")).fails_with("another position");
    folder.run(&format!("{split} --shards 4")).fails_with("--shards 3");
    folder.write("two", format!("{own}\n{other}\n"));
    folder.run("split two --folder new").fails_with("exactly one");
}

#[test]
fn a_version_1_shared_proof_carries_on() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("proof")).unwrap();
    folder.write("proof/tree", include_bytes!("../stored/v1.tree"));
    folder.write("position", A);
    let result = share_out(&folder, "split position", "proof");
    assert_eq!((&result["move"], &result["score"]), (&"h1".into(), &(-4).into()));
}

#[cfg(unix)]
#[test]
fn slurm_runs_the_rounds_of_a_shared_proof_and_resumes_them() {
    let folder = Folder::new();
    let run = |killed| {
        crate::long_jobs::slurm(&folder, killed, &["2", "result", "split", A, "--hash", "8"])
    };
    assert!(!run("2").status.success() && !folder.path("result").exists());
    assert!(run("").status.success());
    assert_eq!(objects(&folder.text("result"))[0]["score"], -4);
}

/// `scripts/local_slurm.sh` starts a Slurm of one machine for this.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs Slurm and munge, and the rights of root"]
fn a_real_slurm_runs_a_shared_proof() {
    let (folder, own) = (Folder::new(), game(20).transcript());
    let script = |name| format!("{}/scripts/{name}.sh", env!("CARGO_MANIFEST_DIR"));
    let output = std::process::Command::new(script("local_slurm"))
        .args([&script("slurm"), "3", "result", "split", &own])
        .current_dir(folder.path(""))
        .env("OUTFLANK", PROGRAM)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let plain = folder.run(&format!("solve {own} --json")).ok().json();
    assert_eq!(objects(&folder.text("result"))[0]["score"], plain[0]["score"]);
    assert!(folder.path("result.shards/round-1.rows.shards/3.log").exists());
}
