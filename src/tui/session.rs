//! The games of one session: whose turn it is, the clocks, undo, the match score and saving.

use std::time::{Duration, Instant};

use outflank::record::{Ending, Record, Verdict};
use outflank::{Clock, Color, Game, IllegalMove, Move, Position, Scoring, rating};

use super::{Archive, Plan};
use crate::error::{Result, printable};

pub(crate) struct Session {
    pub(super) plan: Plan,
    finished: Vec<Record>,
    pub(super) record: Record,
    /// Moves that were taken back, the next one last.
    undone: Vec<Move>,
    clocks: Option<[Duration; 2]>,
    turn_started: Instant,
    scoring: Scoring,
    archive: Archive,
    /// Why the latest save failed.
    pub(super) save_fault: Option<String>,
    rng: fastrand::Rng,
}

fn random_opening(rng: &mut fastrand::Rng) -> Game {
    rng.choice(rating::openings()).unwrap_or_default()
}

impl Session {
    /// Carries on the last of `records`, or starts afresh if there are none.
    pub(crate) fn new(
        plan: Plan,
        mut records: Vec<Record>,
        archive: Archive,
        scoring: Scoring,
        seed: Option<u64>,
    ) -> Result<Self> {
        let mut rng = seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
        let drawn = (records.is_empty() && plan.random_opening).then(|| random_opening(&mut rng));
        let plan = Plan {
            opening_plies: drawn.as_ref().map_or(plan.opening_plies, |game| game.moves().len()),
            ..plan
        };
        let record = records.pop().unwrap_or_else(|| drawn.unwrap_or_default().into());
        let resumed = Plan::of_record(&record).is_some_and(|saved| saved.time == plan.time);
        let left = |color: Color| record.clock(color).filter(|_| resumed).map(|(left, _)| left);
        let clocks =
            plan.time.map(|time| Color::BOTH.map(|color| left(color).unwrap_or(time.initial())));
        let mut session = Self {
            plan,
            finished: records,
            record,
            undone: Vec::new(),
            clocks,
            turn_started: Instant::now(),
            scoring,
            archive,
            save_fault: None,
            rng,
        };
        if !resumed && !session.position().is_over() {
            session.record.verdict = None;
        }
        session.record.game.pass_if_forced();
        // Find out now if the game cannot be saved. An empty game must not hide the last real one.
        if !session.archive.is_automatic() {
            let records = session.records();
            session.archive.save(&records)?;
        }
        Ok(session)
    }

    pub(super) fn game(&self) -> &Game {
        &self.record.game
    }

    pub(super) fn position(&self) -> Position {
        self.game().position()
    }

    pub(super) fn is_over(&self) -> bool {
        self.position().is_over()
            || self.record.verdict.is_some_and(|verdict| matches!(verdict, Verdict::Stopped(..)))
    }

    pub(super) fn is_human(&self, color: Color) -> bool {
        self.plan.humans[color as usize]
    }

    pub(super) fn is_only_watched(&self) -> bool {
        self.plan.humans == [false; 2]
    }

    pub(super) fn computer_to_move(&self) -> bool {
        !self.is_over() && !self.is_human(self.position().side())
    }

    pub(super) fn name(&self, color: Color) -> String {
        // In a match the players change colour with each game.
        let number = 1 + (color as usize + self.finished.len()) % 2;
        match (self.record.name(color), self.is_human(color), self.is_human(!color)) {
            (name, ..) if !name.is_empty() && Plan::of_record(&self.record).is_none() => {
                printable(name)
            }
            (_, true, false) => "You".into(),
            (_, true, true) => format!("Player {number}"),
            (_, false, true) => {
                self.plan.level.map_or("Outflank".into(), |level| format!("Outflank level {level}"))
            }
            (_, false, false) => format!("Outflank {number}"),
        }
    }

    pub(super) fn time_left(&self, color: Color) -> Option<Duration> {
        let running = !self.is_over() && self.position().side() == color;
        Some(self.clocks?[color as usize].saturating_sub(if running {
            self.turn_started.elapsed()
        } else {
            Duration::ZERO
        }))
    }

    pub(super) fn engine_clock(&self) -> Option<Clock> {
        Some(self.plan.time?.clock(self.time_left(self.position().side())?))
    }

    /// Ends the game if the mover's time is up, and tells whether it did.
    pub(super) fn check_flag(&mut self) -> bool {
        let side = self.position().side();
        let fallen = !self.is_over() && self.time_left(side).is_some_and(|left| left.is_zero());
        if let Some(clocks) = self.clocks.as_mut().filter(|_| fallen) {
            clocks[side as usize] = Duration::ZERO;
            self.record.verdict = Some(Verdict::Stopped(side.pick(-64.0, 64.0), Ending::Time));
            self.changed();
        }
        fallen
    }

    /// Plays a move, and then the other side's pass if that is forced. Returns who had to pass.
    pub(super) fn play(&mut self, played: Move) -> Result<Option<Color>, IllegalMove> {
        let side = self.position().side();
        if self.check_flag() || self.is_over() {
            return Err(IllegalMove::GameOver);
        }
        self.record.game.play(played)?;
        if let Some((time, clocks)) = self.plan.time.zip(self.clocks.as_mut()) {
            clocks[side as usize] =
                time.after_move(clocks[side as usize], self.turn_started.elapsed());
        }
        self.undone.clear();
        let passed = self.record.game.pass_if_forced();
        self.changed();
        Ok(passed.then_some(!side))
    }

