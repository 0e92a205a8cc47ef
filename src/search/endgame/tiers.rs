//! Five empties and more: the tiers that generate moves.

use arrayvec::ArrayVec;

use super::{NO_SCORE, Solver, odd_quadrants, quadrant};
use crate::cpu::{Kernel, enter};
use crate::eval::ordering::{Outline, SORTED_FROM, Traits};
use crate::rules::{Board, CORNERS, Score, Square, Squares};

/// The bound that the same test has for the other side.
#[inline(always)]
pub(super) fn reply(alpha: i32) -> i32 {
    -alpha - 2
}

struct Child {
    outline: Outline,
    board: Board,
    moves: u64,
    square: Square,
}

impl<K: Kernel> Solver<'_, K> {
    /// Tests whether the mover gets more than the even number `alpha`.
    #[inline(always)]
    pub(in crate::search) fn solve(&mut self, board: Board, alpha: i32) -> i32 {
        let moves = board.moves_with(self.kernel);
        if board.empties() >= SORTED_FROM {
            self.solve_sorted(board, alpha, moves, &Outline::of(self.kernel, board))
        } else {
            self.solve_small(board, alpha, moves)
        }
    }

    /// An upper bound of at most `alpha`, if the opponent's stable discs give one.
    #[inline(always)]
    pub(in crate::search) fn stability_cutoff(&self, board: Board, alpha: i32) -> Option<i32> {
        // Hardly ever are all discs stable: the more empties, the more are needed to spare.
        let spare = board.empties() as i32;
        if 64 - 2 * (board.opponent.count_ones() as i32 - spare) > alpha && alpha < 64 {
            return None;
        }
        let stable = self.edges.stable_discs(self.kernel, board.opponent, board.mover);
        let most = 64 - 2 * stable.count_ones() as i32;
        (most <= alpha).then_some(most)
    }

    fn solve_sorted(&mut self, board: Board, alpha: i32, moves: u64, outline: &Outline) -> i32 {
        enter!(self.kernel, {
            self.nodes += 1;
            if moves == 0 {
                return match board.passed().moves_with(self.kernel) {
                    0 => board.final_margin(),
                    replies => {
                        -self.solve_sorted(board.passed(), reply(alpha), replies, &outline.passed())
                    }
                };
            }
            if let Some(entry) = self.cache.probe(board) {
                if i32::from(entry.lower) > alpha {
                    return entry.lower.into();
                }
                if i32::from(entry.upper) <= alpha {
                    return entry.upper.into();
                }
            }
            if let Some(score) = self.stability_cutoff(board, alpha) {
                return score;
            }
            let (score, square) = self.try_in_order(board, alpha, moves, outline);
            let bounds = if score > alpha { (score, 64) } else { (-64, score) };
            self.cache.store(board, bounds, square);
            score
        })
    }

    /// The best score, and the move that gave a cutoff.
    #[inline(always)]
    fn try_in_order(
        &mut self,
        board: Board,
        alpha: i32,
        moves: u64,
        outline: &Outline,
    ) -> (i32, Option<Square>) {
        let (empties, odd) = (board.empties(), odd_quadrants(board));
        let terms = self.ordering.at(empties);
        let mut children = ArrayVec::<Child, 16>::new();
        // Each holds a priority above the child's index.
        let mut keys = [i32::MIN; 16];
        let mut highest = i32::MIN;
        for square in Squares(moves) {
            let flips = board.flips_with(self.kernel, square);
            let (child, outline) =
                (board.after(square, flips), outline.after(self.kernel, square, flips));
            self.kernel.prefetch(self.cache.slot(child));
            let replies = child.moves_with(self.kernel);
            let rating = terms.rate(&outline, Traits::of(child, square, replies, odd));
            let priority = terms.priority(rating, rating.estimate() - alpha * Score::DISC);
            let key = priority << 4 | children.len() as i32;
            (keys[children.len() % 16], highest) = (key, highest.max(key));
            children.push(Child { outline, board: child, moves: replies, square });
        }
        let mut best = NO_SCORE;
        for _ in 0..children.len() {
            let index = highest as usize % 16;
            keys[index] = i32::MIN;
            let child = &children[index];
            let score = -if empties > SORTED_FROM {
                self.solve_sorted(child.board, reply(alpha), child.moves, &child.outline)
            } else {
                self.solve_by_parity::<6>(
                    child.board,
                    reply(alpha),
                    child.moves,
                    odd ^ quadrant(child.square),
                )
            };
            if score > alpha {
                return (score, Some(child.square));
            }
            best = best.max(score);
            highest = keys.iter().fold(i32::MIN, |most, &key| most.max(key));
        }
        (best, None)
    }

    fn solve_small(&mut self, board: Board, alpha: i32, moves: u64) -> i32 {
        enter!(self.kernel, {
            let odd = odd_quadrants(board);
            match board.empties() {
                6 => self.solve_by_parity::<6>(board, alpha, moves, odd),
                5 => self.solve_by_parity::<5>(board, alpha, moves, odd),
                _ => self.solve_last(board, alpha),
            }
        })
    }

    fn solve_by_parity<const EMPTIES: u32>(
        &mut self,
        board: Board,
        alpha: i32,
        moves: u64,
        odd: u64,
    ) -> i32 {
        enter!(self.kernel, {
            self.nodes += 1;
            if moves == 0 {
                return match board.passed().moves_with(self.kernel) {
                    0 => board.final_margin(),
                    replies => {
                        -self.solve_by_parity::<EMPTIES>(board.passed(), reply(alpha), replies, odd)
                    }
                };
            }
            if let Some(score) = self.stability_cutoff(board, alpha) {
                return score;
            }
            let (mut best, mut moves) = (NO_SCORE, moves);
            while moves != 0 {
                let square = Square::first(prefer(prefer(moves, odd), CORNERS));
                moves ^= square.bit();
                let child = board.after(square, board.flips_with(self.kernel, square));
                let odd = odd ^ quadrant(square);
                let score = -match EMPTIES {
                    6 => self.solve_by_parity::<5>(
                        child,
                        reply(alpha),
                        child.moves_with(self.kernel),
                        odd,
                    ),
                    _ => self.solve_4(child, reply(alpha), odd),
                };
                if score > alpha {
                    return score;
                }
                best = best.max(score);
            }
            best
        })
    }
}

/// The `liked` ones among `squares`, or all if there are none.
#[inline(always)]
pub(super) fn prefer(squares: u64, liked: u64) -> u64 {
    std::hint::select_unpredictable(squares & liked == 0, squares, squares & liked)
}
