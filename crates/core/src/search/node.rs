//! Fail-soft principal variation search, for the midgame and the top of the endgame alike.
//!
//! A pass costs no depth. So a search that starts with `depth == empties` reaches the end of the
//! game on every line, and one that starts with less depth does not. Only the former can prove
//! anything.

use super::Selectivity;
use super::order::{Candidate, List};
use super::table::Stored;
use super::worker::{Aborted, Worker};
use crate::cpu::{Kernel, enter};
use crate::eval::Features;
use crate::eval::ordering::NETWORK_FROM;
use crate::rules::stability::Rounds;
use crate::rules::{Board, Discs, Score, Square, Squares};

/// The least depth at which a node looks up its children in the table before it searches any: in
/// the midgame, and in the endgame.
const TRANSPOSITIONS_FROM: [u32; 2] = [4, 13];
const _: () =
    assert!(TRANSPOSITIONS_FROM[1] > NETWORK_FROM, "smaller children are not in the table");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The root. It is searched like `Principal`, and also publishes each better move.
    Root,
    /// An open window, which yields a line.
    Principal,
    /// A null window.
    Scout,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) board: Board,
    pub(super) depth: u32,
    pub(super) alpha: Score,
    pub(super) beta: Score,
    pub(super) selectivity: Selectivity,
    pub(super) kind: Kind,
    /// The value that the parent expects. It only steers the ordering and the sharing.
    pub(super) guess: Score,
}

impl Node {
    /// The null-window node that proves whether the mover gets more than `alpha` discs.
    pub(super) fn test(board: Board, alpha: Discs) -> Self {
        let alpha = alpha.fine();
        Self {
            board,
            depth: board.empties(),
            alpha,
            beta: alpha + Score::TICK,
            selectivity: Selectivity::NONE,
            kind: Kind::Scout,
            guess: alpha,
        }
    }

    #[inline(always)]
    pub(super) fn reaches_end(&self) -> bool {
        self.depth >= self.board.empties()
    }

    /// Whether no estimate can enter the result.
    pub(super) fn is_proof(&self) -> bool {
        self.reaches_end() && self.selectivity == Selectivity::NONE
    }

    /// Whether the window is not empty, and the depth does not go past the end of the game.
    fn is_sound(&self) -> bool {
        self.alpha < self.beta && self.depth <= self.board.empties()
    }

    #[inline(always)]
    fn passed(self) -> Self {
        Self {
            board: self.board.passed(),
            alpha: -self.beta,
            beta: -self.alpha,
            guess: -self.guess,
            ..self
        }
    }

    /// This node with a null window, to test whether its value exceeds `alpha`.
    #[inline(always)]
    pub(super) fn scout(self, alpha: Score) -> Self {
        Self { alpha, beta: alpha + Score::TICK, kind: Kind::Scout, ..self }
    }

    /// The bounds on the value that a fail-soft `score` shows.
    #[inline(always)]
    fn bounds(&self, score: Score) -> (Score, Score) {
        let infinite = Score::INFINITE;
        (
            if score > self.alpha { score } else { -infinite },
            if score < self.beta { score } else { infinite },
        )
    }
}

/// The best result among the moves searched so far.
#[derive(Clone, Debug)]
pub(super) struct Best {
    pub(super) score: Score,
    pub(super) square: Option<Square>,
    /// The play after `square`, last move first and without passes.
    pub(super) sequel: Vec<Square>,
}

impl Best {
    #[inline(always)]
    pub(super) fn leaf(score: Score) -> Self {
        Self { score, square: None, sequel: Vec::new() }
    }

    /// This result as seen from the parent, which played `square`.
    pub(super) fn reached_by(mut self, square: Square) -> Self {
        self.sequel.extend(self.square);
        Self { score: -self.score, square: Some(square), sequel: self.sequel }
    }
}

