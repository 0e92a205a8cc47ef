//! Seven to eleven empties: the tier that orders its moves by fitted terms, and has a cache.

use super::tiers::{prefer, reply};
use super::{NO_SCORE, Solver, lone_squares, odd_quadrants};
use crate::cpu::{Child, Children, Kernel, enter};
use crate::eval::ordering::{NETWORK_FROM, Outline, Traits, reply_slack};
use crate::rules::stability::Rounds;
use crate::rules::{Board, CORNERS, Discs, Score, Square, Squares};

/// From this many empties, the children are looked up before any is tried.
const TRANSPOSITIONS_FROM: u32 = 9;
/// With fewer empties than this, only the moves that allow the fewest replies are rated.
const SLACK_FROM: u32 = 9;
/// If a node's expected score is this far below its bound, all its moves will probably be searched,
/// so they are not sorted.
const UNSORTED_BELOW: Score = Score::of(12);

const _: () = assert!(NETWORK_FROM <= 16, "`Children` holds fewer than sixteen moves");

/// The best score, and the move that gave a cutoff.
type Outcome = (Discs, Option<Square>);

/// The moves that have been rated and not yet tried.
#[repr(C, align(32))]
struct Rated {
    /// The priority of each child by its index, or `i16::MIN` if it is unrated or has been tried.
    priorities: [i16; 16],
    /// By how much each child is expected to beat the bound, in score units.
    leads: [i16; 16],
    children: [Child; 16],
}

impl<K: Kernel> Solver<'_, K> {
    /// `lead` is a guess at how far the value lies above `alpha`.
    pub(super) fn solve_sorted(
        &mut self,
        board: Board,
        alpha: Discs,
        lead: Score,
        moves: u64,
    ) -> Discs {
        enter!(self.kernel, {
            self.nodes += 1;
            if moves == 0 {
                return match board.passed().moves_with(self.kernel) {
                    0 => board.final_margin(),
                    replies => -self.solve_sorted(board.passed(), reply(alpha), -lead, replies),
                };
            }
            if let Some(score) = self.cache.cutoff(board, alpha) {
                return score;
            }
            if let Some(score) = self.stability_cutoff(board, alpha, Rounds::UntilSettled) {
                return score;
            }
            let mut children = Children::none();
            self.kernel.expand(board.mover, board.opponent, moves, &mut children);
            let (score, square) = if lead < -UNSORTED_BELOW {
                self.try_unsorted(board, alpha, lead, moves, &children)
            } else if let Some(outcome) = self.transposition_cutoff(board, alpha, moves, &children)
            {
                outcome
            } else {
                self.try_in_order(board, alpha, lead, &children)
            };
            self.cache.store_test(board, alpha, score, square);
            score
        })
    }

    #[inline(always)]
    fn try_unsorted(
        &mut self,
        board: Board,
        alpha: Discs,
        lead: Score,
        moves: u64,
        children: &Children,
    ) -> Outcome {
        let mut best = NO_SCORE;
        let mut left = moves;
        let odd = odd_quadrants(board);
        while left != 0 {
            let square = Square::first(prefer(prefer(left, CORNERS), odd));
            left ^= square.bit();
            let index = (moves & (square.bit() - 1)).count_ones() as usize % 16;
            let child = board.after(square, children.flips[index]);
            let score = self.try_move(child, alpha, lead, children.moves[index]);
            if score > alpha {
                return (score, Some(square));
            }
            best = best.max(score);
        }
        (best, None)
    }

    /// Rates the moves that allow few replies. Returns the likeliest of them, and the first of the
    /// others.
    #[inline(always)]
    fn rate(
        &self,
        board: Board,
        alpha: Discs,
        lead: Score,
        children: &Children,
        rated: &mut Rated,
    ) -> [Child; 2] {
        let kernel = self.kernel;
        let first = children.first(kernel);
        let slack = if board.empties() < SLACK_FROM { 0 } else { reply_slack(lead) };
        let most = (first.replies() + slack).min(Child::NONE.replies() - 1);
        let second = children.after(kernel, first);
        if second.replies() > most {
            rated.leads[first.index()] = lead.0 as i16;
            return [first, second];
        }
        let terms = self.ordering.at(board.empties());
        let outline = Outline::of(kernel, board);
        let odd = odd_quadrants(board);
        let lone = lone_squares(board);
        let mut highest = i32::MIN;
        let mut next = first;
        while next.replies() <= most {
            let index = next.index();
            let square = Square::first(next.bit());
            let flips = children.flips[index];
            let traits = Traits::of(board.after(square, flips), square, next.replies(), odd, lone);
            let rating = terms.rate(&outline.entries_after(kernel, square, flips), traits);
            let lead = rating.estimate() - alpha.fine();
            let priority = (terms.priority(rating, lead) as i16).max(i16::MIN + 1);
            rated.priorities[index] = priority;
            rated.leads[index] = lead.0 as i16;
            rated.children[index] = next;
            highest = highest.max(i32::from(priority) << 4 | index as i32);
            next = children.after(kernel, next);
        }
        [rated.children[highest as usize % 16], next]
    }

    /// Tries the rated moves by priority, and then the others by their replies.
    #[inline(always)]
    fn try_in_order(
        &mut self,
        board: Board,
        alpha: Discs,
        lead: Score,
        children: &Children,
    ) -> Outcome {
        let kernel = self.kernel;
        let mut rated =
            Rated { priorities: [i16::MIN; 16], leads: [0; 16], children: [Child::NONE; 16] };
        let [mut child, mut next] = self.rate(board, alpha, lead, children, &mut rated);
        let mut best = NO_SCORE;
        while child != Child::NONE {
            let index = child.index();
            let square = Square::first(child.bit());
            let after = board.after(square, children.flips[index]);
            let score = self.try_move(
                after,
                alpha,
                Score(rated.leads[index].into()),
                children.moves[index],
            );
            if score > alpha {
                return (score, Some(square));
            }
            best = best.max(score);
            child = rated.next_after(index);
            if child == Child::NONE && next != Child::NONE {
                child = next;
                next = children.after(kernel, next);
            }
        }
        (best, None)
    }

    /// Looks for a child that the cache already shows to be good enough.
    #[inline(always)]
    fn transposition_cutoff(
        &self,
        board: Board,
        alpha: Discs,
        moves: u64,
        children: &Children,
    ) -> Option<Outcome> {
        if board.empties() < TRANSPOSITIONS_FROM {
            return None;
        }
        for (square, &flips) in Squares(moves).zip(&children.flips) {
            if let Some(entry) = self.cache.probe(board.after(square, flips))
                && -entry.upper() > alpha
            {
                return Some((-entry.upper(), Some(square)));
            }
        }
        None
    }
}

impl Rated {
    /// Removes the child at `tried`, and returns the best one left, or [`Child::NONE`].
    #[inline(always)]
    fn next_after(&mut self, tried: usize) -> Child {
        self.priorities[tried] = i16::MIN;
        self.children[tried] = Child::NONE;
        let mut highest = i32::MIN;
        for index in 0..16 {
            highest = highest.max(i32::from(self.priorities[index]) << 4 | index as i32);
        }
        self.children[highest as usize % 16]
    }
}
