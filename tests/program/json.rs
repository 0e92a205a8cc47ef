//! The JSON dialect. Its examples in `protocol.md` run with the others.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_contract_names_every_action_and_field() {
    let (_, contract) = include_str!("../../protocol.md").split_once("## JSON").unwrap();
    for word in outflank_service::vocabulary() {
        assert!(contract.contains(&format!("`{word}`")), "{word}");
    }
}

#[test]
fn an_analysis_has_the_fields_and_values_of_the_command() {
    let folder = Folder::new();
    let mut row =
        folder.run_with("analyze --depth 12 --moves all --json", &[B]).ok().json().remove(0);
    let mut answer =
        ask(&mut folder.talk(""), json!({ "id": [1], "position": B, "depth": 12, "moves": "all" }));
    assert_eq!(answer.as_object_mut().unwrap().remove("id"), Some(json!([1])));
    for cost in ["nodes", "seconds"] {
        assert!(row[cost].take().is_number() && answer[cost].take().is_number());
    }
    assert_eq!(answer, row);
}

#[test]
fn every_request_of_a_random_session_gets_exactly_one_final_answer() {
    let mut rng = fastrand::Rng::with_seed(1);
    let odd = [json!(-1), json!(1e99), json!("x"), json!([]), json!({}), json!(true), json!(null)];
    let mut lines = Vec::new();
    for id in 0..600 {
        let game = random_game(rng.u32(..60), &mut rng).transcript();
        let mut request = match rng.u8(..13) {
            0 => json!({ "position": game, "solve": true, "moves": "all", "progress": true }),
            1 => json!({ "position": game, "depth": 3, "book": true }),
            2 => {
                json!({ "action": "move", "position": game, "level": 2, "clock": 0.01, "seed": 1 })
            }
            3 => json!({ "action": "review", "game": game, "depth": 1, "progress": true }),
            4 => {
                json!({ "action": "explore", "position": game, "depth": 1, "list": 2, "years": "2020" })
            }
            5 => json!({ "action": "archived", "index": 1, "position": game }),
            6 => json!({ "action": "write", "game": game, "format": "wthor" }),
            7 => json!({ "action": "read", "base64": game }),
            8 => json!({ "action": "endgame", "empties": 5 }),
            9 => json!({ "action": "match", "margins": [1, -64] }),
            10 => {
                let line: Vec<_> = (0..game.len()).step_by(2).map(|at| &game[at..at + 2]).collect();
                let kinds = ["add", "delete", "promote", "play", "take_back", "mark"];
                let edits =
                    [json!({ "do": "start" }), json!({ "do": rng.choice(kinds), "line": line })];
                json!({ "action": "edit", "name": "a", "game": "f5", "edits": edits, "line": line })
            }
            _ => json!({ "action": "stop", "target": rng.i32(id - 9..id) }),
        };
        let fields = request.as_object_mut().unwrap();
        if rng.bool() {
            *rng.choice(fields.values_mut()).unwrap() = rng.choice(&odd).unwrap().clone();
        }
        request["id"] = id.into();
        lines.push(request.to_string());
    }
    lines.push(json!({ "id": 600, "action": "stop" }).to_string());
    let folder = Folder::new();
    folder.write("games", "f5d6\n");
    let ran = folder.feed("--archive games --depth 2 --hash 4", &[], lines.join("\n")).ok();
    let mut open = [true; 601];
    for message in ran.json() {
        let id = message["id"].as_u64().unwrap() as usize;
        assert!(open[id], "{message} after the final answer");
        open[id] = message["progress"] == true;
    }
    assert!(!open.contains(&true) && ran.err.is_empty(), "{}", ran.err);
}

