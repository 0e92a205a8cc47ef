//! The games of one session, with the variations on them, and their saving.
//!
//! The rules of each game are those of [`LiveGame`].

mod names;
mod outcome;

use std::time::{Duration, Instant};

use outflank_core::error::Result;
use outflank_study::play::{Clocks, EarlyEnd, LiveGame, starts_pair};

use super::plan::is_variation;
use super::{Plan, RandomOpenings, SaveFile};
use crate::opening::Openings;
use crate::record::Record;
use crate::{Clock, Color, Game, IllegalMove, Move, Position, Scoring};

pub(super) const UNFINISHED: &str = "Finish this game of the match first.";

pub(crate) struct Session {
    pub(super) plan: Plan,
    /// The earlier games, and the variations on them.
    finished: Vec<Record>,
    /// The current game as it was opened. Its moves and clocks since then are in `live`.
    record: Record,
    pub(super) live: LiveGame,
    /// The states of the game that redo returns to. The next one is last.
    undone: Vec<LiveGame>,
    /// The clocks count from this moment.
    started: Instant,
    save_file: SaveFile,
    /// Why the latest save failed.
    pub(super) save_fault: Option<String>,
    pub(super) openings: Openings,
    /// Whether a move has been played in the current record since it was opened.
    played_on: bool,
    random_openings: RandomOpenings,
}

/// The game that goes on from `record`. It gets the record's clocks and early end only if it was
/// saved under the same time control.
fn live_game(plan: &Plan, record: &Record, scoring: Scoring, now: Duration) -> LiveGame {
    let is_resumed = Plan::of_record(record).is_some_and(|saved| saved.time == plan.time);
    let mut live = LiveGame::new(record.game.clone(), plan.humans, scoring);
    if plan.random_opening && !plan.is_variation {
        live.given_plies = plan.opening_plies;
    }
    if let Some(control) = plan.time {
        let left = Color::BOTH.map(|color| match record.clock(color) {
            Some((left, _)) if is_resumed => left,
            _ => control.initial(),
        });
        live.clocks = Some(Clocks::new(control, left, live.game.moves().len()));
    }
    if is_resumed {
        live.early_end = record.verdict.and_then(EarlyEnd::of_verdict);
    }
    live.run(now);
    live
}

impl Session {
    /// Carries on the last of `records`, or starts afresh if there are none.
    pub(crate) fn new(
        plan: Plan,
        mut records: Vec<Record>,
        save_file: SaveFile,
        openings: Openings,
        scoring: Scoring,
        random_openings: RandomOpenings,
    ) -> Result<Self> {
        let mut record = records.pop().unwrap_or_default();
        let live = live_game(&plan, &record, scoring, Duration::ZERO);
        if !live.is_over() {
            record.verdict = None;
        }
        let mut session = Self {
            plan,
            finished: records,
            record,
            live,
            undone: Vec::new(),
            started: Instant::now(),
            save_file,
            save_fault: None,
            openings,
            played_on: false,
            random_openings,
        };
        // A file that the user named is saved now, to report a failure before the first move. Any
        // other waits for a move, so that `--resume` never finds an empty game.
        if !session.save_file.is_automatic() {
            let records = session.records();
            session.save_file.save(&records)?;
        }
        Ok(session)
    }

    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    pub(super) fn game(&self) -> &Game {
        &self.live.game
    }

    /// How many of the first moves were drawn for the players.
    pub(super) fn given_plies(&self) -> usize {
        if self.plan.random_opening { self.plan.opening_plies } else { self.record.given_plies() }
    }

    pub(super) fn position(&self) -> Position {
        self.live.position()
    }

    pub(super) fn is_over(&self) -> bool {
        self.live.is_over()
    }

    pub(super) fn is_only_watched(&self) -> bool {
        self.live.humans == [false; 2]
    }

    pub(super) fn computer_to_move(&self) -> bool {
        self.live.turn().is_some_and(|mover| !self.live.is_human(mover))
    }

    /// How many games came before the current one, or before the one that it is a variation of.
    fn earlier_games(&self) -> usize {
        let games = self.finished.iter().filter(|record| !is_variation(record)).count();
        games.saturating_sub(self.plan.is_variation.into())
    }

    pub(super) fn time_left(&self, color: Color) -> Option<Duration> {
        self.live.time_left(color, self.now())
    }

    pub(super) fn engine_clock(&self) -> Option<Clock> {
        self.live.engine_clock(self.now())
    }

    /// Stops the clocks, or starts them again.
    pub(super) fn set_paused(&mut self, is_paused: bool) {
        self.check_flag();
        self.live.pause(self.now());
        if !is_paused {
            self.live.run(self.now());
        }
    }

    /// Ends the game if the mover's time is up, and tells whether it did.
    pub(super) fn check_flag(&mut self) -> bool {
        let has_fallen = self.live.check_flag(self.now());
        if has_fallen {
            self.undone.clear();
            self.save();
        }
        has_fallen
    }

