//! One game that is being played. Once it is over, nothing changes it.

use std::fmt;
use std::time::Duration;

use outflank_core::rules::{Color, Game, IllegalMove, Move, Position, Scoring};
use outflank_core::search::Clock;
use outflank_records::{Ending, Verdict};

use super::clocks::Clocks;

/// The margin by which a game is lost if it is not played to its end.
const FORFEITED_DISCS: f64 = 64.0;

/// How the computer plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// At one of the levels.
    Level(u8),
    /// Like a person who gives up so many discs a game.
    Human(u8),
}

impl Strength {
    /// The human style counts in place of a level.
    pub fn of(level: Option<u8>, human: Option<u8>) -> Option<Self> {
        human.map(Self::Human).or(level.map(Self::Level))
    }
}

/// Who lost a game that was not played to its end, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EarlyEnd {
    /// The side that lost.
    pub loser: Color,
    /// Why it lost.
    pub ending: Ending,
}

impl EarlyEnd {
    /// The early end in a recorded result. It is `None` if the game was played out or drawn.
    pub fn of_verdict(verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::Stopped(margin, ending) if margin != 0.0 => {
                Some(Self { loser: if margin > 0.0 { Color::White } else { Color::Black }, ending })
            }
            _ => None,
        }
    }
}

impl fmt::Display for EarlyEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = match self.ending {
            Ending::Time => "on time",
            Ending::Resignation => "by resignation",
            Ending::Agreement => "by agreement",
            _ => "by forfeit",
        };
        write!(f, "{} wins {how}.", (!self.loser).title())
    }
}

/// The turns that one side has had to pass since a person last moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForcedPass {
    /// The side that had no move.
    pub color: Color,
    /// How many turns in a row it has passed.
    pub turns: usize,
}

impl fmt::Display for ForcedPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.turns {
            1 => write!(f, "{} had no move and had to pass.", self.color.title()),
            turns => write!(f, "{} had no move and had to pass {turns} times.", self.color.title()),
        }
    }
}

/// What has been played, by whom, and how much time they have left.
#[derive(Clone, Debug, PartialEq)]
pub struct LiveGame {
    /// The moves so far. A forced pass is made at once, so the side to move always has a move.
    pub game: Game,
    /// How many of the first moves are a given opening, which cannot be taken back.
    pub given_plies: usize,
    /// Whether Black is a person, and whether White is.
    pub humans: [bool; 2],
    /// Who gets the empty squares at the end.
    pub scoring: Scoring,
    /// The clocks, if the game is timed.
    pub clocks: Option<Clocks>,
    /// How the game ended, if it was not played out.
    pub early_end: Option<EarlyEnd>,
}

impl LiveGame {
    /// An untimed game that goes on from the end of `game`.
    pub fn new(mut game: Game, humans: [bool; 2], scoring: Scoring) -> Self {
        game.pass_if_forced();
        Self { game, given_plies: 0, humans, scoring, clocks: None, early_end: None }
    }

    /// The position after the last move.
    pub fn position(&self) -> Position {
        self.game.position()
    }

    /// Whether the game has been played out, resigned or lost on time.
    pub fn is_over(&self) -> bool {
        self.early_end.is_some() || self.position().is_over()
    }

    /// The side to move, unless the game is over.
    pub fn turn(&self) -> Option<Color> {
        (!self.is_over()).then(|| self.position().side())
    }

    /// Whether a person plays this side.
    pub fn is_human(&self, color: Color) -> bool {
        self.humans[color as usize]
    }

    /// The name for a side that was given none. `strength` is the computer's. Two people keep the
    /// numbers that they had in a match's first game; `earlier_games` tells how often they have
    /// swapped colours.
    pub fn default_name(
        &self,
        color: Color,
        strength: Option<Strength>,
        earlier_games: usize,
    ) -> String {
        let number = 1 + (color as usize + earlier_games) % 2;
        match (self.is_human(color), self.is_human(!color), strength) {
            (true, false, _) => "You".into(),
            (true, true, _) => format!("Player {number}"),
            (false, true, Some(Strength::Level(level))) => format!("Outflank level {level}"),
            (false, true, Some(Strength::Human(discs))) => format!("Outflank human {discs}"),
            (false, true, None) => "Outflank".into(),
            (false, false, _) => format!("Outflank {number}"),
        }
    }

