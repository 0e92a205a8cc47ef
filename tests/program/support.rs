//! Runs the program in a scratch folder, at once or line by line.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_outflank");
/// Only a hang takes this long. No test measures speed.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// White to move: h1 -4, g4 -6, h3 -8, d7 -10, g1 -22.
pub const A: &str = "OXXOO---OOXOOOXOOOOXOXO-XXOOOX-XXXOOOXXXXXXXOXXXXXX-OOOXXXXOOO-O O";
/// White to move: h8 +6, e8 +2, c2 0, g7 -4, f8 -18, b8 -24.
pub const B: &str = "-OOOO-OX-O-OOOXXXXOXXXOXXOXOXOOXXXOXOXOOXXXXXXOOXXXXXX-X--OX---- O";
/// Black must pass, for -26.
pub const C: &str = "----X-XXXXXXXX-X-XXXOXXXOOOOXOXXOOOXXXXXOOXOOOOXOOXOOXOXOOOOOOOO X";
/// After this Black must pass, and White has b4 and d6.
pub const BEFORE_PASS: &str = "d3c3e6d2d1e1b3c1";
/// Over at 1 disc to 24, with 39 empties.
pub const EARLY_END: &str = "f5f4e3d6g4h4g5g6f6e6c7d2c3b8e1b2b4c1g7h8a5";

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:?}");
        self
    }

    /// Checks that it failed in good order, and named the cause.
    #[track_caller]
    pub fn fails_with(self, cause: &str) -> Self {
        assert!(matches!(self.code, Some(1 | 2)) && self.err.contains(cause), "{cause}: {self:?}");
        self
    }

    pub fn json(&self) -> Vec<Value> {
        objects(&self.out)
    }
}

pub fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_default()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// `words` are split at spaces, and each of `more` is one argument.
    pub fn command(&self, words: &str, more: &[&str]) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(words.split_whitespace()).args(more).current_dir(self.0.path());
        command.env("OUTFLANK_DATA", self.path("data")).env_remove("RUST_LOG");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn feed(&self, words: &str, more: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(words, more).spawn().unwrap();
        let (mut pipe, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || pipe.write_all(&input));
        let output = child.wait_with_output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { code: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
    }

    pub fn run(&self, words: &str) -> Ran {
        self.feed(words, &[], "")
    }

    pub fn run_with(&self, words: &str, more: &[&str]) -> Ran {
        self.feed(words, more, "")
    }

    pub fn talk(&self, words: &str) -> Client {
        let mut child = self.command(words, &[]).spawn().unwrap();
        let (sender, lines) = channel();
        let (out, err) = (
            BufReader::new(child.stdout.take().unwrap()),
            BufReader::new(child.stderr.take().unwrap()),
        );
        // Some clients read stderr as protocol, so these tests do too.
        let errors = sender.clone();
        std::thread::spawn(move || {
            out.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        std::thread::spawn(move || {
            err.lines().map_while(Result::ok).try_for_each(|line| errors.send(line))
        });
        Client { child, lines }
    }
}

pub struct Client {
    pub child: Child,
    lines: Receiver<String>,
}

impl Client {
    pub fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{text}\n").as_bytes()).unwrap();
    }

    #[track_caller]
    pub fn line(&mut self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("the engine went silent")
    }

    /// The lines up to and including the first that starts with `start`.
    #[track_caller]
    pub fn until(&mut self, start: &str) -> Vec<String> {
        let mut lines = vec![self.line()];
        while !lines[lines.len() - 1].starts_with(start) {
            lines.push(self.line());
        }
        lines
    }

    /// One GTP reply, with its mark.
    #[track_caller]
    pub fn reply(&mut self) -> String {
        let lines: Vec<_> =
            std::iter::repeat_with(|| self.line()).take_while(|line| !line.is_empty()).collect();
        lines.join("\n").trim_end().to_owned()
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str) -> String {
        self.send(command);
        self.reply()
    }

    /// Ends the input, and returns whatever else the engine says before it exits.
    pub fn close(mut self) -> Vec<String> {
        self.child.stdin.take();
        wait_for(|| self.child.try_wait().unwrap().is_some());
        assert!(self.child.wait().unwrap().success());
        self.lines.iter().collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// Sends a request of the JSON dialect, and returns the next message.
pub fn ask(client: &mut Client, request: Value) -> Value {
    client.send(&request.to_string());
    serde_json::from_str(&client.line()).unwrap()
}

#[track_caller]
pub fn wait_for(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A game of random moves, stopped at `empties` or at its end.
pub fn random_game(empties: u32, rng: &mut fastrand::Rng) -> outflank::Game {
    let mut game = outflank::Game::default();
    while game.position().empties() > empties
        && let Some(played) = rng.choice(game.position().legal_moves().collect::<Vec<_>>())
    {
        game.play(played).unwrap();
    }
    game
}

/// The game as NBoard sends it.
pub fn ggf(game: &outflank::Game) -> String {
    let turns = game.positions().zip(game.moves()).map(|(position, played)| {
        format!(
            "{}[{}]",
            if position.side() == outflank::Color::Black { 'B' } else { 'W' },
            played.to_string().replace("pass", "PA")
        )
    });
    format!(
        "(;GM[Othello]BO[8 {}]{};)",
        game.start().to_string().replace('X', "*"),
        turns.collect::<String>()
    )
}
