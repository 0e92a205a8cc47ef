//! What release 0.2.0 has stored opens whole. That release wrote the files in `stored/0.2.0`, and
//! the expected figures are those that it printed. The browser's tests have its board's games.

use std::net::TcpListener;

use crate::stored_files::move_scores;
use crate::support::*;

/// A folder with these files of the release. One that is kept as `NAME.gz` is unpacked.
fn with_stored(names: &[&str]) -> Folder {
    let folder = Folder::new();
    let stored = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.2.0");
    for name in names {
        match std::fs::File::open(format!("{stored}/{name}.gz")) {
            Ok(packed) => {
                let mut file = std::fs::File::create(folder.path(name)).unwrap();
                std::io::copy(&mut flate2::read::GzDecoder::new(packed), &mut file).unwrap();
            }
            Err(_) => folder.write(name, std::fs::read(format!("{stored}/{name}")).unwrap()),
        }
    }
    folder
}

#[test]
fn its_weights_and_its_model_evaluate_as_they_did() {
    let folder = with_stored(&["0.weights", "1.weights", "fit.model"]);
    assert_eq!(move_scores(&folder, "1.weights"), "2.58 2.53 2.51 2.51 2.45 ");
    folder.run("train quantise fit.model --weights 0.weights --out made.weights").ok();
    assert_eq!(move_scores(&folder, "made.weights"), "-3.45 -3.45 -3.45 -3.63 -3.68 ");
}

#[test]
fn its_training_run_keeps_its_history_its_games_and_its_best_weights() {
    let folder = with_stored(&["0.weights", "1.weights", "1.games", "history"]);
    let table = folder.run("train run . --generations 1").ok().out;
    let generation: Vec<_> = table.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(generation, ["1", "100", "60.0%", "+70", "-", "+4.20", "yes"]);
    assert!(folder.bytes("best.weights") == folder.bytes("1.weights"));
    let errors = folder.run("train report 1.games --all --weights 1.weights").ok().out;
    let of_all: Vec<_> = errors.lines().last().unwrap().split_whitespace().collect();
    assert_eq!(of_all, ["all", "372", "22.583", "27.009", "4384", "4.680", "6.515"]);
}

#[test]
fn its_unfinished_calibration_is_finished() {
    let folder = with_stored(&["1.weights", "1.games", "cut.weights.partial"]);
    let job = "train probcut 1.games --weights 1.weights --positions 100 --exact 12";
    folder.run(&format!("{job} --depth 5 --out cut.weights")).fails_with("other settings");
    folder.run(&format!("{job} --depth 4 --out cut.weights")).ok();
    assert!(!folder.path("cut.weights.partial").exists());
    folder.run("analyze f5 --depth 4 --weights cut.weights").ok();
}

#[test]
fn its_model_is_kept_when_its_fit_starts_again() {
    let folder = with_stored(&["1.games", "fit.model"]);
    let model = folder.bytes("fit.model");
    folder.run("train fit 1.games --epochs 0.1 --sets 1 --out fit.model").ok();
    assert!(folder.bytes("fit.model.version2") == model && folder.bytes("fit.model") != model);
}

#[test]
fn its_training_run_goes_on_with_the_new_network() {
    let folder = with_stored(&["0.weights", "1.weights", "1.games", "history"]);
    let small = "--games 50 --depth 1 --exact 4 --positions 0 --paths 0 --match-games 10";
    folder.run(&format!("train run . --generations 2 {small} --match-nodes 1")).ok();
    assert!(folder.bytes("2.weights").starts_with(b"OFWEIGHT\x03"));
}

#[test]
fn its_unfinished_labelling_is_finished() {
    let job = "label: seed 1, weights 22c75014, depth None, exact 6, games 3a5c7843fa989456";
    let begun = [b"OFGAMES\0\x01\0\0\0".to_vec(), outflank_core::binary::block(job.as_bytes())];
    let folder = Folder::new();
    folder.write("v1.games", include_bytes!("../stored/v1.games"));
    folder.write("begun.games", begun.concat());
    let warnings = folder.run("train label v1.games --exact 6 --out begun.games").ok().err;
    assert!(warnings.contains("release 0.2.0 began this job"), "{warnings}");
    assert!(folder.bytes("begun.games").starts_with(&begun.concat()));
    assert_eq!(folder.run("convert begun.games --to json").ok().json().len(), 50);
}

#[test]
fn its_book_has_its_values_and_its_games() {
    let folder = with_stored(&["games.book"]);
    let rows = folder.run("book show f5 --book games.book --json").ok().json();
    let told: Vec<_> = rows
        .iter()
        .map(|row| format!("{} {} {}", row["move"], row["score"], row["games"]))
        .collect();
    assert_eq!(told, [r#""d6" 0.67 1"#, r#""f6" -1.01 1"#, r#""f4" -4.86 0"#]);
    assert!(folder.run("book add games.book f5d6c3 f5f6").ok().err.contains("had 2 of the 2"));
}

#[test]
fn its_rows_resume() {
    let folder = with_stored(&["rows.json", "rows.job"]);
    std::fs::rename(folder.path("rows.job"), folder.path(".rows.json.job")).unwrap();
    let before = folder.text("rows.json");
    folder.run("analyze f5 d3 c4 --depth 1 --json --out rows.json --resume").ok();
    let after = folder.text("rows.json");
    assert!(after.starts_with(&before) && after.lines().count() == 3, "{after}");
}

#[test]
fn its_match_is_rated() {
    let folder = with_stored(&["match.ggf"]);
    let result = folder.run("match --report match.ggf --json").ok().json().remove(0);
    assert_eq!(result["games"], 2);
}

#[test]
fn its_terminal_game_resumes_with_its_players() {
    let folder = with_stored(&["play.ggf"]);
    folder.feed("play --resume --save play.ggf", &[], "d3\n").ok();
    let saved = folder.text("play.ggf");
    assert!(saved.contains("PW[Player 2]") && saved.contains("; 300+0;"), "{saved}");
    assert_eq!(folder.run("convert play.ggf --to transcript").ok().out, "f5d6c3d3\n");
}

#[test]
fn its_address_of_the_board_stays() {
    let folder = with_stored(&["board-address"]);
    // The stored port may be taken on this machine, so a free one stands in for it.
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    std::fs::create_dir(folder.path("data")).unwrap();
    let address = folder.text("board-address").replace("47813", &port.to_string());
    folder.write("data/board-address", address);
    let url = folder.talk("gui --no-open --threads 1 --hash 1").until("http://").pop().unwrap();
    assert_eq!(url, format!("http://127.0.0.1:{port}/0123456789abcdef0123456789abcdef/"));
}