    /// What a side's clock shows, if the game is timed.
    pub fn time_left(&self, color: Color, now: Duration) -> Option<Duration> {
        let clocks = self.clocks.as_ref()?;
        let is_running = self.turn() == Some(color);
        Some(if is_running { clocks.of_mover(color, now) } else { clocks.left[color as usize] })
    }

    /// The mover's clock, in the form that the search takes.
    pub fn engine_clock(&self, now: Duration) -> Option<Clock> {
        let left = self.time_left(self.turn()?, now)?;
        Some(self.clocks.as_ref()?.control.clock(left))
    }

    /// Starts the mover's clock. If it was left running, the time since then is not charged.
    pub fn run(&mut self, now: Duration) {
        let is_over = self.is_over();
        if let Some(clocks) = self.clocks.as_mut().filter(|_| !is_over) {
            clocks.running_since = Some(now);
        }
    }

    /// Stops the mover's clock, and ends the game if its time is up.
    pub fn pause(&mut self, now: Duration) {
        self.check_flag(now);
        self.stop_clocks(now);
    }

    fn stop_clocks(&mut self, now: Duration) {
        let mover = self.position().side();
        if let Some(clocks) = &mut self.clocks {
            clocks.pause(mover, now);
        }
    }

    /// Ends the game if the mover's time is up, and tells whether it did.
    pub fn check_flag(&mut self, now: Duration) -> bool {
        let Some(mover) = self.turn() else { return false };
        let has_fallen = self.time_left(mover, now) == Some(Duration::ZERO);
        if has_fallen {
            self.stop_clocks(now);
            self.early_end = Some(EarlyEnd { loser: mover, ending: Ending::Time });
        }
        has_fallen
    }

    /// Plays a move, and then the other side's pass if that is forced. A move that comes too late
    /// is not played, and loses the game on time.
    pub fn play(&mut self, played: Move, now: Duration) -> Result<(), IllegalMove> {
        self.check_flag(now);
        let mover = self.turn().ok_or(IllegalMove::GameOver)?;
        self.game.play(played)?;
        self.game.pass_if_forced();
        if let Some(clocks) = &mut self.clocks {
            clocks.end_turn(mover, self.game.moves().len(), now);
        }
        if self.is_over() {
            self.stop_clocks(now);
        }
        Ok(())
    }

    /// Whether a take-back can return to this position: one where a person has a move to make, or
    /// any with a move if the computer plays both sides.
    pub fn is_decision(&self, position: Position) -> bool {
        let is_watched = self.humans == [false; 2];
        position.legal_squares() != 0 && (is_watched || self.is_human(position.side()))
    }

    /// How many plies were played before the latest decision.
    pub fn last_decision(&self) -> Option<usize> {
        let turns = self.game.turns().enumerate().skip(self.given_plies);
        turns.filter(|&(_, (position, _))| self.is_decision(position)).map(|(ply, _)| ply).last()
    }

    /// Takes moves back to the latest decision, and restores the clocks. Returns false if there is
    /// none, or if the game is over.
    pub fn take_back(&mut self, now: Duration) -> bool {
        self.check_flag(now);
        let Some(plies) = self.last_decision().filter(|_| !self.is_over()) else { return false };
        self.game.truncate(plies);
        if let Some(clocks) = &mut self.clocks {
            clocks.go_back(plies, now);
        }
        true
    }

    /// Resigns for the human player. If both players are human, the side to move resigns.
    pub fn resign(&mut self, now: Duration) {
        self.pause(now);
        if let Some(mover) = self.turn() {
            let loser = if self.is_human(mover) { mover } else { !mover };
            self.early_end = Some(EarlyEnd { loser, ending: Ending::Resignation });
        }
    }

