//! Shares the moves of a node between threads, by the rule that is known as "young brothers wait".
//!
//! Once a deep node's first move has failed to cut, at the root or anywhere below, its thread
//! offers the rest. Idle threads take the deepest offer and draw moves from it in order. When all
//! moves are taken, the node's owner helps only within the node's subtree, so that it is free to go
//! on as soon as the moves are finished.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::sync::{Arc, Mutex};

use super::lockstep::{LOOK_NODES, OFFER_NODES};
use super::node::{Best, Kind, Node};
use super::order::Candidate;
use super::worker::{Aborted, Padded, Worker};
use crate::cpu::{Kernel, enter};
use crate::eval::Features;
use crate::eval::ordering::NETWORK_FROM;
use crate::rules::Score;
use crate::sync::locked;

/// The least depth at which a node is shared, in the midgame and in the endgame.
const SHARED_FROM: [u32; 2] = [6, 13];
const _: () = assert!(SHARED_FROM[1] >= NETWORK_FROM, "the solver below neither polls nor shares");
/// A node that is this much deeper than [`SHARED_FROM`] is offered even if no thread is idle. Such
/// nodes are few, and a thread that becomes idle then finds a large task at once.
const ALWAYS_SHARED_ABOVE: u32 = 2;
/// A move among the first `PROMISING_RANKS` may well cut, unless its estimate is more than
/// `PROMISING_WITHIN` below the bound.
const PROMISING_RANKS: usize = 3;
const PROMISING_WITHIN: Score = Score::of(2);

/// A node of a proof whose guess is this far below its bound will probably need all its moves, so
/// it is shared even before the first has been searched.
const LIKELY_TO_FAIL: Score = Score::of(4);

/// A selective midgame search has so narrow a tree that this many threads would mostly be idle. They
/// share more of its nodes, although more of their work is then wasted.
const MANY_THREADS: usize = 4;
/// With many threads, these take the place of [`SHARED_FROM`] and [`LIKELY_TO_FAIL`] in the midgame.
const SHARED_BY_MANY_FROM: u32 = 4;
const LIKELY_TO_FAIL_FOR_MANY: Score = Score::of(2);

/// A helper adds its node count to the total once the count exceeds this, so that progress reports
/// include it.
const FLUSH_NODES: u64 = 1 << 20;

pub(super) fn is_deep(depth: u32, reaches_end: bool) -> bool {
    depth >= SHARED_FROM[usize::from(reaches_end)]
}

pub(super) struct Split {
    /// Every node below reads this, so it is kept off the cache lines that change.
    lineage: Padded<Lineage>,
    pub(super) owner: usize,
    node: Node,
    features: Features,
    candidates: Vec<Candidate>,
    /// The rank of the next move to hand out.
    next: AtomicUsize,
    /// Moves whose result is still to come.
    unfinished: AtomicUsize,
    alpha: AtomicI32,
    best: Mutex<Best>,
}

/// Whether a split has been cut off, and the split that it lies below.
struct Lineage {
    cut: AtomicBool,
    parent: Option<Arc<Split>>,
}

impl Split {
    #[inline(always)]
    fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.lineage.0.parent.as_deref())
    }

    #[inline(always)]
    pub(super) fn is_cancelled(&self) -> bool {
        self.ancestry().any(|split| split.lineage.0.cut.load(Relaxed))
    }

    pub(super) fn has_work(&self) -> bool {
        self.next.load(Relaxed) < self.candidates.len() && !self.is_cancelled()
    }

    /// Whether this split lies in the subtree of `other`. Every split lies below `None`.
    pub(super) fn is_below(&self, other: Option<&Self>) -> bool {
        other.is_none_or(|other| self.ancestry().any(|above| std::ptr::eq(above, other)))
    }

    pub(super) fn depth(&self) -> u32 {
        self.node.depth
    }
}

