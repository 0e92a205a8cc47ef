//! Files written by each version of our formats must open in every later release.

use crate::support::*;

fn with_stored(name: &str) -> Folder {
    let folder = Folder::new();
    std::fs::copy(format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR")), folder.path(name))
        .unwrap();
    folder
}

#[test]
fn a_version_1_book_opens() {
    let folder = with_stored("v1.book");
    assert_eq!(folder.run("book check v1.book").ok().out, "11 positions; all sound\n");
    assert_eq!(
        folder.run(&format!("book show {BEFORE_PASS} --book v1.book --json")).ok().json()[0]["move"],
        "pass"
    );
}

#[test]
fn a_version_2_book_knows_its_games() {
    let added = with_stored("v2.book").run("book add v2.book d3c3e6d2").ok();
    assert!(added.out == "5 positions\n" && added.err.contains("had 1 of the 1"), "{added:?}");
}

#[test]
fn version_1_rows_always_open_and_resume_only_with_their_record() {
    let job = "analyze f5 d3 c4 --depth 1 --csv --out v1.csv --resume";
    let folder = with_stored("v1.csv");
    folder.run(job).fails_with(".v1.csv.job, is missing").fails_with("--force");
    assert_eq!(folder.bytes("v1.csv"), include_bytes!("../stored/v1.csv"));
    assert_eq!(folder.run("analyze v1.csv --depth 1 --json").ok().json().len(), 2);
    folder.write(".v1.csv.job", include_bytes!("../stored/v1.job"));
    folder.run(&format!("{job} --hash 1")).fails_with("--hash 256");
    folder.run(job).ok();
    assert_eq!(folder.text("v1.csv").lines().count(), 4);
}

#[test]
fn version_1_training_data_opens() {
    let table = with_stored("v1.games").run("train report v1.games --all").ok().out;
    assert_eq!(table.lines().last().unwrap().split_whitespace().nth(1), Some("288"));
}

#[test]
fn self_play_that_the_first_release_began_is_finished() {
    let folder = with_stored("v1-unfinished.games");
    let job = "train selfplay --games 100 --exact 4 --out v1-unfinished.games";
    let begun = folder.bytes("v1-unfinished.games");
    folder.run(&format!("{job} --depth 2")).fails_with("other settings");
    assert!(folder.run(&format!("{job} --depth 1")).ok().err.contains("release 0.1.0 began"));
    let finished = folder.bytes("v1-unfinished.games");
    assert!(finished.starts_with(&begun) && finished.len() > begun.len() * 3 / 2);
}

#[test]
fn a_version_1_terminal_game_resumes() {
    assert!(
        with_stored("v1-play.ggf")
            .feed("play --resume --save v1-play.ggf", &[], "c3\n")
            .ok()
            .out
            .contains("White to move")
    );
}

#[cfg(unix)]
#[test]
fn a_version_1_match_resumes() {
    let folder = with_stored("v1-match.ggf");
    std::os::unix::fs::symlink(PROGRAM, folder.path("engine")).unwrap();
    let (before, engines) = (
        folder.text("v1-match.ggf"),
        ["--engine", "./engine --level 1", "--engine", "./engine --level 2"],
    );
    let result =
        folder.run_with("match --games 4 --out v1-match.ggf --resume --json", &engines).ok().json();
    let after = folder.text("v1-match.ggf");
    assert!(result[0]["games"] == 4 && after.starts_with(&before) && after.lines().count() == 4);
}

// Weights and models are too large to keep, so their version 1 layouts are frozen here instead.
const V1_ROWS: usize = 150_903;

fn version_1(magic: &[u8], blocks: &[Vec<u8>]) -> Vec<u8> {
    let mut file = [magic, &[1, 0, 0, 0]].concat();
    for block in blocks {
        file.extend((block.len() as u32).to_le_bytes());
        file.extend(crc32fast::hash(block).to_le_bytes());
        file.extend(block);
    }
    file
}

/// `count` words of four bytes, made from numbers below `limit` that follow no pattern.
fn words(count: usize, limit: u32, word: impl Fn(u32) -> [u8; 4]) -> Vec<u8> {
    (0..count as u32).flat_map(|at| word(crc32fast::hash(&at.to_le_bytes()) % limit)).collect()
}

pub fn move_scores(folder: &Folder, weights: &str) -> String {
    let row = &folder
        .run(&format!("analyze f5d6 --depth 1 --moves all --json --weights {weights}"))
        .ok()
        .json()[0];
    row["moves"].as_array().unwrap().iter().map(|line| format!("{} ", line["score"])).collect()
}

#[test]
fn version_1_weights_evaluate_as_they_did() {
    let (folder, small) = (Folder::new(), |count, limit| words(count, limit, u32::to_le_bytes));
    let network = [small(8 * V1_ROWS, 16), small(16_960, 60)].concat();
    folder.write(
        "v1.weights",
        version_1(b"OFWEIGHT", &[network, small(201_694, 100), small(4_225, 999)]),
    );
    assert_eq!(move_scores(&folder, "v1.weights"), "-5.16 -5.16 -5.17 -5.17 -5.18 ");
    assert_eq!(
        folder.run_with("solve --json --weights v1.weights", &[A]).ok().json()[0]["score"],
        -4
    );
}

#[test]
fn a_version_1_model_evaluates_as_it_did_and_is_kept_when_its_fit_starts_again() {
    let folder = with_stored("v1.games");
    let numbers =
        words(34 * V1_ROWS + 97_440, 17, |number| ((number as f32 - 7.5) / 64.0).to_le_bytes());
    folder.write("v1.model", version_1(b"OFMODEL\0", &[[vec![0; 12], numbers].concat()]));
    folder.run("train fit v1.games --epochs 0.1 --width 32 --sets 1 --out v1.model").ok();
    folder.run("train quantise v1.model.version1 --out made.weights").ok();
    assert_eq!(move_scores(&folder, "made.weights"), "-0.35 -1.23 -2 -2.45 -2.69 ");
}
