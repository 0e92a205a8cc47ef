//! The action `edit`.

use serde_json::{Value, json};

use super::client;

/// White wins this game by 24 discs to 1.
const EARLY_END: &str = "f5f4e3d6g4h4g5g6f6e6c7d2c3b8e1b2b4c1g7h8a5";

fn line(transcript: &str) -> Vec<&str> {
    (0..transcript.len()).step_by(2).map(|at| &transcript[at..at + 2]).collect()
}

/// Returns the function that applies one edit to a game that starts as `game`.
fn editor(game: Value) -> impl FnMut(Value) -> Value {
    let mut ask = client();
    move |edit| ask(json!({ "action": "edit", "name": "a", "game": game, "edits": [edit] }))
}

fn undo_of(answer: &Value) -> Value {
    answer["outcomes"][0]["undo"].clone()
}

fn error_of(answer: &Value) -> &str {
    answer["outcomes"][0]["error"].as_str().unwrap_or_default()
}

#[test]
fn every_edit_of_a_study_is_undone_and_redone_exactly() {
    let mut edit = editor(json!("1. f5 d6 {main} (1... f6 $1 2. e6 {deep}) (1... f4) 2. c3"));
    for change in [
        json!({ "do": "add", "line": line("f5f6c4") }),
        json!({ "do": "promote", "line": line("f5f6c4") }),
        json!({ "do": "comment", "line": line("f5d6"), "was": "main", "text": "old" }),
        json!({ "do": "mark", "line": line("f5f6"), "glyph": 4 }),
        json!({ "do": "name", "white": "Bo" }),
        json!({ "do": "delete", "line": line("f5f6") }),
        json!({ "do": "delete", "line": line("f5") }),
    ] {
        let before = edit(json!({ "do": "keep" }));
        let after = edit(change.clone());
        assert_ne!(after["game"], before["game"], "{change}");
        let undone = edit(undo_of(&after));
        assert_eq!(undone["game"], before["game"], "{change}");
        assert_eq!(edit(undo_of(&undone))["game"], after["game"], "{change}");
    }
}

#[test]
fn a_deleted_move_that_is_played_again_is_restored_only_once() {
    let mut edit = editor(json!("1. f5 d6 {kept}"));
    let deleted = edit(json!({ "do": "delete", "line": line("f5d6") }));
    edit(json!({ "do": "add", "line": line("f5d6c3") }));
    let game = edit(undo_of(&deleted))["game"].take();
    assert_eq!((&game["moves"], &game["variations"]), (&json!(line("f5d6c3")), &Value::Null));
    assert_eq!(game["annotations"][0]["comment"], "kept");
}

#[test]
fn a_comment_keeps_its_spaces_from_one_keystroke_to_the_next() {
    let mut edit = editor(json!("f5"));
    let whole = " A good move.\n\nOr ";
    for len in 1..=whole.len() {
        let [was, text] = [len - 1, len].map(|len| &whole[..len]);
        let answer = edit(json!({ "do": "comment", "line": ["f5"], "was": was, "text": text }));
        assert_eq!(answer["nodes"][1]["comment"], text);
    }
}

#[test]
fn undoing_a_move_never_deletes_another_clients_comment() {
    let mut edit = editor(json!("f5"));
    let added = edit(json!({ "do": "add", "line": line("f5d6") }));
    edit(json!({ "do": "comment", "line": line("f5d6"), "text": "mine" }));
    assert_eq!(
        error_of(&edit(undo_of(&added))),
        "d6 or a move after it has notes by now, so it stays"
    );
}

#[test]
fn a_game_with_a_result_keeps_its_moves_and_its_result() {
    let mut edit = editor(json!({ "moves": line("f5d6"), "result": 12 }));
    edit(json!({ "do": "add", "line": line("f5d6c3") }));
    edit(json!({ "do": "promote", "line": line("f5f6") }));
    let refused = edit(json!({ "do": "delete", "line": line("f5d6") }));
    assert_eq!(error_of(&refused), "d6 was played in the game, so it cannot be deleted");
    let game = &refused["game"];
    assert_eq!((&game["moves"], &game["result"]), (&json!(line("f5d6")), &json!(12.0)));
    let variations = game["variations"].as_array().unwrap().iter().map(|it| &it["moves"]);
    assert_eq!(json!(variations.collect::<Vec<_>>()), json!([["f6"], ["d6", "c3"]]));
}

#[test]
fn a_line_that_is_analysed_to_its_end_can_still_be_changed() {
    let mut edit = editor(json!("f5"));
    assert_eq!(edit(json!({ "do": "add", "line": line(EARLY_END) }))["game"]["result"], -62.0);
    let game = edit(json!({ "do": "promote", "line": line("f5d6") }))["game"].take();
    assert_eq!((&game["moves"], &game["result"]), (&json!(line("f5d6")), &Value::Null));
}