    /// Whether undo and redo come to rest here: where a person has a choice.
    fn is_resting_place(&self, position: Position) -> bool {
        position.legal_squares() != 0
            && (self.is_human(position.side()) || !self.is_human(!position.side()))
    }

    pub(super) fn undo(&mut self) -> bool {
        let earlier = self
            .game()
            .turns()
            .enumerate()
            .filter(|&(_, (position, _))| self.is_resting_place(position));
        let Some((ply, _)) = earlier.last() else { return false };
        self.undone.extend(self.record.game.moves()[ply..].iter().rev());
        self.record.game.truncate(ply);
        self.record.verdict = None;
        // A fallen flag is forgiven with the move.
        if let Some((time, clocks)) = self.plan.time.zip(self.clocks.as_mut()) {
            clocks.iter_mut().filter(|left| left.is_zero()).for_each(|left| *left = time.initial());
        }
        self.changed();
        true
    }

    pub(super) fn redo(&mut self) -> bool {
        let possible = !self.undone.is_empty();
        while let Some(played) = self.undone.pop() {
            if self.record.game.play(played).is_err() || self.is_resting_place(self.position()) {
                break;
            }
        }
        if possible {
            self.changed();
        }
        possible
    }

    pub(super) fn match_goes_on(&self) -> bool {
        self.finished.len() + 1 < self.plan.games
    }

    /// The next game of the match, with colours changed; or else a new game, kept in the same file.
    pub(super) fn next_game(&mut self) {
        let mut opening = self.game().clone();
        opening.truncate(self.plan.opening_plies);
        if self.plan.random_opening
            && (self.plan.games == 1 || !self.finished.len().is_multiple_of(2))
        {
            opening = random_opening(&mut self.rng);
        } else if opening.position().is_over() {
            opening = Game::default();
        }
        self.finished = self.records();
        if self.plan.games > 1 {
            self.plan.humans.reverse();
            // Beyond its end, a match is extended by a pair.
            self.plan.games += 2 * usize::from(self.finished.len() >= self.plan.games);
        }
        self.plan.opening_plies = opening.moves().len();
        opening.pass_if_forced();
        (self.record, self.clocks) =
            (opening.into(), self.plan.time.map(|time| [time.initial(); 2]));
        self.undone.clear();
        self.changed();
    }

    fn records(&self) -> Vec<Record> {
        let mut current = self.record.clone();
        [current.black, current.white] = Color::BOTH.map(|color| self.name(color));
        // A game from elsewhere keeps its own event.
        if current.event.is_empty() || Plan::of_record(&current).is_some() {
            current.event = self.plan.describe();
        }
        if let Some(clocks) = self.clocks {
            (current.clocks, current.seconds) =
                (clocks.map(|left| format!("{:.1}", left.as_secs_f64())), [0.0; 2]);
        }
        current.verdict = current.verdict.or(current
            .game
            .position()
            .margin(self.scoring)
            .map(|margin| Verdict::Margin(margin.get().into())));
        [self.finished.clone(), vec![current]].concat()
    }

    fn changed(&mut self) {
        self.save_fault = self
            .archive
            .save(&self.records())
            .err()
            .map(|cause| format!("The game is NOT saved: {cause}"));
        self.turn_started = Instant::now();
    }

    /// The result in words, once the game is over.
    pub(super) fn result(&self) -> Option<String> {
        match self.record.verdict {
            Some(Verdict::Stopped(margin, Ending::Time)) if !self.position().is_over() => {
                Some(format!("{} wins on time.", if margin > 0.0 { "Black" } else { "White" }))
            }
            _ => self.position().announcement(self.scoring),
        }
    }

    /// The score of a match so far, and its winner at the end.
    pub(super) fn match_score(&self) -> Option<String> {
        let records = (self.plan.games > 1).then(|| self.records())?;
        // The margins of whoever has Black now.
        let own = records
            .iter()
            .rev()
            .zip([1.0, -1.0].into_iter().cycle())
            .filter_map(|(record, sign)| Some(sign * record.verdict?.margin()));
        let (games, points, discs) =
            own.fold((0.0, 0.0, 0.0), |(games, points, discs), margin: f64| {
                (
                    games + 1.0,
                    points + if margin == 0.0 { 0.5 } else { f64::from(margin > 0.0) },
                    discs + margin,
                )
            });
        let [black, white] = Color::BOTH.map(|color| self.name(color));
        let score = format!("{black} {points}, {white} {}", games - points);
        let lead = if 2.0 * points == games { discs } else { 2.0 * points - games };
        Some(match (self.is_over() && !self.match_goes_on(), 2.0 * points == games) {
            (false, _) => format!("Game {} of {}: {score}", records.len(), self.plan.games),
            (true, _) if lead == 0.0 => format!("The match is drawn: {score}."),
            (true, level) => format!(
                "Match to {}{}: {score}.",
                if lead > 0.0 { black } else { white },
                if level { format!(" by {} discs", discs.abs()) } else { String::new() }
            ),
        })
    }

    /// Where the game is, for the last words of the program.
    pub(super) fn farewell(&self) -> String {
        match &self.save_fault {
            Some(fault) => format!("{fault}\nIts moves: {}\n", self.game().transcript()),
            None if self.archive.path.exists() => {
                format!("The game is saved in {}\n", self.archive.path.display())
            }
            None => String::new(),
        }
    }
}
