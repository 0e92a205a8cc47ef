//! The settings of a review, and the limits of the searches that follow from them.

use std::time::Duration;

use outflank_core::search::Limits;
use outflank_records::Record;

use crate::book::Book;
use crate::effort::Effort;

/// The depth of a review, unless another effort is asked for.
pub const DEFAULT_DEPTH: u32 = 14;
/// At that depth, the moves are proven from this many empties.
pub const DEFAULT_EXACT: u32 = 20;

/// A default review spends about this much time and this many nodes on a move. A budget that is at
/// least as large gets the same proofs.
const DEFAULT_TIME: Duration = Duration::from_millis(100);
const DEFAULT_NODES: u64 = 1_000_000;
/// For this many empties before the proofs, searches go to the end of the game with pruning.
const SELECTIVE_EMPTIES: u32 = 4;
/// The confidence of those searches, in percent.
const FIRST_CONFIDENCE: u8 = 90;
/// Their confidence when a move is searched again.
const RECHECK_CONFIDENCE: u8 = 98;
/// A recheck searches this much deeper. The number is even, since odd and even depths disagree.
const RECHECK_EXTRA_DEPTH: u32 = 2;
/// The moves that are neither played nor best are searched this much less deep. There are many of
/// them, and no loss depends on their values.
const OTHERS_REDUCTION: u32 = 2;
/// That reduction never takes a search below this depth.
const OTHERS_LEAST_DEPTH: u32 = 10;
/// No position has more empty squares, so limits for this many never turn into a proof.
const MOST_EMPTIES: u32 = 64;

/// How games are reviewed.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Reviewer<'a> {
    effort: Effort,
    exact: Option<u32>,
    pub(super) skip: usize,
    pub(super) book: Option<&'a Book>,
}

impl<'a> Reviewer<'a> {
    /// Sets the effort for each move. An effort with no limit stands for the [`DEFAULT_DEPTH`].
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Solves from this many empties. By default a greater effort starts its proofs earlier.
    pub fn exact(self, empties: u32) -> Self {
        Self { exact: Some(empties), ..self }
    }

    /// Leaves out the first moves of each game.
    pub fn skip(self, plies: usize) -> Self {
        Self { skip: plies, ..self }
    }

    /// Also leaves out the moves that the players of `record` [did not choose](Record::given_plies).
    pub fn for_record(self, record: &Record) -> Self {
        self.skip(self.skip.max(record.given_plies()))
    }

    /// Takes values from a book where it has them. The `outflank` program passes the built-in one.
    pub fn book(self, book: &'a Book) -> Self {
        Self { book: Some(book), ..self }
    }

    pub(super) fn own_effort(&self) -> Effort {
        if self.effort == Effort::default() { Effort::at_depth(DEFAULT_DEPTH) } else { self.effort }
    }

    /// The depth in the midgame, if nothing but depth limits the effort.
    fn depth(&self) -> Option<u32> {
        let limits = self.own_effort().limits(MOST_EMPTIES, None);
        limits.max_depth().filter(|_| !limits.is_budgeted())
    }

    /// The number of empties from which every move is proven.
    pub fn exact_empties(&self) -> u32 {
        let limits = self.own_effort().limits(MOST_EMPTIES, None);
        let has_ample_budget = limits.max_time().is_none_or(|time| time >= DEFAULT_TIME)
            && limits.max_nodes().is_none_or(|nodes| nodes >= DEFAULT_NODES);
        let for_depth = limits.max_depth().map_or(DEFAULT_EXACT, Limits::exact_at_depth);
        match self.exact {
            Some(empties) => empties,
            None if !limits.is_budgeted() => for_depth,
            None if has_ample_budget => for_depth.min(DEFAULT_EXACT),
            None => 0,
        }
    }

    /// The limits of the first search of a move, with so many empty squares.
    pub fn limits(&self, empties: u32) -> Limits {
        let limits = self.own_effort().limits(empties, None);
        let is_near_end = |depth| empties <= Limits::exact_at_depth(depth) + SELECTIVE_EMPTIES;
        match self.depth() {
            _ if empties <= self.exact_empties() => Limits::default(),
            Some(_) if limits.max_depth() >= Some(empties) => Limits::default(),
            Some(depth) if is_near_end(depth) => Limits::default().confidence(FIRST_CONFIDENCE),
            _ => limits,
        }
    }

    /// The limits for searching a move again. With a budget of time or nodes there are none,
    /// because the first search has spent it.
    pub(super) fn recheck_limits(&self, empties: u32) -> Option<Limits> {
        let depth = self.depth()?;
        let limits = self.limits(empties);
        Some(match limits.max_depth() {
            Some(_) => limits.depth(depth + RECHECK_EXTRA_DEPTH),
            None => limits.confidence(RECHECK_CONFIDENCE),
        })
    }

    /// The limits for valuing the moves that are neither played nor best.
    pub(super) fn limits_for_others(&self, empties: u32, is_proven: bool) -> Limits {
        let usual = self.own_effort().limits(empties, None);
        let limits = match self.depth() {
            _ if is_proven => Limits::default(),
            Some(depth) if depth > OTHERS_LEAST_DEPTH => {
                usual.depth(OTHERS_LEAST_DEPTH.max(depth - OTHERS_REDUCTION))
            }
            _ => usual,
        };
        limits.lines(usize::MAX)
    }
}