#[test]
fn only_a_move_at_the_end_of_a_live_game_is_played() {
    let mut edit = editor(json!({ "moves": [] }));
    edit(json!({ "do": "start" }));
    edit(json!({ "do": "comment", "line": line("d3"), "text": "before the first move" }));
    let analysed = edit(json!({ "do": "add", "line": line("f5d6") }));
    assert_eq!(analysed["game"]["moves"], json!([]));
    assert_eq!(
        error_of(&edit(json!({ "do": "play", "line": line("f5d6") }))),
        "the game has moved on"
    );
    let game = edit(json!({ "do": "play", "line": line("f5") }))["game"].take();
    assert_eq!(game["moves"], json!(["f5"]));
    assert_eq!(game["variations"][0]["annotations"][0]["comment"], "before the first move");
    edit(json!({ "do": "resign" }));
    assert_eq!(error_of(&edit(json!({ "do": "play", "line": line("f5d6") }))), "the game is over");
    assert_eq!(
        error_of(&edit(json!({ "do": "take_back", "line": line("f5") }))),
        "the game is over"
    );
}

#[test]
fn taking_back_restores_the_saved_clocks_and_drops_the_move() {
    let mut edit = editor(json!({ "moves": [] }));
    edit(json!({ "do": "start", "setup": { "clock": "180+2" } }));
    edit(json!({ "do": "run", "at": 0 }));
    edit(json!({ "do": "play", "line": line("f5"), "at": 6000 }));
    edit(json!({ "do": "play", "line": line("f5d6"), "at": 7000 }));
    let answer = edit(json!({ "do": "take_back", "line": line("f5d6"), "at": 9000 }));
    let clocks = json!({ "black": 176.0, "white": 180.0, "increment": 2.0, "running_since": 9000 });
    assert_eq!(answer["play"]["clocks"], clocks);
    assert_eq!(answer["nodes"].as_array().unwrap().len(), 2);
    let late = edit(json!({ "do": "play", "line": line("f5d6"), "at": 189_000 }));
    assert_eq!(late["nodes"][1]["announcement"], "Black wins on time.");
}

#[test]
fn an_edit_that_is_sent_twice_is_applied_once() {
    let mut ask = client();
    let edits = json!([
        { "serial": 1, "do": "comment", "line": [], "text": "a" },
        { "serial": 2, "do": "comment", "line": [], "text": "ab", "was": "a" },
    ]);
    let request =
        json!({ "action": "edit", "name": "a", "game": "f5", "source": "tab", "edits": edits });
    ask(request.clone());
    assert_eq!(ask(request)["nodes"][0]["comment"], "ab");
}

#[test]
fn looking_at_a_line_saves_nothing() {
    let mut ask = client();
    let answer = ask(json!({ "action": "edit", "name": "a", "game": "f5", "line": line("f5d6") }));
    assert_eq!(
        (&answer["nodes"][2]["trial"], &answer["game"]["moves"]),
        (&json!(true), &json!(["f5"]))
    );
    assert_eq!(ask(json!({ "action": "saved" }))["count"], 0);
}

#[test]
fn a_discarded_game_takes_edits_without_coming_back_until_it_is_restored() {
    let mut ask = client();
    ask(json!({ "action": "save", "name": "a", "game": "f5" }));
    ask(json!({ "action": "discard", "name": "a" }));
    let comment = json!({ "do": "comment", "line": ["f5"], "text": "late" });
    assert_eq!(
        ask(json!({ "action": "edit", "name": "a", "edits": [comment] }))["discarded"],
        true
    );
    assert_eq!(ask(json!({ "action": "saved" }))["count"], 0);
    assert_eq!(ask(json!({ "action": "saved", "discarded": true }))["games"][0]["name"], "a");
    assert_eq!(ask(json!({ "action": "restore", "name": "a" }))["name"], "a");
    let loaded = ask(json!({ "action": "load", "name": "a" }));
    assert_eq!(loaded["game"]["annotations"][0]["comment"], "late");
}

#[test]
fn in_a_game_of_version_1_what_was_played_is_the_main_line_again() {
    let mut ask = client();
    let mut open = |name: &str, state: Value| {
        let game = "1. f5 f6 {tried} (1... d6 2. c3)";
        ask(json!({ "action": "save", "name": name, "game": game, "state": state }));
        ask(json!({ "action": "edit", "name": name }))
    };
    let terms = json!({
        "first": "white", "level": 2, "clocks": null, "scoring": "japanese", "games": 1,
        "margins": [], "random": false, "opening": [], "played": ["f5", "d6"], "result": -64,
        "ending": "resignation", "owner": "a-tab",
    });
    let resigned = open("played", json!({ "terms": terms }));
    assert_eq!(resigned["game"]["moves"], json!(line("f5d6")));
    assert_eq!(resigned["nodes"][2]["announcement"], "White wins by resignation.");
    assert_eq!(resigned["nodes"][4]["comment"], "tried");
    let opened = open("opened", json!({ "result": { "line": "f5 d6 c3", "margin": 6 }, "own": 1 }));
    assert_eq!(opened["game"]["moves"], json!(line("f5d6c3")));
    assert_eq!((&opened["game"]["result"], &opened["state"]), (&json!(6.0), &json!({ "own": 1 })));
}

#[test]
fn a_match_cannot_start_from_a_margin_that_no_game_has() {
    let start = |margin: i32| {
        let setup = json!({ "games": 2, "margins": [margin] });
        editor(json!({ "moves": [] }))(json!({ "do": "start", "setup": setup }))
    };
    assert_eq!(start(-64)["play"]["match"]["discs"], -64.0);
    assert_eq!(
        start(-65)["outcomes"][0]["error"],
        "`setup`: `margins`: expected numbers from -64 to 64"
    );
}
