//! Picks the tier for a board, and solves five to seven empties in the order of parity.

use super::{NO_SCORE, Solver, lone_squares, odd_quadrants, quadrant};
use crate::cpu::{Kernel, enter};
use crate::eval::ordering::{NETWORK_FROM, SORTED_FROM};
use crate::rules::stability::Rounds;
use crate::rules::{Board, CORNERS, Discs, Score, Square};

/// If a move is expected to beat the bound by this much, all replies will probably fail low, so
/// their order matters little.
const SURE_LEAD: Score = Score::of(6);

/// Boards with this many empties use the cache. At five or seven it would cost as much as it saves.
const CACHED: u32 = 6;

/// The value of `EMPTIES` that stands for four or fewer. Only the search for the best line calls
/// the solver with so few empties.
const FEW: u32 = 4;

const _: () = assert!(SORTED_FROM == 7, "the tiers below are spelt out for five to seven empties");

/// The same null-window bound, from the opponent's point of view.
#[inline(always)]
pub(super) fn reply(alpha: Discs) -> Discs {
    -alpha - Discs::STEP
}

impl<K: Kernel> Solver<'_, K> {
    /// Tests whether the mover gets more than the even number `alpha`.
    #[inline(always)]
    pub(in crate::search) fn solve(&mut self, board: Board, alpha: Discs, lead: Score) -> Discs {
        debug_assert!(alpha.0 % 2 == 0 && board.empties() < NETWORK_FROM);
        let moves = board.moves_with(self.kernel);
        if board.empties() >= SORTED_FROM {
            self.solve_sorted(board, alpha, lead, moves)
        } else {
            self.solve_small(board, alpha, moves)
        }
    }

    /// An upper bound of at most `alpha`, if the opponent's stable discs give one.
    #[inline(always)]
    pub(in crate::search) fn stability_cutoff(
        &self,
        board: Board,
        alpha: Discs,
        rounds: Rounds,
    ) -> Option<Discs> {
        // Finding stable discs is skipped when a cutoff is unlikely. About `spare` of the
        // opponent's discs are nearly always unstable, and the rest must suffice for the cutoff.
        let spare = (3 * board.empties() as i32 + 10) / 4;
        let likely_bound = Discs(64 - 2 * (board.opponent.count_ones() as i32 - spare));
        if likely_bound > alpha && alpha < Discs::WIPE_OUT {
            return None;
        }
        let stable = self.edges.stable_discs(self.kernel, board.opponent, board.mover, rounds);
        let most = Discs(64 - 2 * stable.count_ones() as i32);
        (most <= alpha).then_some(most)
    }

    /// The score of the move to `child`, which is expected to beat `alpha` by `lead`.
    #[inline(always)]
    pub(super) fn try_move(
        &mut self,
        child: Board,
        alpha: Discs,
        lead: Score,
        replies: u64,
    ) -> Discs {
        let alpha = reply(alpha);
        let empties = child.empties();
        -if empties < SORTED_FROM {
            self.solve_by_parity::<6>(child, alpha, replies, odd_quadrants(child))
        } else if empties == SORTED_FROM && lead > SURE_LEAD {
            self.solve_by_parity::<7>(child, alpha, replies, odd_quadrants(child))
        } else {
            self.solve_sorted(child, alpha, Discs::STEP.fine() - lead, replies)
        }
    }

    fn solve_small(&mut self, board: Board, alpha: Discs, moves: u64) -> Discs {
        enter!(self.kernel, {
            let odd = odd_quadrants(board);
            match board.empties() {
                6 => self.solve_by_parity::<6>(board, alpha, moves, odd),
                5 => self.solve_by_parity::<5>(board, alpha, moves, odd),
                _ => self.solve_by_parity::<FEW>(board, alpha, moves, odd),
            }
        })
    }

    fn solve_by_parity<const EMPTIES: u32>(
        &mut self,
        board: Board,
        alpha: Discs,
        moves: u64,
        odd: u64,
    ) -> Discs {
        enter!(self.kernel, {
            debug_assert!(board.empties().max(FEW) == EMPTIES && odd == odd_quadrants(board));
            self.nodes += 1;
            if moves == 0 {
                return match board.passed().moves_with(self.kernel) {
                    0 => board.final_margin(),
                    replies => {
                        -self.solve_by_parity::<EMPTIES>(board.passed(), reply(alpha), replies, odd)
                    }
                };
            }
            if EMPTIES == CACHED
                && let Some(score) = self.cache.cutoff(board, alpha)
            {
                return score;
            }
            if let Some(score) = self.stability_cutoff(board, alpha, Rounds::Two) {
                return score;
            }
            let empty = board.empty_squares();
            let lone = lone_squares(board);
            let first = |moves| Square::first(prefer(prefer(prefer(moves, lone), odd), CORNERS));
            let mut best = NO_SCORE;
            let mut moves = moves;
            let mut square = first(moves);
            let mut flips = board.flips_with(self.kernel, square);
            while moves != 0 {
                moves ^= square.bit();
                let child = board.after(square, flips);
                let left = empty ^ square.bit();
                let odd = odd ^ quadrant(square);
                // The processor often mispredicts whether a move cuts. Computing the next move's
                // flips first hides that delay, and `black_box` keeps the compiler from moving the
                // computation later.
                square = first(prefer(empty, moves));
                flips = std::hint::black_box(board.flips_with(self.kernel, square));
                let bound = reply(alpha);
                let replies = child.moves_with(self.kernel);
                let score = -match EMPTIES {
                    7 => self.solve_by_parity::<6>(child, bound, replies, odd),
                    6 => self.solve_by_parity::<5>(child, bound, replies, odd),
                    5 => self.solve_4(child, bound, left, odd),
                    _ => self.solve_by_parity::<FEW>(child, bound, replies, odd),
                };
                best = best.max(score);
                if score > alpha {
                    break;
                }
            }
            if EMPTIES == CACHED {
                self.cache.store_test(board, alpha, best, None);
            }
            best
        })
    }
}

/// The `squares` that are also `liked`, or all `squares` if none is.
#[inline(always)]
pub(super) fn prefer(squares: u64, liked: u64) -> u64 {
    std::hint::select_unpredictable(squares & liked == 0, squares, squares & liked)
}
