//! The moves that selected games played from one position, with their results and the engine's
//! values.

use std::cmp::Reverse;

use outflank_core::engine::Engine;
use outflank_core::rules::{Color, Move, Position, Score, Symmetry};
use outflank_core::search::{Line, Stop};
use outflank_records::{Record, Results, Verdict};

use super::finder::{Finder, Found};
use super::names::Person;
use super::packed::Packed;
use super::selection::Selection;
use crate::book::{self, Book};
use crate::effort::Effort;

/// The depth at which moves are valued, unless another effort is asked for.
pub const DEFAULT_DEPTH: u32 = 8;
/// With the default effort, positions are solved from this many empties.
const DEFAULT_EXACT: u32 = 14;

/// A move that was played from a position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Continuation {
    /// The move. In a symmetrical position it stands for its mirror images too.
    pub played: Move,
    /// How the games ended for the mover.
    pub results: Results,
    /// How the games ended for the selected player, with either colour.
    pub player_results: Option<Results>,
    /// The engine's value for the mover, after [`Exploration::evaluate`].
    pub value: Option<Line>,
}

/// A game that reaches the explored position.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hit<'a> {
    /// The game's index in the archive.
    pub index: usize,
    /// How many of the game's moves come before the position, counting passes.
    pub ply: usize,
    /// The symmetry that maps the game's position onto the explored one.
    pub symmetry: Symmetry,
    record: &'a Packed,
    year: Option<u16>,
}

impl Hit<'_> {
    /// The game, as it was read.
    pub fn record(&self) -> Record {
        self.record.unpack()
    }
}

/// What was played from a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exploration<'a> {
    /// The position.
    pub position: Position,
    /// How the games that reach the position ended for the side to move.
    pub results: Results,
    /// The player whose games were selected.
    pub player: Option<&'a Person>,
    /// How the games ended for the selected player, with either colour.
    pub player_results: Option<Results>,
    /// The moves, the most played first. A game that ends here has none.
    pub moves: Vec<Continuation>,
    /// The games, in the archive's order.
    pub games: Vec<Hit<'a>>,
    /// The engine's best move, played or not, after [`Self::evaluate`].
    pub best: Option<Line>,
    /// Whether the values are proven.
    pub exact: bool,
}

/// The results of some games, for the side to move and for the selected player.
#[derive(Clone, Copy, Default)]
struct Counts {
    for_mover: Results,
    for_player: Results,
}

impl Counts {
    fn add_game(&mut self, outcome: Option<Verdict>, mover: Color, player: Option<Color>) {
        self.for_mover.count(outcome, mover);
        if let Some(player) = player {
            self.for_player.count(outcome, player);
        }
    }

    fn absorb(&mut self, other: &Self) {
        self.for_mover.absorb(&other.for_mover);
        self.for_player.absorb(&other.for_player);
    }
}

/// Each square has a slot in a table of moves, and a pass has the last one.
const MOVE_SLOTS: usize = 65;

fn slot(played: Move) -> usize {
    played.square().map_or(MOVE_SLOTS - 1, |square| usize::from(square.index()))
}