#[test]
fn a_line_that_is_no_request_gets_an_error_and_a_long_one_is_read() {
    let long = json!({ "id": 1, "action": "read", "text": "f5d6\n".repeat(20_000) });
    let overlong = format!("{{\"text\": \"{}\"}}", "x".repeat(16 << 20));
    let input = [b"{\n[1]\n{\"\xff\": 1}\n\n", overlong.as_bytes(), format!("\n{long}").as_bytes()]
        .concat();
    let answers = Folder::new().feed("", &[], input).ok().json();
    for (answer, cause) in answers.iter().zip(["not a JSON", "not a JSON", "UTF-8", "16 MB"]) {
        assert!(
            answer["id"].is_null() && answer["error"].as_str().unwrap().contains(cause),
            "{answer}"
        );
    }
    assert_eq!((answers.len(), answers[4]["games"].as_array().unwrap().len()), (5, 20_000));
}

#[test]
fn an_endless_search_holds_up_no_other_queue() {
    let folder = Folder::new();
    let mut client = folder.talk("--depth 1 --threads 1");
    client.send(r#"{"id": "deep", "solve": true}"#);
    assert_eq!(
        ask(&mut client, json!({ "action": "position" }))["legal"],
        json!(["d3", "c4", "f5", "e6"])
    );
    assert_eq!(
        ask(&mut client, json!({ "action": "review", "game": "f5d6" }))["opening"],
        "Perpendicular"
    );
    assert_eq!(ask(&mut client, json!({ "action": "stop", "target": "deep" }))["found"], 1);
    let last = objects(&client.close().join("\n"));
    assert!(last.len() == 1 && last[0]["stopped"] == true && last[0]["exact"] == false, "{last:?}");
}

#[test]
fn a_saved_game_comes_back_whole_and_a_stale_save_replaces_nothing() {
    let folder = Folder::new();
    let mut client = folder.talk("");
    let save = |game, revision: &Value| json!({ "action": "save", "name": "a", "game": game, "revision": revision, "state": [7] });
    let first = ask(&mut client, save("1. f5 {good} d6 (1... f6)", &Value::Null));
    let second = ask(&mut client, save("1. f5 {good} d6 (1... f6) 2. c3", &first["revision"]));
    let stale = ask(&mut client, save("f5f4", &first["revision"]));
    assert!(second["name"] == "a" && stale["name"].as_str().is_some_and(|it| it != "a"));
    let loaded = ask(&mut client, json!({ "action": "load", "name": "a" }));
    assert_eq!((&loaded["state"], &loaded["revision"]), (&json!([7]), &second["revision"]));
    assert_eq!(loaded["game"]["variations"][0]["moves"], json!(["f6"]));

    folder.write("data/board/game-a.json", r#"{"outflank_board":3}"#);
    assert_ne!(ask(&mut client, save("f5", &second["revision"]))["name"], "a");
    let listed = ask(&mut client, json!({ "action": "saved" }));
    assert!(
        listed["count"] == 3
            && listed.to_string().contains("version 3, but this release reads up to 2")
    );
}

#[test]
fn the_board_refuses_what_it_cannot_open_before_it_listens() {
    let folder = Folder::new();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    folder.run(&format!("gui --no-open --port {port}")).fails_with(&format!("port {port}: "));
    folder.run("gui --no-open f5f5").fails_with("move 2");
    folder.run("gui --no-open --archive nowhere").fails_with("nowhere");
}

#[test]
fn a_review_takes_the_book_and_the_default_depth_whatever_the_level() {
    let folder = Folder::new();
    let mut client = folder.talk("--level 1");
    let mut review = |mut request: Value| {
        request["action"] = "review".into();
        ask(&mut client, request)["moves"].take()
    };
    assert_eq!(review(json!({ "game": "f5d6", "depth": 2 }))[1]["book"], true);
    assert_eq!(review(json!({ "game": "f5d6", "depth": 2, "book": false }))[1]["book"], false);
    let endgame = format!("{B} g7");
    let by_command = folder.run_with("review --json", &[&endgame]).ok().json().remove(0);
    assert_eq!(review(json!({ "game": endgame })), by_command["moves"]);
}

#[cfg(target_os = "linux")]
#[test]
fn reading_many_games_takes_a_small_multiple_of_the_answer_in_memory() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let mut command = Command::new(PROGRAM);
    command.args(["json", "--hash", "1"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let status = format!("/proc/{}/status", child.id());
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let game = random_game(0, &mut fastrand::Rng::with_seed(1)).transcript() + "\n";
    // Returns the length of the answer and the most memory used so far, both in bytes.
    let mut read = |games: usize| {
        writeln!(input, "{}", json!({ "action": "read", "text": game.repeat(games) })).unwrap();
        let answer = answers.next().unwrap().unwrap();
        let status = std::fs::read_to_string(&status).unwrap();
        let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
        (answer.len(), 1024 * peak.parse::<usize>().unwrap())
    };
    let (_, before) = read(1);
    let (answer, after) = read(10_000);
    assert!(answer > 4_000_000 && after - before < 6 * answer, "{answer}: {before} to {after}");
    drop(input);
    child.wait().unwrap();
}

#[test]
fn win_loss_draw_is_the_commands_and_is_null_until_it_is_proven() {
    let folder = Folder::new();
    let mut client = folder.talk("--depth 1");
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..20 {
        let game = random_game(12, &mut rng).transcript();
        let exact = ask(&mut client, json!({ "position": game, "solve": true }));
        let expected = match exact["score"].as_i64().unwrap() {
            ..0 => "loss",
            0 => "draw",
            1.. => "win",
        };
        let answer = ask(&mut client, json!({ "position": game, "wld": true }));
        assert_eq!(answer["wld"], expected, "{game}");
        assert!(answer["exact"] == false || answer["score"] == exact["score"], "{answer}");
    }
    let row = folder.run_with("solve --wld --json", &[B]).ok().json().remove(0);
    let answer = ask(&mut client, json!({ "position": B, "wld": true, "book": true }));
    for key in ["wld", "score", "exact", "confidence"] {
        assert_eq!(answer[key], row[key], "{key}");
    }
    let unproven = ask(&mut client, json!({ "position": "f5", "wld": true, "depth": 4 }));
    assert_eq!((unproven.get("wld"), &unproven["exact"]), (Some(&Value::Null), &json!(false)));
}

#[test]
fn a_static_evaluation_is_the_librarys_and_exact_only_after_the_end() {
    let mut engine = outflank::Engine::new(&outflank::Options::default().threads(1)).unwrap();
    let folder = Folder::new();
    let mut client = folder.talk("");
    let mut rng = fastrand::Rng::with_seed(3);
    for empties in [60, 41, 20, 3, 0] {
        let game = random_game(empties, &mut rng);
        let answer =
            ask(&mut client, json!({ "action": "evaluate", "position": game.transcript() }));
        let expected = engine.evaluate(&game.position()).discs();
        assert!((answer["score"].as_f64().unwrap() - expected).abs() < 0.006, "{answer}");
        assert_eq!(answer["exact"], game.position().is_over());
    }
}

#[test]
fn only_the_named_moves_are_considered_and_later_searches_see_all_again() {
    let folder = Folder::new();
    let mut client = folder.talk("--threads 1");
    let among = json!(["G7", "c2", "b8"]);
    let request = json!({ "position": B, "solve": true, "among": among, "moves": "all" });
    let answer = ask(&mut client, request);
    let scored = answer["moves"].as_array().unwrap().iter();
    let scored: Value = scored.map(|it| json!([it["move"], it["score"]])).collect();
    assert_eq!(scored, json!([["c2", 0], ["g7", -4], ["b8", -24]]));

    // With so many empties, these searches share one table.
    let game = random_game(16, &mut fastrand::Rng::with_seed(4)).transcript();
    let all = folder.run_with("solve --moves all --json", &[&game]).ok().json().remove(0);
    let worst = all["moves"].as_array().unwrap().last().unwrap();
    assert_ne!(worst["score"], all["score"]);
    let request = json!({ "position": game, "solve": true, "among": [worst["move"]] });
    assert_eq!(ask(&mut client, request)["score"], worst["score"]);
    assert_eq!(ask(&mut client, json!({ "position": game, "solve": true }))["score"], all["score"]);

    let from_book = json!({ "position": "f5", "depth": 2, "book": true, "among": ["f4"] });
    assert_eq!(ask(&mut client, from_book)["move"], "f4");
    for (among, cause) in [
        (json!([]), "`among`: expected at least one move"),
        (json!(["f5", "a1"]), "`among`: a1 flips nothing"),
        (json!(["z9"]), "`among`: `z9` is not a square"),
        (json!(["pass"]), "`among`: "),
    ] {
        let answer = ask(&mut client, json!({ "among": among }));
        assert!(answer["error"].as_str().unwrap().starts_with(cause), "{answer}");
    }
}

/// The ids of the final answers among some lines.
fn final_ids(lines: &[String]) -> Value {
    let finals = objects(&lines.join("\n")).into_iter().filter(|it| it["progress"] != true);
    finals.map(|it| it["id"].clone()).collect()
}

#[test]
fn a_short_search_waits_for_no_long_one_unless_it_has_no_id() {
    for threads in [1, 2] {
        let folder = Folder::new();
        let mut client = folder.talk(&format!("--threads {threads}"));
        client.send(r#"{"id": "deep", "solve": true}"#);
        client.send(r#"{"depth": 2}"#);
        for short in [
            json!({ "id": 1, "depth": 1 }),
            json!({ "id": 2, "action": "evaluate" }),
            json!({ "id": 3, "position": B, "level": 8 }),
            json!({ "id": 4, "nodes": 100 }),
        ] {
            assert_eq!(ask(&mut client, short.clone())["id"], short["id"]);
        }
        client.send(r#"{"id": "stop", "action": "stop"}"#);
        assert_eq!(final_ids(&client.close()), json!(["stop", "deep", null]));
    }
}

#[test]
fn waiting_requests_start_by_priority_and_then_in_order() {
    let folder = Folder::new();
    let mut client = folder.talk("--threads 1");
    ask(&mut client, json!({ "id": "deep", "solve": true, "progress": true }));
    for (id, priority) in [(1, json!(-1)), (2, json!(null)), (3, json!(5)), (4, json!(5))] {
        client.send(&json!({ "id": id, "depth": 11, "priority": priority }).to_string());
    }
    client.send(r#"{"id": "bad", "priority": 0.5}"#);
    client.send(r#"{"id": "stop", "action": "stop", "target": "deep"}"#);
    assert_eq!(final_ids(&client.close()), json!(["bad", "stop", "deep", 3, 4, 2, 1]));
}

#[test]
fn many_short_searches_come_back_in_order_with_the_commands_labels() {
    let mut rng = fastrand::Rng::with_seed(5);
    let games: Vec<_> =
        (0..4000).map(|_| random_game(rng.u32(..60), &mut rng).transcript()).collect();
    let folder = Folder::new();
    folder.write("games", games.join("\n"));
    let rows = folder.run("analyze games --depth 3 --threads 1 --json").ok().json();
    let request = |(id, game)| format!("{}\n", json!({ "id": id, "position": game, "depth": 3 }));
    let requests: String = games.iter().enumerate().map(request).collect();
    let answers = folder.feed("json --threads 4", &[], requests).ok().json();
    assert_eq!((answers.len(), rows.len()), (games.len(), games.len()));
    for (id, (answer, row)) in answers.iter().zip(rows).enumerate() {
        assert_eq!(answer["id"], id);
        for key in ["board", "pv", "score", "exact", "nodes"] {
            assert_eq!(answer[key], row[key], "{key} of {answer}");
        }
    }
}

#[test]
fn longer_searches_that_run_side_by_side_are_heard_one_after_the_other() {
    let mut rng = fastrand::Rng::with_seed(6);
    let games: Vec<_> =
        (0..40).map(|_| random_game(rng.u32(15..18), &mut rng).transcript()).collect();
    let folder = Folder::new();
    folder.write("games", games.join("\n"));
    let rows = folder.run("solve games --json").ok().json();
    let request = |(id, game)| match id % 9 {
        8 => json!({ "id": id, "position": game, "action": "move", "depth": 20 }),
        _ => json!({ "id": id, "position": game, "solve": true, "progress": true }),
    };
    let requests = games.iter().enumerate().map(request).map(|it| format!("{it}\n"));
    let messages = folder.feed("json --threads 3", &[], requests.collect::<String>()).ok().json();
    assert!(messages.is_sorted_by_key(|message| message["id"].as_u64()));
    let finals = messages.iter().filter(|it| it["progress"] != true);
    let scores: Vec<_> = finals.map(|it| (&it["score"], &it["exact"])).collect();
    assert_eq!(scores, rows.iter().map(|it| (&it["score"], &it["exact"])).collect::<Vec<_>>());
}

#[test]
fn a_longer_search_is_never_answered_before_an_earlier_short_one() {
    let request = |id| match id % 8 {
        6 => json!({ "id": id, "action": "move", "level": 0 }),
        7 => json!({ "id": id, "position": "f5f5" }),
        _ => json!({ "id": id, "position": "f5d6", "depth": 7, "moves": "all" }),
    };
    let requests: String = (0..80).map(|id| format!("{}\n", request(id))).collect();
    let answers = Folder::new().feed("json --threads 2", &[], requests).ok().json();
    let ids: Vec<_> = answers.iter().map(|answer| answer["id"].as_u64().unwrap()).collect();
    assert_eq!(ids.len(), 80);
    for (at, id) in ids.iter().enumerate().filter(|(_, id)| *id % 8 >= 6) {
        assert!(ids[at..].iter().all(|later| later >= id), "{ids:?}");
    }
}

#[test]
fn a_backup_is_input_to_any_command_and_recovers_without_replacing_a_game() {
    let first = Folder::new();
    let mut client = first.talk("");
    for (name, game) in [("a", "1. f5 {good} d6"), ("b", "f5f6")] {
        ask(&mut client, json!({ "action": "save", "name": name, "game": game, "state": [7] }));
    }
    let backup = ask(&mut client, json!({ "action": "backup" }));
    let read = ask(&mut client, json!({ "action": "read", "base64": backup["base64"] }));
    assert_eq!((&backup["count"], &read["unreadable"]), (&json!(2), &json!(0)));
    assert_eq!(read["games"][0]["annotations"][0]["comment"], "good");

    let second = Folder::new();
    let mut client = second.talk("");
    ask(&mut client, json!({ "action": "save", "name": "b", "game": "f5f4" }));
    let recover = json!({ "action": "recover", "base64": backup["base64"] });
    assert_eq!(ask(&mut client, recover.clone()), json!({ "id": null, "added": 2, "known": 0 }));
    assert_eq!(ask(&mut client, recover), json!({ "id": null, "added": 0, "known": 2 }));
    assert_eq!(first.bytes("data/board/game-a.json"), second.bytes("data/board/game-a.json"));
    assert!(second.text("data/board/game-b.json").contains("f4"));
    assert_eq!(ask(&mut client, json!({ "action": "saved" }))["count"], 3);
    let other = ask(&mut client, json!({ "action": "recover", "base64": "ZjVkNgo=" }));
    assert_eq!(other.get("added"), Some(&Value::Null));
}

#[test]
fn files_that_are_sent_become_the_archive_unless_they_have_no_game() {
    let folder = Folder::new();
    let mut client = folder.talk("--depth 1");
    let open = |contents: &[&str]| {
        let file = |(at, base64)| json!({ "name": format!("{at}.txt"), "base64": base64 });
        let files: Value = contents.iter().enumerate().map(file).collect();
        json!({ "action": "open_archive", "files": files })
    };
    // These are `f5d6`, `f5f5` and `f5d6c3`.
    let [good, bad, longer] = ["ZjVkNgo=", "ZjVmNQo=", "ZjVkNmMzCg=="];
    let opened = ask(&mut client, open(&[good, bad, longer]));
    assert_eq!(opened, json!({ "id": null, "games": 2, "unreadable": 1 }));
    assert!(ask(&mut client, open(&[bad]))["error"].as_str().unwrap().contains("move 2"));
    let explored = ask(&mut client, json!({ "action": "explore", "position": "f5", "depth": 1 }));
    assert_eq!((&explored["games"], &explored["moves"][0]["move"]), (&json!(2), &json!("d6")));
}
