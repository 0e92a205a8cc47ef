//! An engine's process, talked to line by line and never waited for beyond a deadline.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use super::contestant::Contestant;
use super::guard::Guard;
use crate::error::{At, Result};
use crate::protocol::LineReader;
use crate::search::Stop;

/// More output than this in answer to one request is a flood.
const MOST_BYTES: usize = 4 << 20;
const MOST_LINES: usize = 50_000;

/// Why an engine gave no usable answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(super) enum Fault {
    #[error("it did not answer in time")]
    Silent,
    #[error("it exited")]
    Died,
    #[error("it flooded its output")]
    Flood,
    #[error("{0}")]
    Wrong(String),
    /// The match is ending; the engine is not to blame.
    #[error("the match was interrupted")]
    Interrupted,
}

pub(super) struct Process<'a> {
    system: std::process::Child,
    /// Each line with its time of arrival; none for a line that is too long.
    lines: Receiver<Option<(String, Instant)>>,
    /// Lines and bytes received since the last request.
    received: (usize, usize),
    /// When the latest line arrived.
    pub(super) heard_at: Instant,
    guard: &'a Guard,
    stop: &'a Stop,
}

impl<'a> Process<'a> {
    pub(super) fn start(contestant: &Contestant, guard: &'a Guard, stop: &'a Stop) -> Result<Self> {
        let program = Path::new(&contestant.command[0]);
        // A relative path means the same on every system: from our folder, or else the engine's.
        let places = [
            Some(program.to_owned()),
            contestant.folder.as_ref().map(|folder| folder.join(program)),
        ];
        let found = places
            .into_iter()
            .skip(usize::from(program.components().count() == 1))
            .flatten()
            .find(|path| path.is_file());
        let mut command = Command::new(
            found.and_then(|path| std::path::absolute(path).ok()).unwrap_or(program.into()),
        );
        let errors =
            if log::log_enabled!(log::Level::Debug) { Stdio::inherit() } else { Stdio::null() };
        command
            .args(&contestant.command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(errors);
        if let Some(folder) = &contestant.folder {
            std::fs::read_dir(folder).at(folder.display())?;
            command.current_dir(folder);
        }
        let mut system = guard.spawn(&mut command)?;
        let (sender, lines) = sync_channel(64);
        let output = system.stdout.take().map(LineReader::new);
        let process =
            Self { system, lines, received: (0, 0), heard_at: Instant::now(), guard, stop };
        std::thread::Builder::new().spawn(move || {
            let Some(mut output) = output else { return };
            while let Ok(Some((line, _))) = output.next() {
                if sender.send((line.len() < 1 << 16).then(|| (line, Instant::now()))).is_err() {
                    break;
                }
            }
        })?;
        Ok(process)
    }

    /// Sends lines, each with its end.
    pub(super) fn send(&mut self, lines: &str) -> Result<(), Fault> {
        log::debug!("to {}: {}", self.system.id(), lines.trim_end());
        self.received = (0, 0);
        self.system
            .stdin
            .as_mut()
            .and_then(|input| input.write_all(lines.as_bytes()).ok())
            .ok_or(Fault::Died)
    }

    pub(super) fn receive(&mut self, deadline: Instant) -> Result<String, Fault> {
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.lines.recv_timeout(left.min(Duration::from_millis(50))) {
                _ if self.stop.is_stopped() => return Err(Fault::Interrupted),
                Ok(Some((_, arrived))) if arrived > deadline => return Err(Fault::Silent),
                Ok(Some((line, arrived)))
                    if self.received.0 < MOST_LINES && self.received.1 < MOST_BYTES =>
                {
                    log::debug!("from {}: {line}", self.system.id());
                    (self.received, self.heard_at) =
                        ((self.received.0 + 1, self.received.1 + line.len()), arrived);
                    return Ok(line);
                }
                Ok(_) => return Err(Fault::Flood),
                Err(RecvTimeoutError::Disconnected) => return Err(Fault::Died),
                Err(RecvTimeoutError::Timeout) if left.is_zero() => return Err(Fault::Silent),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    /// Gives a healthy engine a moment to save its files and leave.
    pub(super) fn dismiss(mut self) {
        let deadline = Instant::now() + Duration::from_millis(500);
        if self.send("quit\n").is_ok() {
            self.system.stdin.take();
            while self.receive(deadline).is_ok() {}
        }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        self.guard.end(&mut self.system);
    }
}
