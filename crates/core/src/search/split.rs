//! A node whose moves several threads work on.
//!
//! The node's owner offers the moves, at the root or anywhere below. Idle threads take the deepest
//! offer and draw moves from it in order. When all moves are taken, the owner helps only within the
//! node's subtree, so that it is free to go on as soon as the moves are finished.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::sync::{Arc, Mutex};

use super::lockstep::{LOOK_NODES, OFFER_NODES};
use super::node::{Best, Node};
use super::order::Candidate;
use super::worker::{Aborted, Padded, Worker};
use crate::cpu::{Kernel, enter};
use crate::eval::Features;
use crate::rules::Score;
use crate::sync::locked;

/// A helper adds its node count to the total once the count exceeds this, so that progress reports
/// include it.
const FLUSH_NODES: u64 = 1 << 20;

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
    task: Task,
}

/// What is done with each move of a split, and the results so far.
enum Task {
    Search(Arc<Leader>),
    /// A short search for the move's estimate, which is stored at the move's rank.
    Estimate {
        depth: u32,
        estimates: Arc<[AtomicI32]>,
    },
}

/// The best move of a split so far.
struct Leader {
    /// The score to beat, which can be read without the lock.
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
    /// Searches the moves from `rank` on, and lets idle threads take some of them.
    pub(super) fn search_together(
        &mut self,
        node: &Node,
        features: &Features,
        candidates: &[Candidate],
        rank: usize,
        best: Best,
    ) -> Result<Best, Aborted> {
        let alpha = AtomicI32::new(node.alpha.max(best.score).0);
        let leader = Arc::new(Leader { alpha, best: Mutex::new(best) });
        self.split(node, features, candidates, rank, Task::Search(Arc::clone(&leader)))?;
        Ok(locked(&leader.best).clone())
    }

    /// Estimates each move by a search to `depth`, and lets idle threads take some of them.
    pub(super) fn estimate_together(
        &mut self,
        node: &Node,
        features: &Features,
        candidates: &mut [Candidate],
        depth: u32,
    ) -> Result<(), Aborted> {
        let estimates: Arc<[_]> = candidates.iter().map(|_| AtomicI32::new(0)).collect();
        let task = Task::Estimate { depth, estimates: Arc::clone(&estimates) };
        self.split(node, features, candidates, 0, task)?;
        for (candidate, estimate) in candidates.iter_mut().zip(&*estimates) {
            candidate.estimate = Score(estimate.load(Relaxed));
        }
        Ok(())
    }

    /// Returns once `task` is done for the moves from `rank` on, or one of them has cut.
    fn split(
        &mut self,
        node: &Node,
        features: &Features,
        candidates: &[Candidate],
        rank: usize,
        task: Task,
    ) -> Result<(), Aborted> {
        let split = Arc::new(Split {
            lineage: Padded(Lineage { cut: AtomicBool::new(false), parent: self.split.clone() }),
            owner: self.id,
            node: *node,
            features: *features,
            candidates: candidates.to_vec(),
            next: AtomicUsize::new(rank),
            unfinished: AtomicUsize::new(candidates.len() - rank),
            task,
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
        Ok(())
    }

    fn work_on(&mut self, split: &Arc<Split>) {
        let outer = self.split.replace(Arc::clone(split));
        let worker = &mut *self;
        enter!(worker.kernel, {
            while !split.lineage.0.cut.load(Relaxed) {
                let rank = split.next.fetch_add(1, Relaxed);
                if rank >= split.candidates.len() || worker.do_task(split, rank).is_err() {
                    break;
                }
                split.unfinished.fetch_sub(1, Release);
            }
        });
        self.split = outer;
    }

    #[inline(always)]
    fn do_task(&mut self, split: &Split, rank: usize) -> Result<(), Aborted> {
        #[cfg(test)]
        assert!(!self.local.panics, "planted");
        let Split { node, features, candidates, .. } = split;
        match &split.task {
            Task::Search(leader) => {
                let alpha = || Score(leader.alpha.load(Relaxed)).min(node.beta - Score::TICK);
                let found = self.search_move(node, features, &candidates[rank], rank, alpha)?;
                self.keep_in_step(0);
                let mut best = locked(&leader.best);
                if best.score < node.beta && self.improve(node, &mut best, found) {
                    split.lineage.0.cut.store(true, Release);
                }
                leader.alpha.fetch_max(best.score.0, Relaxed);
            }
            Task::Estimate { depth, estimates } => {
                let estimate = self.estimate(node, features, &candidates[rank], *depth)?;
                self.keep_in_step(0);
                estimates[rank].store(estimate.0, Relaxed);
            }
        }
        Ok(())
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
