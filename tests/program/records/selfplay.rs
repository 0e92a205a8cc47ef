//! Self-play files as an input like any other.

use std::io::{Cursor, Write};

use outflank::record::{Format, ReadOptions, Reader, Writer};
use serde_json::Value;

use crate::support::*;

/// The name of the job starts here, after the header and the length and checksum of its block.
const JOB_START: usize = 20;

/// A folder with two blocks of games in `a.games`.
fn with_games() -> Folder {
    let folder = Folder::new();
    folder.run("train selfplay --seed 1 --games 100 --depth 1 --exact 6 --out a.games").ok();
    folder
}

fn notes(game: &Value) -> &[Value] {
    game["annotations"].as_array().unwrap()
}

/// Where the first block of games starts.
fn first_block(file: &[u8]) -> usize {
    JOB_START + usize::from(file[JOB_START - 8])
}

#[test]
fn each_score_is_the_evaluation_of_its_move() {
    let games = with_games().run("convert a.games --to json").ok().json();
    assert_eq!(games.len(), 100);
    let mut exact_scores = 0;
    let mut scored_starts = 0;
    for game in &games {
        assert!(game["event"].as_str().unwrap().starts_with("selfplay: seed 1, "));
        let first = &notes(game)[0];
        assert!(first["exploring"] == true || first["evaluation"].is_f64(), "{first}");
        scored_starts += usize::from(first["ply"] == 1 && first["evaluation"].is_f64());
        // Play is perfect from the first exact score on, so each is the result for its mover.
        for note in notes(game).iter().filter(|note| note["exact"] == true) {
            let sign = if note["ply"].as_u64().unwrap() % 2 == 1 { 1.0 } else { -1.0 };
            assert_eq!(note["evaluation"], sign * game["result"].as_f64().unwrap());
            exact_scores += 1;
        }
    }
    assert!(exact_scores > 500, "{exact_scores}");
    assert!((3..30).contains(&scored_starts), "{scored_starts}");
}

#[test]
fn the_scores_and_their_marks_survive_where_a_format_can_hold_them() {
    let folder = with_games();
    let games = folder.run("convert a.games --to json").ok().json();
    for format in ["json", "pgn", "sgf"] {
        let written = folder.run(&format!("convert a.games --to {format}")).ok();
        assert_eq!(written.err, "");
        let read = folder.feed("convert - --to json", &[], written.out).ok().json();
        assert!(read.iter().map(notes).eq(games.iter().map(notes)), "{format}");
    }
    let warnings = folder.run("convert a.games --to ggf").ok().err;
    assert!(warnings.contains("are exact") && warnings.contains("for variety"), "{warnings}");
}

#[test]
fn they_are_read_from_a_folder_gzip_and_standard_input_whatever_their_name() {
    let folder = with_games();
    let bytes = folder.bytes("a.games");
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(&bytes).unwrap();
    folder.write("packed", packed.finish().unwrap());
    std::fs::create_dir(folder.path("run")).unwrap();
    folder.write("run/1.games", &bytes);
    let expected = folder.run("convert a.games --to json").ok().out;
    for input in ["packed", "run", "-"] {
        let converted = folder.feed(&format!("convert {input} --to json"), &[], &bytes).ok();
        assert!(converted.out == expected, "{input}");
    }
    assert_eq!(folder.feed("analyze - --depth 1 --json", &[], &bytes).ok().json().len(), 100);
}

#[test]
fn a_file_that_is_cut_is_read_up_to_its_last_whole_block() {
    let folder = with_games();
    let whole = folder.bytes("a.games");
    let cut = folder.feed("convert - --to json", &[], &whole[..whole.len() - 1]).ok();
    assert!(cut.json().len() == 50 && cut.err.contains("is incomplete"), "{}", cut.err);

    let start = first_block(&whole);
    for len in 8..start + 20 {
        let stream = Cursor::new(whole[..len].to_vec());
        match Reader::of_stream(stream, "", ReadOptions::default()) {
            Ok(reader) => assert!(len >= start && reader.count() == 0, "{len}"),
            Err(cause) => assert!(len < start && cause.message().contains("cut short"), "{len}"),
        }
    }
}

#[test]
fn damage_is_reported_with_its_place() {
    let folder = with_games();
    let good = folder.bytes("a.games");
    let start = first_block(&good);
    let convert_changed = |at: usize| {
        let mut bytes = good.clone();
        bytes[at] ^= 2;
        folder.feed("convert - --to json", &[], bytes)
    };
    let place = format!("the block at byte {start}: the file is damaged");
    assert_eq!(convert_changed(start + 99).fails_with(&place).json().len(), 50);
    convert_changed(start + 3).fails_with(&place).fails_with("no block is longer");
    convert_changed(8).fails_with("format version 3");
    folder.run("convert a.games --from pgn --to json").fails_with("a file of self-play games");
}

#[test]
fn only_the_trainer_writes_them() {
    let refusal = Writer::new(Vec::new(), Format::SelfPlay).err().unwrap();
    assert!(refusal.message().contains("train label"), "{refusal}");
}
