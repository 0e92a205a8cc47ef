//! The examples of `protocol.md`; and for the dialects of GUIs, bad lines, and random sessions.

use std::time::Duration;

use fastrand::Rng;
use outflank::{Game, Move, Position};

use crate::support::*;

/// `…` in the pattern stands for any text.
fn fits(pattern: &str, line: &str) -> bool {
    match pattern.split_once('…') {
        None => pattern == line,
        Some((start, rest)) => line.strip_prefix(start).is_some_and(|line| {
            (0..=line.len()).any(|at| line.get(at..).is_some_and(|tail| fits(rest, tail)))
        }),
    }
}

#[test]
fn the_examples_in_the_contract_run() {
    let pages = [include_str!("../../protocol.md"), include_str!("exchanges.md")];
    let examples: Vec<_> = pages.iter().flat_map(|it| it.split("```exchange").skip(1)).collect();
    assert!(examples.len() >= 20);
    for example in examples {
        let folder = Folder::new();
        let mut client = folder.talk("--threads 1 --depth 4 --no-book");
        let mut skipping = false;
        for line in example.lines().skip(1).take_while(|line| !line.starts_with("```")) {
            match (&line[..1], line.get(2..).unwrap_or("")) {
                (">", command) => client.send(command),
                (_, "…") => skipping = true,
                (_, pattern) => loop {
                    let actual = client.line();
                    if fits(pattern, actual.trim_end()) {
                        skipping = false;
                        break;
                    }
                    assert!(skipping, "expected `{pattern}`, got `{actual}` in:{example}");
                },
            }
        }
        assert_eq!(client.close(), [""; 0], "in:{example}");
    }
}

#[test]
fn the_contract_names_every_gtp_command() {
    for command in Folder::new().talk("").ask("list_commands")[2..].lines() {
        assert!(include_str!("../../protocol.md").contains(&format!("`{command}")), "{command}");
    }
}

#[test]
fn bad_lines_get_an_error_and_change_nothing() {
    let bad: [&[u8]; 9] = [
        b"play b",
        b"play b z9",
        b"play b f5 f4",
        b"play w e3",
        b"play b a1",
        b"play b pass",
        b"play b f\xff5",
        b"time_left b nan 0",
        &[b'x'; 200_000],
    ];
    let input = [bad.join(&b'\n').as_slice(), b"\noutflank-position # caf\xe9\n"].concat();
    let ran = Folder::new().feed("", &[], input).ok();
    let replies: Vec<_> = ran.out.split_terminator("\n\n").collect();
    assert!(
        replies.len() == bad.len() + 1
            && replies[..bad.len()].iter().all(|reply| reply.starts_with("? ")),
        "{replies:?}"
    );
    assert_eq!(
        (replies[bad.len()], ran.err.as_str()),
        (format!("= {}", Position::START).as_str(), "")
    );
}

#[test]
fn a_waiting_command_does_not_cut_a_search_short() {
    let ran = Folder::new().feed("--depth 10 --no-book", &[], "outflank-hints\nquit\nname\n").ok();
    assert!(ran.out.contains("depth 10") && !ran.out.contains("Outflank"));
}

#[test]
fn the_end_of_input_ends_pondering_and_open_analysis() {
    for command in ["genmove b", "outflank-analyze"] {
        let mut client = Folder::new().talk("--ponder --move-time 0.01");
        client.send(command);
        assert!(client.line().starts_with('='));
        assert_eq!(client.close().pop().unwrap(), "");
    }
}

#[test]
fn the_log_records_both_sides() {
    let folder = Folder::new();
    folder.feed("--log talk.txt", &[], "nboard 2\n").ok();
    assert_eq!(folder.text("talk.txt"), "> nboard 2\n< set myname Outflank\n");
}

const SESSIONS: u64 = 2000;
const NOISE: [&str; 5] = ["?", "set", "play", "ÿ\u{1}\t", "99999999999999999999999 x"];

