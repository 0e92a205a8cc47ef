//! The driver's commands in NBoard's protocol.

use std::time::{Duration, Instant};

use outflank_core::error::Result;

use super::{Driver, OUTFLANK};
use crate::arena::deepening::{self, Allowance};
use crate::arena::findings::{Findings, NboardSearch};
use crate::arena::process::Fault;
use crate::record::Record;
use crate::{Color, Game};

/// NBoard engines need a depth even on a clock.
const NO_DEPTH_LIMIT: u32 = 60;
/// A game that is in no book, for testing whether an NBoard engine obeys its clock. The engine gets
/// `TRIAL_CLOCK` on its clock, and must move within `TRIAL_LIMIT`.
const TRIAL_GAME: &str = "d3e3f6c6f2f5d6c2e6c5f4d7c4b5b3f3e2";
const TRIAL_CLOCK: Duration = Duration::from_secs(1);
const TRIAL_LIMIT: Duration = Duration::from_secs(2);

impl Driver<'_> {
    /// Tests whether an NBoard engine with no depth limit keeps thinking when its time is up. It
    /// may still be thinking afterwards, so this process must not then play a game.
    pub(in crate::arena) fn ignores_clock(&mut self) -> Result<bool> {
        if !self.speaks_nboard || self.contestant.depth.is_some() || self.own_name == OUTFLANK {
            return Ok(false);
        }
        let outcome = self.think(&TRIAL_GAME.parse()?, Some(TRIAL_CLOCK), TRIAL_LIMIT);
        Ok(matches!(outcome, Err(Fault::Silent)))
    }

    pub(super) fn greet_nboard(&mut self) -> Result<(), Fault> {
        let depth = self.contestant.depth.unwrap_or(NO_DEPTH_LIMIT);
        self.synchronise(&format!("nboard 2\nset depth {depth}\n"))
    }

    /// Sends NBoard lines, and waits until the engine has dealt with them.
    fn synchronise(&mut self, lines: &str) -> Result<(), Fault> {
        self.pings += 1;
        self.process.send(&format!("{lines}ping {}\n", self.pings))?;
        let pong = format!("pong {}", self.pings);
        let deadline = Instant::now() + self.patience;
        loop {
            let line = self.process.receive(deadline)?;
            if line.trim() == pong {
                return Ok(());
            }
            if let Some(name) = line.trim().strip_prefix("set myname ") {
                self.own_name = name.into();
            }
        }
    }

    /// Asks an NBoard engine for its move. In that protocol the engine names the move without
    /// playing it.
    pub(super) fn go(
        &mut self,
        empties: u32,
        deadline: Instant,
    ) -> Result<(String, Findings), Fault> {
        self.process.send("go\n")?;
        let mut search = NboardSearch::default();
        loop {
            let line = self.process.receive(deadline)?;
            if let Some((answer, findings)) = search.read(&line, empties) {
                return Ok((answer.to_owned(), findings));
            }
        }
    }

    /// Asks an NBoard engine for ever deeper searches, and returns the last that it finishes.
    pub(super) fn deepen(
        &mut self,
        empties: u32,
        allowance: Allowance,
        deadline: Instant,
    ) -> Result<(String, Findings), Fault> {
        let started = Instant::now();
        let mut deepest = None;
        for depth in deepening::depths(empties) {
            self.process.send(&format!("set depth {depth}\n"))?;
            let end = if deepest.is_some() { started + allowance.end } else { deadline };
            match self.go(empties, end) {
                Err(Fault::Silent) if deepest.is_some() => {
                    // A ping stops the search.
                    self.synchronise("")?;
                    break;
                }
                found => deepest = Some(found?),
            }
            if started.elapsed() >= allowance.last_start {
                break;
            }
        }
        deepest.filter(|_| self.process.heard_at <= deadline).ok_or(Fault::Silent)
    }

    /// Sends the whole game, with the time that is left as its clock. This way it does not matter
    /// how the engine counts increments or the times of earlier moves.
    pub(super) fn send_game_to_nboard(
        &mut self,
        game: &Game,
        left: Option<Duration>,
    ) -> Result<(), Fault> {
        // Other engines get whole seconds, since they read the number before a `.` in a GGF clock
        // as days.
        let in_millis = |left: Duration| Duration::from_millis(left.as_millis().max(1) as u64);
        let clock = left.map_or("0".into(), |left| self.seconds(in_millis(left), 1));
        let mut record = Record::from(game.clone());
        [record.black, record.white] = Color::BOTH.map(|color| color.to_string());
        record.clocks = [clock.clone(), clock];
        // Other engines are told at least one second. If less is left, the difference is recorded
        // as time spent on their last move.
        if let Some(left) = left.filter(|_| self.own_name != OUTFLANK) {
            let lacking = Duration::from_secs(1).saturating_sub(in_millis(left));
            record.seconds[game.position().side() as usize] = lacking.as_secs_f64();
        }
        self.synchronise(&format!("set game {}\n", record.to_ggf()))
    }
}
