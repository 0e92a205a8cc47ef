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
fn version_1_training_data_opens() {
    let table = with_stored("v1.games").run("train report v1.games --all").ok().out;
    assert_eq!(table.lines().last().unwrap().split_whitespace().nth(1), Some("288"));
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
