//! All that one player is learning: two repertoires, some puzzles, and when each comes back.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use outflank_core::error::{Result, bail};
use outflank_core::rules::{Color, Position};

use super::mistakes::Puzzle;
use super::repertoire::Repertoire;
use super::schedule::Card;

/// New puzzles fall due at this many a day, so that a whole season does not arrive at once.
const NEW_PUZZLES_A_DAY: usize = 20;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const MOST_PUZZLES: usize = 20_000;

/// How much is waiting to be trained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Due {
    /// The positions of the repertoires in which the player's move is due.
    pub moves: usize,
    /// The puzzles that are due.
    pub puzzles: usize,
    /// When the next of the others falls due, as the time since the start of 1970.
    pub next: Option<Duration>,
}

/// A player's repertoires and puzzles, with their schedule. All times are since the start of 1970.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    pub(super) repertoires: [Repertoire; 2],
    /// The cards of the repertoires, by canonical position. A position without one is new, and due.
    pub(super) cards: HashMap<Position, Card>,
    pub(super) puzzles: Vec<(Puzzle, Card)>,
}

impl Default for Progress {
    fn default() -> Self {
        let repertoires = Color::BOTH.map(Repertoire::new);
        Self { repertoires, cards: HashMap::new(), puzzles: Vec::new() }
    }
}

impl Progress {
    /// The repertoire for one colour.
    pub fn repertoire(&self, color: Color) -> &Repertoire {
        &self.repertoires[color as usize]
    }

    /// The same, to be changed. A move that is removed and added again keeps its schedule.
    pub fn repertoire_mut(&mut self, color: Color) -> &mut Repertoire {
        &mut self.repertoires[color as usize]
    }

    /// How many puzzles it has.
    pub fn puzzle_count(&self) -> usize {
        self.puzzles.len()
    }

    /// Those of `puzzles` whose positions it does not have yet.
    pub fn new_puzzles(&self, puzzles: Vec<Puzzle>) -> Vec<Puzzle> {
        let form = |puzzle: &Puzzle| puzzle.position.canonical().0;
        let mut known: HashSet<_> = self.puzzles.iter().map(|(puzzle, _)| form(puzzle)).collect();
        puzzles.into_iter().filter(|puzzle| known.insert(form(puzzle))).collect()
    }

    /// Adds the puzzles that are new, and returns their number. The first twenty are due at once,
    /// the next twenty a day later, and so on.
    pub fn add_puzzles(&mut self, puzzles: Vec<Puzzle>, now: Duration) -> Result<usize> {
        let new = self.new_puzzles(puzzles);
        let count = new.len();
        if self.puzzles.len() + count > MOST_PUZZLES {
            bail!("the coach holds at most {MOST_PUZZLES} puzzles");
        }
        for (number, puzzle) in new.into_iter().enumerate() {
            let due = now + DAY * (number / NEW_PUZZLES_A_DAY) as u32;
            self.puzzles.push((puzzle, Card::new(due)));
        }
        Ok(count)
    }

    /// The card of a position in which the player is to move in a repertoire.
    pub(super) fn card(&self, position: &Position) -> Card {
        self.cards.get(&position.canonical().0).copied().unwrap_or_default()
    }

    /// The canonical positions in which a repertoire asks for the player's move. The first move of
    /// a game is not asked, since all four are the same.
    pub(super) fn asked_positions(&self, color: Color) -> HashSet<Position> {
        let steps = self.repertoire(color).steps().into_iter();
        let own = steps.filter(|step| step.position.side() == color && step.line.moves().len() > 1);
        let chosen = own.filter(|step| !step.position.must_pass());
        chosen.map(|step| step.position.canonical().0).collect()
    }

    /// Counts what is due.
    pub fn due(&self, now: Duration) -> Due {
        let positions = Color::BOTH.into_iter().flat_map(|color| self.asked_positions(color));
        let of_moves: Vec<_> = positions.map(|position| self.card(&position)).collect();
        let of_puzzles: Vec<_> = self.puzzles.iter().map(|&(_, card)| card).collect();
        let count = |cards: &[Card]| cards.iter().filter(|card| card.is_due(now)).count();
        let later = of_moves.iter().chain(&of_puzzles).filter(|card| !card.is_due(now));
        Due {
            moves: count(&of_moves),
            puzzles: count(&of_puzzles),
            next: later.map(|card| Duration::from_secs(card.due.into())).min(),
        }
    }

    /// Adds the progress of another device. Of two schedules for a position, the one that was
    /// answered last stands. After an error it is as it was.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        let mut merged = self.clone();
        for (own, theirs) in merged.repertoires.iter_mut().zip(&other.repertoires) {
            own.add(&theirs.record())?;
        }
        let take_later = |own: &mut Card, theirs: Card| {
            if theirs.answered > own.answered {
                *own = theirs;
            }
        };
        for (position, card) in other.cards {
            take_later(merged.cards.entry(position).or_insert(card), card);
        }
        let form = |puzzle: &Puzzle| puzzle.position.canonical().0;
        let places: HashMap<_, _> =
            self.puzzles.iter().enumerate().map(|(at, (puzzle, _))| (form(puzzle), at)).collect();
        for (puzzle, card) in other.puzzles {
            match places.get(&form(&puzzle)) {
                Some(&at) => take_later(&mut merged.puzzles[at].1, card),
                None => merged.puzzles.push((puzzle, card)),
            }
        }
        if merged.puzzles.len() > MOST_PUZZLES {
            bail!("the coach holds at most {MOST_PUZZLES} puzzles");
        }
        *self = merged;
        Ok(())
    }
}
