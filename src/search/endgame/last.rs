//! The last four empties: no move generation, just a try at each square.

use super::tiers::{prefer, reply};
use super::{NO_SCORE, Solver, lone_squares, odd_quadrants, quadrant};
use crate::cpu::{Kernel, NEIGHBOURS, enter};
use crate::rules::stability::Spread;
use crate::rules::{Board, Discs, Square};

impl<K: Kernel> Solver<'_, K> {
    /// Solves a board with at most four empties.
    #[inline(always)]
    pub(super) fn solve_last(&mut self, board: Board, alpha: Discs) -> Discs {
        let mut empty = crate::rules::Squares(board.empty_squares());
        match [empty.next(), empty.next(), empty.next(), empty.next()] {
            [None, ..] => board.final_margin(),
            [Some(a), None, ..] => self.solve_1(board.mover, a),
            [Some(a), Some(b), None, _] => self.solve_2(board, alpha, a, b),
            [Some(a), Some(b), Some(c), None] => self.solve_3(board, alpha, a, b, c),
            _ => self.solve_4(board, alpha, odd_quadrants(board)),
        }
    }

    #[inline(always)]
    fn play(&self, board: Board, square: Square) -> Option<Board> {
        if NEIGHBOURS[usize::from(square.index())] & board.opponent == 0 {
            return None;
        }
        let flips = board.flips_with(self.kernel, square);
        (flips != 0).then(|| board.after(square, flips))
    }

    pub(super) fn solve_4(&mut self, board: Board, alpha: Discs, odd: u64) -> Discs {
        enter!(self.kernel, {
            if let Some(score) = self.stability_cutoff(board, alpha, Spread::TwoSteps) {
                return score;
            }
            // Squares of one region end up side by side, so that a move there is answered first.
            let (mut empty, lone, mut region) = (board.empty_squares(), lone_squares(board), 0);
            let mut next = || {
                let square = Square::first(prefer(prefer(prefer(empty, lone), odd), region));
                (empty, region) = (empty ^ square.bit(), quadrant(square));
                square
            };
            let (a, b, c, d) = (next(), next(), next(), next());
            let (mut board, mut alpha, mut passed) = (board, alpha, false);
            loop {
                self.nodes += 1;
                let mut best = NO_SCORE;
                macro_rules! attempt {
                    ($square:expr; $($rest:expr),*) => {
                        if let Some(child) = self.play(board, $square) {
                            best = best.max(-self.solve_3(child, reply(alpha), $($rest),*));
                            if best > alpha {
                                return seen(best, passed);
                            }
                        }
                    };
                }
                attempt!(a; b, c, d);
                attempt!(b; a, c, d);
                attempt!(c; d, a, b);
                attempt!(d; c, a, b);
                if best != NO_SCORE {
                    return seen(best, passed);
                }
                if passed {
                    return -board.final_margin();
                }
                (board, alpha, passed) = (board.passed(), reply(alpha), true);
            }
        })
    }

    #[inline(always)]
    fn solve_3(&mut self, board: Board, alpha: Discs, a: Square, b: Square, c: Square) -> Discs {
        let (mut board, mut alpha, mut passed) = (board, alpha, false);
        loop {
            self.nodes += 1;
            let mut best = NO_SCORE;
            macro_rules! attempt {
                ($square:expr; $($rest:expr),*) => {
                    if let Some(child) = self.play(board, $square) {
                        best = best.max(-self.solve_2(child, reply(alpha), $($rest),*));
                        if best > alpha {
                            return seen(best, passed);
                        }
                    }
                };
            }
            attempt!(a; b, c);
            attempt!(b; a, c);
            attempt!(c; a, b);
            if best != NO_SCORE {
                return seen(best, passed);
            }
            if passed {
                return -board.final_margin();
            }
            (board, alpha, passed) = (board.passed(), reply(alpha), true);
        }
    }

    #[inline(always)]
    fn solve_2(&mut self, board: Board, alpha: Discs, a: Square, b: Square) -> Discs {
        let (mut board, mut alpha, mut passed) = (board, alpha, false);
        loop {
            self.nodes += 1;
            let mut best = NO_SCORE;
            if let Some(child) = self.play(board, a) {
                best = -self.solve_1(child.mover, b);
                if best > alpha {
                    return seen(best, passed);
                }
            }
            if let Some(child) = self.play(board, b) {
                return seen(best.max(-self.solve_1(child.mover, a)), passed);
            }
            if best != NO_SCORE {
                return seen(best, passed);
            }
            if passed {
                return -board.final_margin();
            }
            (board, alpha, passed) = (board.passed(), reply(alpha), true);
        }
    }

    /// The score with one empty. The move is never played: its flips are only counted.
    #[inline(always)]
    fn solve_1(&mut self, mover: u64, square: Square) -> Discs {
        self.nodes += 1;
        let (discs, gained) =
            (mover.count_ones() as i32, self.kernel.last_flips(mover, square.index()));
        if gained > 0 {
            return Discs(2 * (discs + gained + 1) - 64);
        }
        let lost = self.kernel.last_flips(!mover, square.index());
        Discs(2 * (discs - lost + i32::from((lost == 0) & (discs >= 32))) - 64)
    }
}

/// A score as the side sees it that may have had to pass for it.
#[inline(always)]
fn seen(score: Discs, passed: bool) -> Discs {
    if passed { -score } else { score }
}