impl<K: Kernel> Worker<'_, K> {
    /// Searches with a null window: is the value above `node.alpha`?
    pub(super) fn scout(&mut self, node: Node, features: &Features) -> Result<Score, Aborted> {
        enter!(self.kernel, {
            debug_assert!(node.is_sound() && node.beta == node.alpha + Score::TICK, "{node:?}");
            debug_assert!(node.depth < 4 || *features == Features::of(self.kernel, node.board));
            if let Some(score) = self.search_near_leaves(&node, features) {
                return Ok(score);
            }
            self.shared.table.prefetch(self.kernel, node.board);
            // ProbCut will need this node's evaluation. In the midgame, the parent prefetches it.
            if node.reaches_end() && node.selectivity != Selectivity::NONE {
                self.shared.evaluations.prefetch(self.kernel, node.board);
            }
            self.poll()?;
            let moves = node.board.moves_with(self.kernel);
            if moves == 0 {
                return Ok(self.search_pass(node, features)?.score);
            }
            self.nodes += 1;
            if let Some(score) = self.stability_cutoff(&node) {
                return Ok(score);
            }
            let known = self.shared.table.probe(node.board);
            if let Some(score) = known.and_then(|known| table_cutoff(&node, known)) {
                return Ok(score);
            }
            if let Some(score) = self.probcut(&node, features)? {
                return Ok(score);
            }
            let node = match known {
                Some(known) if !node.reaches_end() => {
                    Node { guess: known.corrected(node.guess), ..node }
                }
                _ => node,
            };
            let mut list = List::new();
            let candidates = self.list(node.board, moves, &mut list);
            let best = match self.transposition_cutoff(&node, candidates) {
                Some(best) => best,
                None => self.search_moves(
                    &node,
                    features,
                    candidates,
                    known.and_then(|known| hinted_move(&node, known)),
                )?,
            };
            self.remember(&node, &best);
            Ok(best.score)
        })
    }

    /// Searches with an open window. It takes no cutoff from the table, so the line is whole.
    pub(super) fn principal(&mut self, node: Node, features: &Features) -> Result<Best, Aborted> {
        enter!(self.kernel, {
            debug_assert!(node.is_sound() && node.kind == Kind::Principal, "{node:?}");
            if node.depth == 0 {
                return Ok(Best::leaf(self.evaluate(node.board, features)));
            }
            let moves = node.board.moves_with(self.kernel);
            if moves == 0 {
                return self.search_pass(node, features);
            }
            self.nodes += 1;
            let hint = self.hint(&node);
            let mut list = List::new();
            let best =
                self.search_moves(&node, features, self.list(node.board, moves, &mut list), hint)?;
            self.remember(&node, &best);
            Ok(best)
        })
    }

    #[inline(always)]
    fn search_near_leaves(&mut self, node: &Node, features: &Features) -> Option<Score> {
        if node.reaches_end() {
            return (node.depth < NETWORK_FROM).then(|| self.solve(node));
        }
        (node.depth <= 1).then(|| self.search_frontier(node, features))
    }

    /// Hands a null-window node to the solver, which counts in whole discs.
    #[inline(always)]
    fn solve(&mut self, node: &Node) -> Score {
        let mut solver = self.solver();
        let score = solver.solve(node.board, node.alpha.even_floor(), node.guess - node.alpha);
        self.nodes += solver.nodes;
        score.fine()
    }

    #[cold]
    fn search_pass(&mut self, node: Node, features: &Features) -> Result<Best, Aborted> {
        if node.board.passed().moves() == 0 {
            return Ok(Best::leaf(node.board.final_margin().fine()));
        }
        let best = match node.kind {
            Kind::Scout => Best::leaf(self.scout(node.passed(), &features.passed())?),
            _ => self.principal(node.passed(), &features.passed())?,
        };
        Ok(Best { score: -best.score, ..best })
    }

    #[inline(always)]
    fn stability_cutoff(&mut self, node: &Node) -> Option<Score> {
        let alpha = node.reaches_end().then(|| node.alpha.floor())?;
        Some(self.solver().stability_cutoff(node.board, alpha, Rounds::UntilSettled)?.fine())
    }

    /// Fills an empty `list` with the `moves`. Returning a new list would copy all 64 of its slots.
    #[inline(always)]
    pub(super) fn list<'l>(
        &self,
        board: Board,
        moves: u64,
        list: &'l mut List,
    ) -> &'l mut [Candidate] {
        for square in Squares(moves) {
            list.push(Candidate::new(square, board.flips_with(self.kernel, square)));
        }
        list
    }

    /// Looks for a child that the table already shows to be good enough.
    #[inline(always)]
    fn transposition_cutoff(&self, node: &Node, candidates: &[Candidate]) -> Option<Best> {
        if node.depth < TRANSPOSITIONS_FROM[usize::from(node.reaches_end())] {
            return None;
        }
        for candidate in candidates {
            self.shared.table.prefetch(self.kernel, candidate.child(node.board));
        }
        for candidate in candidates {
            let Some(known) = self.shared.table.probe(candidate.child(node.board)) else {
                continue;
            };
            let score = -known.bounds(node.depth - 1, node.selectivity).1;
            if score > node.alpha {
                return Some(Best { square: Some(candidate.square), ..Best::leaf(score) });
            }
        }
        None
    }

    /// The best move of an earlier search.
    #[inline(always)]
    fn hint(&self, node: &Node) -> Option<Square> {
        if node.reaches_end() && node.depth < NETWORK_FROM {
            return self.local.cache.best(node.board);
        }
        self.shared.table.probe(node.board)?.best()
    }

    #[inline(always)]
    fn remember(&mut self, node: &Node, best: &Best) {
        debug_assert!(best.score.abs() <= Score::WIPE_OUT, "{best:?}");
        debug_assert!(!node.is_proof() || best.score == best.score.even_floor().fine(), "{best:?}");
        let square = best.square.filter(|_| best.score > node.alpha);
        if node.reaches_end() && node.depth < NETWORK_FROM {
            let (lower, upper) = node.bounds(best.score);
            return self.local.cache.store(node.board, (lower.floor(), upper.floor()), square);
        }
        let stored =
            Stored::new(node.depth, node.effective_selectivity(), node.bounds(best.score), square);
        self.shared.table.store(node.board, stored);
    }
}

/// The stored move, if it is worth trying first. A proof ignores the move of a midgame search,
/// because the move with the best score is seldom the cheapest to prove.
#[inline(always)]
fn hinted_move(node: &Node, known: Stored) -> Option<Square> {
    known.best().filter(|_| !node.reaches_end() || known.reaches(node.depth))
}

#[inline(always)]
fn table_cutoff(node: &Node, known: Stored) -> Option<Score> {
    let (lower, upper) = known.bounds(node.depth, node.selectivity);
    if lower >= node.beta { Some(lower) } else { (upper <= node.alpha).then_some(upper) }
}