    /// The result, once the game is over.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.early_end {
            Some(EarlyEnd { loser, ending }) => {
                Some(Verdict::Stopped(loser.pick(-FORFEITED_DISCS, FORFEITED_DISCS), ending))
            }
            None => self.position().result(self.scoring).map(|it| Verdict::Margin(it.into())),
        }
    }

    /// The result in words, once the game is over.
    pub fn announcement(&self) -> Option<String> {
        match self.early_end {
            Some(early_end) => Some(early_end.to_string()),
            None => self.position().announcement(self.scoring),
        }
    }

    /// The forced passes to announce: those since a person last moved.
    pub fn forced_pass(&self) -> Option<ForcedPass> {
        let turns: Vec<_> = self.game.turns().collect();
        let is_decided = |&(position, _): &(Position, Move)| self.is_decision(position);
        let since = turns.iter().rposition(is_decided).unwrap_or(0);
        let passes = turns[since..].iter().filter(|&&(_, played)| played == Move::Pass);
        let passers: Vec<Color> = passes.map(|(position, _)| position.side()).collect();
        let color = *passers.last()?;
        Some(ForcedPass { color, turns: passers.iter().filter(|&&it| it == color).count() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn seconds(count: u64) -> Duration {
        Duration::from_secs(count)
    }

    /// A game of two people with three minutes and two seconds a move, which starts at time zero.
    fn timed() -> LiveGame {
        let mut live = LiveGame::new(Game::default(), [true; 2], Scoring::Japanese);
        live.clocks = Some(Clocks::new("180+2".parse().unwrap(), [seconds(180); 2], 0));
        live.run(seconds(0));
        live
    }

    fn clocks(live: &LiveGame, now: u64) -> [u64; 2] {
        Color::BOTH.map(|color| live.time_left(color, seconds(now)).unwrap().as_secs())
    }

    #[test]
    fn taking_back_restores_both_clocks_and_keeps_no_increment() {
        let mut live = timed();
        live.play("f5".parse().unwrap(), seconds(6)).unwrap();
        for now in 10..18 {
            live.play("d6".parse().unwrap(), seconds(now)).unwrap();
            assert!(live.take_back(seconds(now)));
            assert_eq!(clocks(&live, now), [176, 180]);
        }
        assert!(live.take_back(seconds(30)) && !live.take_back(seconds(30)));
        assert_eq!(clocks(&live, 35), [175, 180]);
    }

    #[test]
    fn a_paused_clock_stands_still() {
        let mut live = timed();
        live.pause(seconds(10));
        assert_eq!(clocks(&live, 1000), [170, 180]);
        live.run(seconds(1000));
        assert_eq!(clocks(&live, 1005), [165, 180]);
    }

    #[test]
    fn a_late_move_loses_on_time_and_nothing_changes_the_game_after_that() {
        let mut live = timed();
        live.play("f5".parse().unwrap(), seconds(1)).unwrap();
        assert_eq!(live.play("d6".parse().unwrap(), seconds(181)), Err(IllegalMove::GameOver));
        assert_eq!(live.announcement().unwrap(), "Black wins on time.");
        let finished = live.clone();
        live.run(seconds(200));
        live.resign(seconds(201));
        assert!(!live.take_back(seconds(202)));
        assert_eq!((&live, clocks(&live, 300)), (&finished, [181, 0]));
    }

    #[test]
    fn the_person_resigns_whoever_is_to_move() {
        let mut live = LiveGame::new("f5".parse().unwrap(), [true, false], Scoring::Japanese);
        live.resign(seconds(0));
        assert_eq!(live.verdict(), Some(Verdict::Stopped(-64.0, Ending::Resignation)));
    }

    #[test]
    fn a_pass_is_news_until_the_person_has_moved_again() {
        let before_pass = "d3c3e6d2d1e1b3c1".parse().unwrap();
        let mut live = LiveGame::new(before_pass, [true, false], Scoring::Japanese);
        live.play("b4".parse().unwrap(), seconds(0)).unwrap();
        assert_eq!(live.turn(), Some(Color::Black));
        assert_eq!(live.forced_pass(), Some(ForcedPass { color: Color::Black, turns: 1 }));
        live.play(live.position().legal_moves().next().unwrap(), seconds(0)).unwrap();
        assert_eq!(live.forced_pass(), None);
    }
}