impl<K: Kernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn should_split(&self, node: &Node, candidates: &[Candidate], rank: usize) -> bool {
        if !self.shared.offers.is_open() || rank + 1 >= candidates.len() {
            return false;
        }
        if !node.reaches_end() && self.shared.offers.threads() >= MANY_THREADS {
            return self.should_share_among_many(node, rank);
        }
        let is_likely_to_fail = node.kind == Kind::Scout
            && node.reaches_end()
            && node.guess < node.alpha - LIKELY_TO_FAIL;
        // While the next move may well cut, work on those after it is likely to be wasted.
        let promising = node.kind == Kind::Scout
            && rank < PROMISING_RANKS
            && candidates[rank].estimate > node.alpha - PROMISING_WITHIN;
        is_deep(node.depth, node.reaches_end())
            && !promising
            && (rank > 0 || is_likely_to_fail)
            && (is_deep(node.depth - ALWAYS_SHARED_ABOVE, node.reaches_end())
                || self.shared.offers.has_idlers())
    }

    #[inline(always)]
    fn should_share_among_many(&self, node: &Node, rank: usize) -> bool {
        let is_likely_to_fail =
            node.kind == Kind::Scout && node.guess < node.alpha - LIKELY_TO_FAIL_FOR_MANY;
        node.depth >= SHARED_BY_MANY_FROM
            && (rank > 0 || is_likely_to_fail)
            && (node.depth >= SHARED_BY_MANY_FROM + ALWAYS_SHARED_ABOVE
                || self.shared.offers.has_idlers())
    }

    /// Searches the moves from `rank` on, and lets idle threads take some of them.
    pub(super) fn split(
        &mut self,
        node: &Node,
        features: &Features,
        candidates: &[Candidate],
        rank: usize,
        best: Best,
    ) -> Result<Best, Aborted> {
        let split = Arc::new(Split {
            lineage: Padded(Lineage { cut: AtomicBool::new(false), parent: self.split.clone() }),
            owner: self.id,
            node: *node,
            features: *features,
            candidates: candidates.to_vec(),
            next: AtomicUsize::new(rank),
            unfinished: AtomicUsize::new(candidates.len() - rank),
            alpha: AtomicI32::new(node.alpha.max(best.score).0),
            best: Mutex::new(best),
        });
        self.keep_in_step(OFFER_NODES);
        self.shared.offers.offer(&split, candidates.len() - rank - 1);
        self.work_on(&split);
        self.shared.offers.withdraw(self.id);

        // A helper that is aborted leaves its move unfinished, but then `poll` aborts this thread
        // too.
        while !split.lineage.0.cut.load(Acquire) && split.unfinished.load(Acquire) > 0 {
            self.poll()?;
            self.help(Some(&split));
        }
        Ok(locked(&split.best).clone())
    }

    fn work_on(&mut self, split: &Arc<Split>) {
        let outer = self.split.replace(Arc::clone(split));
        let worker = &mut *self;
        enter!(worker.kernel, {
            while !split.lineage.0.cut.load(Relaxed) {
                let rank = split.next.fetch_add(1, Relaxed);
                let Some(candidate) = split.candidates.get(rank) else { break };
                #[cfg(test)]
                assert!(!worker.local.panics, "planted");
                let alpha = || Score(split.alpha.load(Relaxed)).min(split.node.beta - Score::TICK);
                let Ok(found) =
                    worker.search_move(&split.node, &split.features, candidate, rank, alpha)
                else {
                    break;
                };
                worker.keep_in_step(0);
                let mut best = locked(&split.best);
                if best.score < split.node.beta && worker.improve(&split.node, &mut best, found) {
                    split.lineage.0.cut.store(true, Release);
                }
                split.alpha.fetch_max(best.score.0, Relaxed);
                split.unfinished.fetch_sub(1, Release);
            }
        });
        self.split = outer;
    }

    fn help(&mut self, within: Option<&Arc<Split>>) {
        self.keep_in_step(LOOK_NODES * self.shared.offers.threads() as u64);
        if let Some(split) = self.shared.offers.find_or_wait(self.id, within) {
            self.work_on(&split);
            self.keep_in_step(0);
            self.shared.offers.wake(split.owner);
        }
    }

    /// The main loop of a helper thread. It takes offers until they are closed or the search is
    /// halted.
    pub(super) fn serve(&mut self) {
        self.keep_in_step(0);
        while self.shared.offers.is_open() && !self.shared.is_halted() {
            self.help(None);
            if self.nodes > FLUSH_NODES {
                self.flush_nodes();
            }
        }
        self.flush_nodes();
    }
}
