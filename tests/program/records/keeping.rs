//! All that an input says is kept, or else a warning names it.

use serde_json::{Value, json};

use super::read;
use crate::support::*;

fn convert(text: &str, format: &str) -> Ran {
    Folder::new().feed("convert - --to", &[format], text).ok()
}

fn result_and_ending(text: &str) -> Value {
    let game = read(text).ok().json().remove(0);
    json!([game["result"], game["ending"], game["tags"]])
}

#[test]
fn how_a_game_ended_is_kept_in_every_format_that_can_say_so() {
    let endings = [
        ("resignation", ["json", "csv", "pgn", "ggf", "sgf"].as_slice()),
        ("time", &["json", "csv", "pgn", "ggf", "sgf"]),
        ("forfeit", &["json", "csv", "pgn", "sgf"]),
        ("agreement", &["json", "csv", "pgn", "ggf"]),
    ];
    for (ending, formats) in endings {
        let game = json!({ "moves": ["f5"], "result": -64, "ending": ending }).to_string();
        for format in ["json", "csv", "pgn", "ggf", "sgf", "transcript"] {
            let written = convert(&game, format);
            let is_kept = result_and_ending(&written.out) == json!([-64.0, ending, null]);
            assert_eq!(is_kept, formats.contains(&format), "{ending}: {written:?}");
            assert_eq!(is_kept, written.err.is_empty(), "{ending}: {written:?}");
        }
    }
    assert!(convert("(;GM[2]RE[B+F];B[fe])", "sgf").out.contains("RE[B+F]"));
    assert!(!convert("f5 1-0", "json").out.contains("ending"));
    assert!(convert("f5 1-0", "ggf").out.contains("RE[+64.000]"));
}

#[test]
fn other_programs_say_how_a_game_ended() {
    let quest = |last: &str| format!(r#"{{"position":{{"moves":[{{"m":"f5"}},{last}]}}}}"#);
    let cases = [
        (quest(r#"{"t":5,"s":"LOSE:RESIGN"}"#), 64.0, "resignation"),
        (quest(r#"{"s":"LOSE:TIMEUP"}"#), 64.0, "time"),
        (quest(r#"{"m":"d6"},{"s":"LOSE:DISCONNECT"}"#), -64.0, "forfeit"),
        ("(;GM[2];B[fe];W[resign])".into(), 64.0, "resignation"),
        ("[Termination \"Time forfeit\"]\n1. f5 0-1".into(), -64.0, "time"),
    ];
    for (text, margin, ending) in cases {
        assert_eq!(result_and_ending(&text), json!([margin, ending, null]), "{text}");
    }
}

#[test]
fn what_json_says_in_inner_and_outer_objects_is_kept() {
    let cases: [(&str, &[&str]); 3] = [
        (
            r#"{"black":{"name":"A","rating":2000},"moves":[{"move":"f5","comment":"nice"}],"meta":{"round":3}}"#,
            &["[Black \"A\"]", "[BlackElo \"2000\"]", "[Round \"3\"]", "f5 {nice}"],
        ),
        (r#"{"tournament":"T","games":[{"moves":["f5"]},"c4c3"]}"#, &["[Event \"T\"]"]),
        (
            r#"{"moves":"f5","annotations":[{"ply":1,"comment":"one"},{"ply":1,"comment":"two","glyphs":[1]}]}"#,
            &["f5 $1 {one\ntwo}"],
        ),
    ];
    for (text, parts) in cases {
        let ran = convert(text, "pgn");
        let games = ran.out.matches("[Event ").count();
        assert!(parts.iter().all(|part| ran.out.matches(part).count() == games), "{ran:?}");
        assert!(games > 0 && ran.err.is_empty(), "{ran:?}");
    }
}

#[test]
fn a_value_without_a_field_becomes_a_tag() {
    let cases = [
        ("[Annotator \"Ann\"]\n[Annotator \"Bo\"]\n1. f5", json!({ "Annotator": "Ann; Bo" })),
        ("black,moves,\nAnn,f5d6,rainy\n", json!({ "Unnamed": "rainy" })),
        ("black,%,moves,,\nAnn,7,f5d6,rainy,cold\n", json!({ "Unnamed": "7; rainy; cold" })),
        ("(;GM[Othello]RO[3]B[f5];)", json!({ "RO": "3" })),
        ("result,moves\n0-0,f5\n", json!({ "ResultText": "0-0" })),
        ("(;GM[2]RE[Void];B[fe])", json!({ "ResultText": "Void" })),
    ];
    for (text, tags) in cases {
        assert_eq!(read(text).ok().json()[0]["tags"], tags, "{text}");
    }
}

#[test]
fn a_negative_margin_may_be_written_as_spreadsheets_show_it() {
    for margin in ["-12", "(12)", "12-"] {
        assert_eq!(read(format!("margin,moves\n{margin},f5\n")).ok().json()[0]["result"], -12.0);
    }
}

#[test]
fn what_cannot_be_kept_is_warned_of() {
    let cases = [
        (r#"{"moves":["f5"],"chat":["hi"]}"#, "`chat`"),
        (r#"{"moves":[{"move":"f5","depth":3}]}"#, "`depth`"),
        (
            r#"{"moves":["f5"],"annotations":[{"ply":1,"seconds":1},{"ply":1,"seconds":2}]}"#,
            "ply 1",
        ),
        ("(;GM[Othello]B[f5/n.a.];)", "a move's value or time"),
    ];
    for (text, part) in cases {
        let ran = read(text).ok();
        assert!(ran.err.contains(part) && ran.json()[0]["moves"] == json!(["f5"]), "{ran:?}");
    }
}

#[test]
fn pgn_has_dates_in_the_form_of_its_standard() {
    let cases = [
        ("", "????.??.??", ""),
        ("2024", "2024.??.??", "2024"),
        ("2025-03-04", "2025.03.04", "2025.03.04"),
        ("947375357", "2000.01.08", "947375357"),
        ("2003.12.15_12:33:18.MST", "2003.12.15", "2003.12.15_12:33:18.MST"),
        ("last week", "????.??.??", "last week"),
    ];
    for (date, written, read_back) in cases {
        let pgn = convert(&json!({ "date": date, "moves": ["f5"] }).to_string(), "pgn").out;
        assert!(pgn.contains(&format!("[Date \"{written}\"]")), "{pgn}");
        assert_eq!(read(pgn).ok().json()[0]["date"], read_back);
    }
}