/// Runs seeded sessions through one process, whose searches mostly outlast the gaps between lines.
fn sessions(options: &str, session: impl Fn(&mut Client, &mut Rng)) {
    let folder = Folder::new();
    let mut client = folder.talk(&format!("{options} --threads 2 --hash 4 --ponder --seed 1"));
    (0..SESSIONS).for_each(|seed| session(&mut client, &mut Rng::with_seed(seed)));
    assert_eq!(client.close(), [""; 0]);
}

fn dawdle(rng: &mut Rng) {
    std::thread::sleep(Duration::from_micros(rng.u64(..1500)));
}

fn is_allowed(position: &Position, name: &str) -> bool {
    let played: Move = name.parse().unwrap();
    position.play(played).is_ok() || (position.is_over() && played == Move::Pass)
}

#[test]
fn random_gtp_sessions_stay_in_step() {
    sessions("gtp", |client, rng| {
        let mut game = random_game(rng.u32(..60), rng);
        assert_eq!(client.ask(&format!("outflank-set_position {}", game.position())), "=");
        for id in 0..rng.u32(1..6) {
            let position = game.position();
            let commands = [
                "genmove",
                "genmove",
                "outflank-hints all",
                "outflank-solve",
                "outflank-analyze 2",
                "outflank-draw_line",
                "showboard",
                NOISE[rng.usize(..5)],
            ];
            let command = commands[rng.usize(..commands.len())];
            client.send(&format!(
                "{id} {}",
                command.replace("genmove", &format!("genmove {}", position.side()))
            ));
            dawdle(rng);
            client.send("# interrupt");
            let reply = client.reply();
            assert!(
                reply.starts_with(&format!(
                    "{}{id}",
                    if NOISE.contains(&command) { '?' } else { '=' }
                )),
                "{command}: {reply}"
            );
            if command == "genmove" {
                assert!(is_allowed(&position, &reply[3..]), "{position}: {reply}");
                if game.play(reply[3..].parse().unwrap()).is_err() {
                    break;
                }
            }
            assert_eq!(client.ask("outflank-position"), format!("= {}", game.position()));
        }
    });
}

#[test]
fn random_nboard_sessions_stay_in_step() {
    sessions("nboard", |client, rng| {
        let game = random_game(rng.u32(..60), rng);
        client.send(&format!("set game {}", ggf(&game)));
        for ping in 0..rng.u32(1..6) {
            let command = [
                "go",
                "go",
                "hint 4",
                "analyze",
                "set depth 60",
                "set depth 1",
                "set game (;GM[",
                "move Z9",
                NOISE[rng.usize(..5)],
            ][rng.usize(..9)];
            client.send(command);
            dawdle(rng);
            client.send(&format!("ping {ping}"));
            let lines = client.until(&format!("pong {ping}"));
            assert_eq!(
                lines.iter().filter(|line| line.starts_with("===")).count(),
                usize::from(command == "go")
            );
            for line in lines {
                match line.split(' ').collect::<Vec<_>>()[..] {
                    ["===", answer] | ["search" | "book", answer, _, _, _] => {
                        assert!(is_allowed(&game.position(), &answer[..2]), "{line}")
                    }
                    ["status" | "nodestats" | "analysis" | "pong", ..] => {}
                    _ => panic!("stray output: {line}"),
                }
            }
        }
    });
}

