//! The driver's commands in GTP.

use std::time::{Duration, Instant};

use outflank_core::error::{Result, excerpt};

use super::{Driver, OUTFLANK};
use crate::arena::findings::Findings;
use crate::arena::process::Fault;
use crate::{Color, Game, Move, TimeControl};

/// Once a GTP reply has begun in time, its remaining lines may take this long.
const TIME_TO_END_A_REPLY: Duration = Duration::from_secs(1);

impl Driver<'_> {
    /// Tests whether `time_left` accepts a fraction of a second. The test can crash an engine, so
    /// this process must not play a game afterwards.
    pub(in crate::arena) fn try_fractions(&mut self) -> bool {
        self.takes_time_left && matches!(self.ask("time_left black 9.5 0"), Ok(Ok(_)))
    }

    /// The text of the next GTP reply, or the engine's refusal.
    pub(super) fn reply(&mut self, deadline: Instant) -> Result<Result<String, String>, Fault> {
        // An engine may print a banner or other text before the reply.
        let first = loop {
            let line = self.process.receive(deadline)?;
            if line.starts_with(['=', '?']) {
                break line;
            }
        };
        let heard_at = self.process.heard_at;
        let deadline = deadline.max(heard_at + TIME_TO_END_A_REPLY);
        while !self.process.receive(deadline)?.trim().is_empty() {}
        // The engine's clock stops at the first line of its reply.
        self.process.heard_at = heard_at;
        let text = first[1..].trim().to_owned();
        Ok(if first.starts_with('=') { Ok(text) } else { Err(text) })
    }

    fn ask(&mut self, command: &str) -> Result<Result<String, String>, Fault> {
        self.process.send(&format!("{command}\n"))?;
        self.reply(Instant::now() + self.patience)
    }

    /// Sends commands in one go, all of which must succeed.
    fn run_all(&mut self, commands: &[String]) -> Result<(), Fault> {
        self.process
            .send(&commands.iter().map(|command| format!("{command}\n")).collect::<String>())?;
        commands.iter().try_for_each(|command| {
            self.process.asked.clone_from(command);
            match self.reply(Instant::now() + self.patience)? {
                Ok(_) => Ok(()),
                Err(cause) => {
                    Err(Fault::Wrong(format!("it refused `{command}`: {}", excerpt(&cause))))
                }
            }
        })
    }

    pub(super) fn greet_gtp(&mut self) -> Result<(), Fault> {
        self.own_name = self.ask("name")?.unwrap_or_default();
        // Only engines that know several games have this command.
        self.ask("set_game Othello")?.ok();
        self.run_all(&["boardsize 8".into()])?;
        if let Some(depth) = self.contestant.depth
            && self.ask(&format!("outflank-set depth {depth}"))?.is_err()
        {
            return Err(Fault::Wrong(
                "GTP has no way to set its depth: give that in its command".into(),
            ));
        }
        if self.contestant.time.is_some() {
            self.takes_time_left = self.ask("time_left black 9 0")?.is_ok();
        }
        Ok(())
    }

    pub(super) fn new_game_in_gtp(&mut self) -> Result<(), Fault> {
        self.run_all(&["clear_board".into()])?;
        // A time of 0 would mean no limit, so we send at least 1. `time_left` gives the true time.
        let settings = match self.contestant.time {
            None => return Ok(()),
            Some(TimeControl::Game { main, increment }) => {
                format!("{} {} 0", self.seconds(main, 1), self.seconds(increment, 0))
            }
            Some(TimeControl::PerMove(time)) => format!("0 {} 1", self.seconds(time, 1)),
        };
        // A refusal is ignored. The referee keeps time even for an engine that does not support
        // clocks.
        self.ask(&format!("time_settings {settings}")).map(drop)
    }

    /// The score and depth of a GTP engine's last move. Only Outflank can report them. Asking ends
    /// its pondering, so this is called only when the engine is next needed.
    pub(in crate::arena) fn last_findings(&mut self) -> Result<Option<Findings>, Fault> {
        if self.speaks_nboard || self.own_name != OUTFLANK {
            return Ok(None);
        }
        Ok(self.ask("outflank-hints last")?.ok().map(|reply| Findings::of_gtp(&reply)))
    }

    /// Sends the moves that the engine does not know yet, and the time that it has left.
    pub(super) fn send_moves_to_gtp(
        &mut self,
        game: &Game,
        side: Color,
        left: Option<Duration>,
    ) -> Result<(), Fault> {
        let news = game.turns().skip(self.told).filter(|&(_, played)| played != Move::Pass);
        let mut commands: Vec<_> =
            news.map(|(position, played)| format!("play {} {played}", position.side())).collect();
        if let Some(left) = left.filter(|_| self.takes_time_left).map(|left| left.as_secs_f64()) {
            let moves = u8::from(matches!(self.contestant.time, Some(TimeControl::PerMove(_))));
            let left = match self.contestant.takes_fractions {
                true => format!("{left:.3}"),
                false => left.floor().to_string(),
            };
            commands.push(format!("time_left {side} {left} {moves}"));
        }
        self.run_all(&commands)
    }
}
