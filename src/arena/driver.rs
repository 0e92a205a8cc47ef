//! Asks an engine for moves in GTP or NBoard's protocol. It uses only what every engine accepts:
//! lower case, no ids, no explicit pass in GTP, and no commands after the end of a game.

mod gtp;
mod nboard;

use std::time::{Duration, Instant};

use outflank_core::error::{Result, excerpt};

use super::contestant::Contestant;
use super::deepening::Allowance;
use super::findings::Findings;
use super::guard::Guard;
use super::process::{Fault, Process};
use crate::{Error, Game, Move, Stop};

/// The name that our own engine gives.
const OUTFLANK: &str = "Outflank";

pub(super) struct Driver<'a> {
    process: Process<'a>,
    contestant: &'a Contestant,
    /// The name that the engine gives itself.
    pub(super) own_name: String,
    pub(super) speaks_nboard: bool,
    /// How long the engine may take over any answer that is not on its clock.
    patience: Duration,
    /// How many moves of the game the engine knows, with passes.
    told: usize,
    takes_time_left: bool,
    pings: u64,
}

impl<'a> Driver<'a> {
    pub(super) fn start(
        contestant: &'a Contestant,
        patience: Duration,
        guard: &'a Guard,
        stop: &'a Stop,
    ) -> Result<Self> {
        let process = Process::start(contestant, guard, stop)?;
        let mut driver = Self {
            process,
            contestant,
            own_name: String::new(),
            speaks_nboard: contestant.speaks_nboard,
            patience,
            told: 0,
            takes_time_left: false,
            pings: 0,
        };
        driver.greet().map_err(Error::new)?;
        Ok(driver)
    }

    pub(super) fn dismiss(self) {
        self.process.dismiss();
    }

    /// Writes a time for this engine. Only Outflank is known to take fractions in every command,
    /// so other engines get whole seconds, rounded down, but at least `least`.
    fn seconds(&self, time: Duration, least: u64) -> String {
        match self.own_name.as_str() {
            OUTFLANK => time.as_secs_f64().to_string(),
            _ => time.as_secs().max(least).to_string(),
        }
    }

    fn greet(&mut self) -> Result<(), Fault> {
        self.speaks_nboard = self.speaks_nboard || self.answers_only_ping()?;
        if self.speaks_nboard { self.greet_nboard() } else { self.greet_gtp() }
    }

    /// Detects the protocol by sending one command of each. An NBoard engine ignores the GTP
    /// command and answers the ping. The GTP command also switches Edax from its console to GTP.
    fn answers_only_ping(&mut self) -> Result<bool, Fault> {
        self.process.send("protocol_version\nping 0\n")?;
        let deadline = Instant::now() + self.patience;
        loop {
            let line = self.process.receive(deadline)?;
            if line.trim() == "pong 0" {
                return Ok(true);
            }
            // Edax's console prints its prompt in front of the reply.
            if line.trim_start_matches('>').starts_with(['=', '?']) {
                return self.reply(deadline).map(|_| false);
            }
        }
    }

    pub(super) fn new_game(&mut self) -> Result<(), Fault> {
        self.told = 0;
        if self.speaks_nboard { Ok(()) } else { self.new_game_in_gtp() }
    }

    /// The engine's move, the time that it took, and what the engine said about it. The engine has
    /// `left` on its clock, and `limit` to answer.
    pub(super) fn think(
        &mut self,
        game: &Game,
        left: Option<Duration>,
        limit: Duration,
    ) -> Result<(Move, Duration, Findings), Fault> {
        let side = game.position().side();
        if self.speaks_nboard {
            self.send_game_to_nboard(game, left)?;
        } else {
            self.send_moves_to_gtp(game, side, left)?;
        }
        let started = Instant::now();
        let (answer, findings) = if self.speaks_nboard {
            let empties = game.position().empties();
            match self.contestant.time.zip(left).filter(|_| self.contestant.ignores_clock) {
                Some((control, left)) => {
                    self.deepen(empties, Allowance::of(control, left, empties), started + limit)?
                }
                None => self.go(empties, started + limit)?,
            }
        } else {
            self.process.send(&format!("genmove {side}\n"))?;
            let answer = self.reply(started + limit)?.map_err(|cause| {
                Fault::Wrong(format!("it refused `genmove`: {}", excerpt(&cause)))
            })?;
            (answer, Findings::default())
        };
        self.told = game.moves().len() + 1;
        let played = answer.parse().map_err(|_| {
            Fault::Wrong(format!("it answered {}, which is not a move", excerpt(&answer)))
        })?;
        Ok((played, self.process.heard_at.saturating_duration_since(started), findings))
    }
}
