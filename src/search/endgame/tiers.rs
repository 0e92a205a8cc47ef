//! Five to eleven empties: the tiers that generate moves.

use arrayvec::ArrayVec;

use super::{NO_SCORE, Solver, lone_squares, odd_quadrants, quadrant};
use crate::cpu::{Kernel, enter};
use crate::eval::ordering::{Outline, SORTED_FROM, Traits, UNRATED, reply_slack, weighted_replies};
use crate::rules::{Board, CORNERS, Score, Square, Squares};

/// The fewest empties at which the children are looked up before any is searched.
const TRANSPOSITIONS_FROM: u32 = 9;
/// After a move that leads by this much, all replies are likely to fail, in whatever order.
const SURE_LEAD: i32 = 10 * Score::DISC;

/// The bound that the same test has for the other side.
#[inline(always)]
pub(super) fn reply(alpha: i32) -> i32 {
    -alpha - 2
}

/// A move, with what was worked out to order it.
#[derive(Clone, Copy)]
struct Child {
    flips: u64,
    moves: u64,
    /// By how much the move is expected to beat the bound, in score units.
    lead: i32,
    replies: u8,
    square: Square,
}

impl<K: Kernel> Solver<'_, K> {
    /// Tests whether the mover gets more than the even number `alpha`.
    #[inline(always)]
    pub(in crate::search) fn solve(&mut self, board: Board, alpha: i32, lead: i32) -> i32 {
        let moves = board.moves_with(self.kernel);
        if board.empties() >= SORTED_FROM {
            self.solve_sorted(board, alpha, lead, moves, &Outline::of(self.kernel, board))
        } else {
            self.solve_small(board, alpha, moves)
        }
    }

    /// An upper bound of at most `alpha`, if the opponent's stable discs give one.
    #[inline(always)]
    pub(in crate::search) fn stability_cutoff(&self, board: Board, alpha: i32) -> Option<i32> {
        // Hardly ever are all discs stable: the more empties, the more are needed to spare.
        let spare = (3 * board.empties() as i32 + 10) / 4;
        if 64 - 2 * (board.opponent.count_ones() as i32 - spare) > alpha && alpha < 64 {
            return None;
        }
        let stable = self.edges.stable_discs(self.kernel, board.opponent, board.mover);
        let most = 64 - 2 * stable.count_ones() as i32;
        (most <= alpha).then_some(most)
    }

    /// `lead` is a guess at how far the value lies above `alpha`, in score units.
    fn solve_sorted(
        &mut self,
        board: Board,
        alpha: i32,
        lead: i32,
        moves: u64,
        outline: &Outline,
    ) -> i32 {
        enter!(self.kernel, {
            self.nodes += 1;
            if moves == 0 {
                return match board.passed().moves_with(self.kernel) {
                    0 => board.final_margin(),
                    replies => -self.solve_sorted(
                        board.passed(),
                        reply(alpha),
                        -lead,
                        replies,
                        &outline.passed(),
                    ),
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
            let (score, square) = self.try_in_order(board, alpha, lead, moves, outline);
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
        lead: i32,
        moves: u64,
        outline: &Outline,
    ) -> (i32, Option<Square>) {
        let (kernel, empties, odd) = (self.kernel, board.empties(), odd_quadrants(board));
        let mut children = ArrayVec::<Child, 16>::new();
        // Each holds a priority above the child's index. Those never rated go by their replies.
        let mut keys = [i32::MIN; 16];
        let mut fewest = u8::MAX;
        for square in Squares(moves) {
            let flips = board.flips_with(kernel, square);
            let child = board.after(square, flips);
            if empties > SORTED_FROM {
                kernel.prefetch(self.cache.slot(child));
            }
            let moves = child.moves_with(kernel);
            let replies = weighted_replies(moves);
            fewest = fewest.min(replies);
            keys[children.len() % 16] = (UNRATED - i32::from(replies)) << 4 | children.len() as i32;
            children.push(Child { flips, moves, lead: 0, replies, square });
        }
        let most = fewest + reply_slack(lead);
        let mut contenders = 0;
        for (index, child) in children.iter().enumerate() {
            contenders |= u64::from(child.replies <= most) << index;
        }
        let (terms, lone, mut highest) = (self.ordering.at(empties), lone_squares(board), i32::MIN);
        for index in Squares(contenders).map(|bit| usize::from(bit.index())) {
            let child = &mut children[index];
            let traits = Traits::of(
                board.after(child.square, child.flips),
                child.square,
                child.replies,
                odd,
                lone,
            );
            let rating = terms.rate(&outline.after(kernel, child.square, child.flips), traits);
            child.lead = rating.estimate() - alpha * Score::DISC;
            let key = terms.priority(rating, child.lead) << 4 | index as i32;
            (keys[index % 16], highest) = (key, highest.max(key));
        }
        if empties >= TRANSPOSITIONS_FROM {
            for child in &children {
                let known = self.cache.probe(board.after(child.square, child.flips));
                if let Some(score) =
                    known.map(|entry| -i32::from(entry.upper)).filter(|&score| score > alpha)
                {
                    return (score, Some(child.square));
                }
            }
        }
        let mut best = NO_SCORE;
        for _ in 0..children.len() {
            let index = highest as usize % 16;
            keys[index] = i32::MIN;
            let Child { flips, moves, lead, square, .. } = children[index];
            let child = board.after(square, flips);
            let score = -if empties == SORTED_FROM + 1 && lead > SURE_LEAD {
                self.solve_by_parity::<7>(child, reply(alpha), moves, odd ^ quadrant(square))
            } else if empties > SORTED_FROM {
                self.solve_sorted(
                    child,
                    reply(alpha),
                    2 * Score::DISC - lead,
                    moves,
                    &outline.after(kernel, square, flips),
                )
            } else {
                self.solve_by_parity::<6>(child, reply(alpha), moves, odd ^ quadrant(square))
            };
            if score > alpha {
                return (score, Some(square));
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
            let lone = lone_squares(board);
            let (mut best, mut moves) = (NO_SCORE, moves);
            while moves != 0 {
                let square = Square::first(prefer(prefer(prefer(moves, lone), odd), CORNERS));
                moves ^= square.bit();
                let child = board.after(square, board.flips_with(self.kernel, square));
                let odd = odd ^ quadrant(square);
                let score = -match EMPTIES {
                    7 => self.solve_by_parity::<6>(
                        child,
                        reply(alpha),
                        child.moves_with(self.kernel),
                        odd,
                    ),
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