impl<'a> Selection<'a> {
    /// Finds the games that have `position`, in any form and by any order of moves.
    pub fn explore(&self, position: &Position) -> Exploration<'a> {
        let finder = Finder::new(position);
        let mut games = Vec::new();
        let mut by_move = [Counts::default(); MOVE_SLOTS];
        let mut ending_here = Counts::default();
        for (index, entry) in
            self.entries().filter(|(_, entry)| finder.may_be_in(&entry.checkpoints))
        {
            let record = &self.archive.records[index];
            let Some(Found { ply, mover, symmetry }) = finder.find(&record.game) else { continue };
            games.push(Hit { index, record, ply, symmetry, year: entry.year });
            let counts = match record.game.moves().get(ply) {
                Some(&next) => &mut by_move[slot(symmetry.play(next))],
                None => &mut ending_here,
            };
            counts.add_game(record.outcome, mover, self.color_of_player(entry, mover));
        }
        let mut all = ending_here;
        by_move.iter().for_each(|counts| all.absorb(counts));
        Exploration {
            position: *position,
            results: all.for_mover,
            player: self.player(),
            player_results: self.player().map(|_| all.for_player),
            moves: self.continuations(position, &by_move),
            games,
            best: None,
            exact: false,
        }
    }

    /// Makes a row for each move that was played. In a symmetrical position, moves that mirror each
    /// other share one row, under the form that was played most.
    fn continuations(&self, position: &Position, by_move: &[Counts]) -> Vec<Continuation> {
        let games = |played: Move| by_move[slot(played)].for_mover.games;
        let mut unlisted: Vec<_> = position.legal_moves().collect();
        let mut rows = Vec::new();
        while let Some(&first) = unlisted.first() {
            let images: Vec<_> =
                unlisted.extract_if(.., |other| position.are_alike(first, *other)).collect();
            let mut counts = Counts::default();
            images.iter().for_each(|&image| counts.absorb(&by_move[slot(image)]));
            let played = images.into_iter().max_by_key(|&image| games(image)).unwrap_or(first);
            if games(played) > 0 {
                let player_results = self.player().map(|_| counts.for_player);
                rows.push(Continuation {
                    played,
                    results: counts.for_mover,
                    player_results,
                    value: None,
                });
            }
        }
        rows.sort_by_key(|row| Reverse(row.results.games));
        rows
    }
}

impl<'a> Exploration<'a> {
    /// Gives each move a value, from the book where it has one. An effort with no limit means
    /// [`DEFAULT_DEPTH`].
    pub fn evaluate(
        &mut self,
        engine: &mut Engine,
        book: Option<&Book>,
        effort: Effort,
        stop: &Stop,
    ) {
        let usual = Effort { exact: DEFAULT_EXACT, ..Effort::at_depth(DEFAULT_DEPTH) };
        let effort = if effort == Effort::default() { usual } else { effort };
        let position = self.position;
        let limits = effort.limits(position.empties(), None);
        let mut search = |limits| book::search(book, engine, &position, &limits, stop, |_| {});
        let top = search(limits);
        self.exact = top.is_exact();
        self.best = top.best_move().map(|_| top.lines[0].clone());
        if self.moves.is_empty() {
            return;
        }
        let all = search(limits.among(self.moves.iter().map(|next| next.played)).lines(usize::MAX));
        self.exact &= all.is_exact();
        for own in &mut self.moves {
            own.value = all.lines.iter().find(|line| line.moves[0] == own.played).cloned();
        }
        let mut values = self.moves.iter_mut().filter_map(|own| own.value.as_mut());
        match &self.best {
            // The book's values come from deeper searches, so cap the searched moves at the book's
            // best.
            Some(best) if best.from_book => {
                values.for_each(|line| line.score = line.score.min(best.score))
            }
            // The two searches may disagree. If a played move is best, take the best move from the
            // second search.
            Some(best) => {
                let is_best = |line: &&mut Line| {
                    line.score >= best.score || position.are_alike(line.moves[0], best.moves[0])
                };
                if values.any(|line| is_best(&line)) {
                    self.best = all.lines.first().cloned();
                }
            }
            None => {}
        }
    }

    /// What a move gives up against the best one, after [`Self::evaluate`].
    pub fn loss(&self, continuation: &Continuation) -> Option<Score> {
        Some(self.best.as_ref()?.score - continuation.value.as_ref()?.score)
    }

    /// The `count` latest games, the latest first.
    pub fn latest(&self, count: usize) -> Vec<Hit<'a>> {
        let mut games = self.games.clone();
        let age = |hit: &Hit| Reverse((hit.year, hit.index));
        if count < games.len() {
            games.select_nth_unstable_by_key(count, age);
            games.truncate(count);
        }
        games.sort_unstable_by_key(age);
        games
    }
}
