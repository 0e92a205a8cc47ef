//! Opt-in: real programs from Debian's `quarry`, `grhino`, `xvfb` and `xdotool`.

use crate::support::*;

const RHINO: &str = "/usr/games/gtp-rhino";

#[test]
#[ignore = "needs quarry, grhino, xvfb and xdotool"]
fn quarry_plays_a_timed_game_to_the_end() {
    let folder = Folder::new();
    let engine = |name: &str, command: &str| {
        format!(
            "[GTP Engine \"{name}\"]\nName = \"{name}\"\nCommand line = \"{command}\"\nSupported games = \"Reversi\"\n"
        )
    };
    let game = "[New Game Parameters]\nGame = \"Reversi\"\nBlack is computer = true\nEngine playing black = \"A\"\nWhite is computer = true\nEngine playing white = \"B\"\n";
    let clock =
        "[New Reversi Game Parameters]\nTime control type = 1\nTime limit for game = 00:10\n";
    folder.write(
        ".quarry",
        [
            &engine("A", &format!("{PROGRAM} --threads 1 --move-time 0.05 --log talk.txt")),
            &engine("B", &format!("{RHINO} -l 1")),
            game,
            clock,
        ]
        .concat(),
    );
    // Quarry gives no sign of its state, so this waits until the engine's log stops growing.
    let script = r#"/usr/games/quarry & quarry=$!; sleep 4
        xdotool mousemove 100 100 key alt+n sleep 2 key alt+f sleep 2 key alt+p
        until [ "$(wc -c <talk.txt)" = "${size:-none}" ]; do size=$(wc -c <talk.txt); sleep 4; done
        xdotool key ctrl+s sleep 3 key ctrl+a type "$HOME/game.sgf"; xdotool key Return sleep 2; kill $quarry"#;
    let mut command = std::process::Command::new("timeout");
    command
        .args(["120", "xvfb-run", "-a", "sh", "-c", script])
        .env("HOME", folder.path(""))
        .env("LC_ALL", "C")
        .current_dir(folder.path(""));
    let output = command.output().unwrap();
    assert!(
        folder.text("game.sgf").contains("RE[B+")
            && folder.text("talk.txt").contains("> time_left black"),
        "{output:?}"
    );
    assert_eq!(folder.run("convert game.sgf --to json").ok().json()[0]["finished"], true);
}

#[test]
#[ignore = "needs grhino"]
fn the_referee_drives_gtp_rhino_without_a_forfeit() {
    let engines = [
        "--engine",
        &format!("\"{PROGRAM}\" --depth 6 --threads 1"),
        "--engine",
        &format!("{RHINO} -l 1 -b 0"),
    ];
    let result = Folder::new()
        .run_with("match --json --games 10 --seed 1 --time 600", &engines)
        .ok()
        .json()
        .remove(0);
    assert!(
        result["winner"] == "Outflank"
            && result["players"][0]["forfeits"] == 0
            && result["players"][1]["forfeits"] == 0,
        "{result}"
    );
}