#[test]
fn random_cassio_sessions_stay_in_step() {
    sessions("cassio", |client, rng| {
        let game: Game = random_game(rng.u32(..60), rng);
        let (board, alpha) = (game.position().to_string().replace(' ', ""), rng.i32(-66..66));
        let window = format!("{board} {alpha} {}", alpha + rng.i32(1..130));
        let search = if rng.bool() {
            format!("midgame-search {window} {} 73", rng.u32(..30))
        } else {
            format!("endgame-search {window} {}", rng.u32(50..=100))
        };
        let before = [
            format!("feed-hash {window} 9 100 f5"),
            "empty-hash".into(),
            "init".into(),
            NOISE[rng.usize(..5)].into(),
        ];
        client
            .send(&format!("ENGINE-PROTOCOL {}\nENGINE-PROTOCOL {search}", before[rng.usize(..4)]));
        for _ in 0..rng.u32(..3) {
            dawdle(rng);
            client.send(["", "ENGINE-PROTOCOL get-search-infos"][rng.usize(..2)]);
        }
        client.send("ENGINE-PROTOCOL stop\nENGINE-PROTOCOL get-version");
        let lines = client.until("version:");
        assert_eq!(client.line(), "ready.");
        let (results, others): (Vec<_>, Vec<_>) =
            lines.iter().partition(|line| line.starts_with(&board));
        assert!(
            results.len() == 1 && is_allowed(&game.position(), &results[0][72..74]),
            "{lines:?}"
        );
        assert!(
            others.iter().all(|line| ["ready.", "ok.", "node ", "ERROR: ", "version:"]
                .iter()
                .any(|start| line.starts_with(start))),
            "{lines:?}"
        );
    });
}

#[test]
fn a_french_nboard_keeps_the_thread_of_the_game() {
    let script = "nboard 2\nset depth 1\nmove F5/0,00/1,5\nmove F4/4,35\ngo\n";
    let said = Folder::new().feed("--no-book", &[], script).ok().out;
    let played = &said.split("=== ").nth(1).unwrap()[..2];
    assert!(["C3", "D3", "E3", "F3", "G3"].contains(&played), "{said}");
}

#[test]
fn the_lower_of_the_level_and_nboards_depth_counts() {
    let reached = |options: &str, depths: &str| {
        let script =
            depths.split(' ').map(|depth| format!("set depth {depth}\n")).collect::<String>();
        let said = Folder::new()
            .feed(&format!("nboard --no-book {options}"), &[], script + "hint 1\n")
            .ok()
            .out;
        let last = said.lines().rfind(|line| line.starts_with("search")).unwrap();
        last.rsplit(' ').next().unwrap().parse::<u32>().unwrap()
    };
    let own = reached("--level 5", "60");
    let analysed = Folder::new().run("analyze f5 --level 5 --json").ok().json();
    assert!(own > 1 && analysed[0]["depth"] == own);
    assert_eq!([reached("--level 5", "1"), reached("--level 5", "1 9")], [1, own]);
    assert_eq!(reached("--depth 2", "7"), 7);
}

#[test]
fn cassios_quit_stops_a_search() {
    let mut client = Folder::new().talk("cassio --threads 1");
    let start = "---------------------------OX------XO---------------------------X";
    client
        .send(&format!("ENGINE-PROTOCOL endgame-search {start} -64 64 100\nENGINE-PROTOCOL quit"));
    assert!(client.until("bye bye.")[0].contains("@0%"));
}

#[test]
fn cassios_bounds_hold_the_value_and_settle_the_window() {
    let (mut client, mut rng) = (Folder::new().talk("cassio --threads 2"), Rng::with_seed(1));
    let mut engine = outflank::Engine::new(&outflank::Options::default().threads(1)).unwrap();
    for _ in 0..150 {
        let position = random_game(rng.u32(1..15), &mut rng).position();
        let value = engine.solve(&position).score().discs();
        let alpha = (value + f64::from(rng.i32(-8..4))).clamp(-64.0, 63.0);
        let beta = (alpha + f64::from(rng.i32(1..7))).min(64.0);
        let board = position.to_string().replace(' ', "");
        client.send(&format!("ENGINE-PROTOCOL endgame-search {board} {alpha} {beta} 100"));
        let result = client.until("ready.").remove(0);
        let (lower, upper) = result.split(", ").nth(4).unwrap().split_once(" <= v <= ").unwrap();
        let [lower, upper] = [lower, upper].map(|bound| bound[1..].parse::<f64>().unwrap());
        assert!(result.contains("@100%") && (lower..=upper).contains(&value), "{value}: {result}");
        assert!(lower == upper || lower >= beta || upper <= alpha, "{alpha} to {beta}: {result}");
    }
}
