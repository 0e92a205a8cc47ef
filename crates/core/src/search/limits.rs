//! What a search is asked for, and what ends it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Clock, Selectivity, Tuning};
use crate::rules::{Discs, Move, Score, Square};

/// When a search ends. The first limit reached counts; with none, it runs to a proof.
///
/// ```
/// # use outflank_core as outflank;
/// use std::time::Duration;
/// let limits = outflank::Limits::default().depth(12).time(Duration::from_secs(2)).lines(3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    pub(crate) lines: usize,
    /// A score at or beyond either end of this window is reported only as a bound.
    pub(crate) window: (Score, Score),
    /// The squares to choose from, if any of them is legal.
    pub(crate) among: u64,
    /// The selectivity of the last pass of a search to the end of the game.
    pub(crate) endgame: Selectivity,
    /// The selectivity of searches that stop short of the end. If None, [`Self::midgame`] chooses.
    pub(crate) midgame: Option<Selectivity>,
    /// Whether the search belongs to a game, but is on the opponent's turn and so chooses no move.
    pub(crate) is_opponents_turn: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            depth: None,
            nodes: None,
            time: None,
            clock: None,
            lines: 1,
            window: (-Score::INFINITE, Score::INFINITE),
            among: !0,
            endgame: Selectivity::NONE,
            midgame: None,
            is_opponents_turn: false,
        }
    }
}

impl Limits {
    /// Looks this many moves ahead, which is a proof once no more squares than that are empty.
    pub fn depth(self, moves: u32) -> Self {
        Self { depth: Some(moves.max(1)), ..self }
    }

    /// Stops after about this many nodes.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Stops after this long.
    pub fn time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// Limits the search to a suitable share of the time on the mover's clock. With no limit on
    /// the depth, it then plays for the win, and counts an uncertain lead for less than a safe one.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Scores the best `count` moves rather than one.
    pub fn lines(self, count: usize) -> Self {
        Self { lines: count.max(1), ..self }
    }

    /// Below 100, ends with a selective search to the last move, which is faster but no proof.
    pub fn confidence(self, percent: u8) -> Self {
        Self { endgame: Selectivity::with_confidence(percent), ..self }
    }

    /// Prunes at this nominal confidence in searches that stop short of the end; 100 prunes
    /// nothing.
    pub fn midgame_confidence(self, percent: u8) -> Self {
        self.midgame_selectivity(Selectivity::with_confidence(percent))
    }

    /// Like [`Self::midgame_confidence`], in a finer unit.
    #[doc(hidden)]
    pub fn midgame_selectivity(self, selectivity: Selectivity) -> Self {
        Self { midgame: Some(selectivity), ..self }
    }

    /// Chooses among these moves only, if any of them is legal.
    pub fn among(self, moves: impl IntoIterator<Item = Move>) -> Self {
        let squares = moves.into_iter().filter_map(Move::square).map(Square::bit);
        self.among_squares(squares.fold(0, |all, square| all | square))
    }

    /// Like [`Self::among`], with the moves as a bitboard.
    #[doc(hidden)]
    pub fn among_squares(self, among: u64) -> Self {
        Self { among, ..self }
    }

    /// The bitboard that [`Self::among`] has set.
    #[doc(hidden)]
    pub fn allowed_squares(&self) -> u64 {
        self.among
    }

    /// Looks for exact values only between `lower` and `upper`, and gives bounds outside them. A
    /// limit of 64 discs leaves that side open. A window that is empty is widened.
    pub fn window(self, lower: Score, upper: Score) -> Self {
        let most = Score::from_discs(64);
        let lower = if lower <= -most { -Score::INFINITE } else { lower.min(most - Score(1)) };
        let upper = if upper >= most { Score::INFINITE } else { upper.max(Score(1) - most) };
        Self { window: (lower, upper.max(lower + Score(1))), ..self }
    }

    /// The number of empties at which a solve takes about as long as a midgame search to `depth`.
    pub fn exact_at_depth(depth: u32) -> u32 {
        depth.saturating_mul(2).min(depth / 2 + 13).max(depth)
    }

    /// What [`Self::depth`] has set.
    pub fn max_depth(&self) -> Option<u32> {
        self.depth
    }

    /// What [`Self::nodes`] has set.
    pub fn max_nodes(&self) -> Option<u64> {
        self.nodes
    }

    /// What [`Self::time`] has set.
    pub fn max_time(&self) -> Option<Duration> {
        self.time
    }

    /// What [`Self::lines`] has set.
    pub fn max_lines(&self) -> usize {
        self.lines
    }

    /// The confidence that a search to the end of the game reports, if nothing cuts it short.
    pub fn max_confidence(&self) -> u8 {
        self.endgame.confidence()
    }

    /// Only tells a win, a draw and a loss apart. Any score other than 0 is a bound.
    pub fn win_loss_draw(self) -> Self {
        Self { window: (Score::from_discs(-1), Score::from_discs(1)), ..self }
    }

    /// Marks a search on the opponent's time, which scores positions as the last move's search did.
    #[doc(hidden)]
    pub fn pondering(self) -> Self {
        Self { is_opponents_turn: true, ..self }
    }

    /// The selectivity of the midgame. With a limit on time or nodes, more pruning allows a deeper
    /// search. At a fixed depth it would only make the score less accurate.
    pub(super) fn midgame(&self, tuning: &Tuning) -> Selectivity {
        let is_for_depth = self.depth.is_some() && !self.is_budgeted();
        self.midgame.unwrap_or(if is_for_depth {
            Selectivity::CAREFUL
        } else {
            Selectivity(tuning.bold_cut as u8)
        })
    }

    /// Whether the search allows for [risk](super::risk), as one for a move at full strength on a
    /// clock does. A search on the opponent's turn does as the last one did, to keep its table.
    pub(super) fn weighs_risk(&self, last_search_did: bool) -> bool {
        if self.is_opponents_turn {
            last_search_did
        } else {
            self.clock.is_some() && self.depth.is_none()
        }
    }

    /// The limits for the opponent's reply to a forced pass.
    pub(super) fn after_pass(&self) -> Self {
        let reply = Self { lines: 1, among: !0, window: (-self.window.1, -self.window.0), ..*self };
        // On a clock, a forced pass is not worth any time.
        if self.clock.is_some() {
            Self { is_opponents_turn: true, ..reply.depth(1) }
        } else {
            reply
        }
    }

    /// Whether the search only tests a bound: it has no limit, and no final score lies inside its
    /// window.
    pub(super) fn is_test_of_bound(&self) -> bool {
        let (floor, ceiling) = self.window;
        !self.is_budgeted() && ceiling <= (floor.even_floor() + Discs::STEP).fine()
    }

    /// Whether there is a limit on depth, nodes or time.
    #[doc(hidden)]
    pub fn is_bounded(&self) -> bool {
        self.depth.is_some() || self.is_budgeted()
    }

    /// Whether there is a limit on nodes or time. Such a search may be cut off at any moment, and
    /// so needs a good move early.
    #[doc(hidden)]
    pub fn is_budgeted(&self) -> bool {
        self.nodes.is_some() || self.time.is_some() || self.clock.is_some()
    }
}

/// Ends a search from another thread. Clones share one flag, and once set it stays set.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// A flag that is not set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes every search that was given this flag return its best result so far.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::stop`] has been called.
    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