    /// Plays a move, and then the other side's pass if that is forced.
    pub(super) fn play(&mut self, played: Move) -> Result<(), IllegalMove> {
        self.check_flag();
        self.live.play(played, self.now())?;
        self.undone.clear();
        self.played_on = true;
        self.save();
        Ok(())
    }

    /// Returns to the latest decision, and tells whether there was one. A finished game is kept as
    /// it is, and play goes on in a variation.
    pub(super) fn undo(&mut self) -> bool {
        self.check_flag();
        let Some(plies) = self.live.last_decision() else { return false };
        if self.is_over() {
            self.branch(plies);
            return true;
        }
        let now = self.now();
        let mut before = self.live.clone();
        before.pause(now);
        self.undone.push(before);
        self.live.take_back(now);
        self.save();
        true
    }

    pub(super) fn redo(&mut self) -> bool {
        self.check_flag();
        let Some(later) = self.undone.pop() else { return false };
        self.live = later;
        self.live.run(self.now());
        self.save();
        true
    }

    /// Makes `record` the current game, under the current plan.
    fn open(&mut self, record: Record) {
        self.live = live_game(&self.plan, &record, self.live.scoring, self.now());
        self.record = record;
        self.undone.clear();
        self.save();
    }

    /// Keeps the game as it is, and starts a variation after its first `plies` moves. A person
    /// plays the side that moves there, and there is no clock.
    pub(super) fn branch(&mut self, plies: usize) {
        self.finished = self.records();
        let mut game = self.game().clone();
        let later_moves = game.moves()[plies..].to_vec();
        game.truncate(plies);
        game.pass_if_forced();
        if self.plan.humans != [true; 2] {
            self.plan.humans = Color::BOTH.map(|color| color == game.position().side());
        }
        self.plan.is_variation = true;
        self.plan.time = None;
        let mut variation = Record::from(game);
        variation.black = self.record.black.clone();
        variation.white = self.record.white.clone();
        self.plan.store_in(&mut variation);
        self.open(variation);
        self.offer_as_redo(&later_moves);
    }

    /// Lets redo step through `moves`, from one decision to the next.
    fn offer_as_redo(&mut self, moves: &[Move]) {
        let mut later = self.live.clone();
        for &played in moves.iter().filter(|&&played| played != Move::Pass) {
            let is_played = later.play(played, Duration::ZERO).is_ok();
            if is_played && (later.is_over() || later.is_decision(later.position())) {
                self.undone.push(later.clone());
            }
        }
        self.undone.reverse();
    }

    /// Goes back from a variation to its game, and tells whether there was one. Both are kept.
    pub(super) fn leave_variation(&mut self) -> bool {
        let game = self.finished.iter().rposition(|record| !is_variation(record));
        let Some(game) = game.filter(|_| self.plan.is_variation) else { return false };
        self.finished = self.records();
        let record = self.finished.remove(game);
        let unplanned = Plan { is_variation: false, ..self.plan.clone() };
        self.plan = Plan::of_record(&record).unwrap_or(unplanned);
        self.played_on = false;
        self.open(record);
        true
    }

    pub(super) fn match_goes_on(&self) -> bool {
        self.earlier_games() + 1 < self.plan.games
    }

    /// Starts the next game of the match with colours changed, or else a new game in the same file.
    /// Returns false if a game of the match is still going on.
    pub(super) fn next_game(&mut self) -> bool {
        let is_match = self.plan.games > 1;
        if is_match && !self.is_over() && !self.plan.is_variation {
            return false;
        }
        self.leave_variation();
        let mut opening = self.game().clone();
        opening.truncate(self.plan.opening_plies);
        if self.plan.random_opening && (!is_match || starts_pair(self.earlier_games() + 1)) {
            opening = self.random_openings.draw();
        } else if opening.position().is_over() {
            opening = Game::default();
        }
        self.finished = self.records();
        if is_match {
            self.plan.humans.reverse();
            // A match that is over gets two more games, so that each side has Black equally often.
            if self.earlier_games() >= self.plan.games {
                self.plan.games += 2;
            }
        }
        self.plan.opening_plies = opening.moves().len();
        self.open(opening.into());
        true
    }

    /// Every game and variation of the session, with the current one last.
    fn records(&self) -> Vec<Record> {
        let mut current = self.record.clone();
        current.game = self.game().clone();
        [current.black, current.white] = Color::BOTH.map(|color| self.full_name(color, true));
        self.plan.store_in(&mut current);
        if let Some(clocks) = &self.live.clocks {
            current.clocks = clocks.left.map(|left| format!("{:.1}", left.as_secs_f64()));
            current.seconds = [0.0; 2];
        }
        current.verdict = current.verdict.or(self.live.verdict());
        [self.finished.clone(), vec![current]].concat()
    }

    fn save(&mut self) {
        let saved = self.save_file.save(&self.records());
        self.save_fault = saved.err().map(|cause| format!("The game is NOT saved: {cause}"));
    }
}
