//! Samples the choices that the solver faces, and measures what each move would cost there.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use super::games::Step;
use super::selfplay::noisy_move;
use crate::eval::ordering::SORTED_FROM;
use crate::rules::{Board, Move, Square, Squares};
use crate::search::Searcher;

/// One move of a position in which the solver has to beat `alpha`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Attempt {
    pub(super) mover: u64,
    pub(super) opponent: u64,
    /// What it took to find out whether the move cuts.
    pub(super) nodes: u64,
    /// The network's estimate, in score units.
    pub(super) estimate: i16,
    pub(super) alpha: i16,
    pub(super) square: u8,
    pub(super) cuts: u8,
    /// How many moves the position has.
    pub(super) siblings: u16,
}

/// Walks in one block of measurements.
pub(crate) const WALKS: usize = 1000;
/// The chance of measuring a position falls by this with each further empty, as its cost rises.
const THINNING: f64 = 0.56;
/// Positions with up to this many empties are always measured.
const ALWAYS_UP_TO: u32 = 9;

/// Walks from a position of `game` down a path such as a proof contains: one side plays what the
/// solver would, and the other tries anything, though stubborn moves hold most of the tree.
pub(crate) fn walk(
    searcher: &mut Searcher,
    game: &[Step],
    most_empties: u32,
    rng: &mut Rng,
    bytes: &mut Vec<u8>,
) {
    let from = rng.u32(14..=most_empties.max(14) + 6);
    let Some(start) = game.iter().find(|step| step.board.empties() <= from) else { return };
    let (mut board, Some(score)) = (start.board, start.score) else { return };
    let mut alpha = 2 * (score.discs() / 2.0).round() as i32;
    let mut proving = rng.bool();
    alpha -= if proving { 2 } else { 0 };
    while board.empties() >= SORTED_FROM && !board.is_over() && (-64..64).contains(&alpha) {
        let chance = THINNING.powi(board.empties().saturating_sub(ALWAYS_UP_TO) as i32);
        if proving
            && board.empties() <= most_empties
            && board.moves().count_ones() > 1
            && rng.f64() < chance
        {
            let trials = searcher.try_each_move(board, alpha);
            for trial in &trials {
                let attempt = Attempt {
                    mover: board.mover,
                    opponent: board.opponent,
                    nodes: trial.nodes,
                    estimate: trial.estimate.0 as i16,
                    alpha: alpha as i16,
                    square: trial.square.index(),
                    cuts: trial.cuts.into(),
                    siblings: trials.len() as u16,
                };
                bytes.extend(bytemuck::bytes_of(&attempt));
            }
        }
        let square = if proving {
            quick_win(searcher, board, alpha)
        } else {
            noisy_move(searcher, board, 7.0, rng)
        };
        board = board.play_unchecked(square.map_or(Move::Pass, Move::Place));
        (alpha, proving) = (-alpha - 2, !proving);
    }
}

/// A move that looks good enough and leaves few replies.
fn quick_win(searcher: &mut Searcher, board: Board, alpha: i32) -> Option<Square> {
    Squares(board.moves()).max_by_key(|&square| {
        let child = board.play_unchecked(square);
        let lead = -searcher.evaluate(child).rounded() - alpha;
        lead + lead.min(6) * 2 - 5 * child.moves().count_ones() as i32
    })
}
