//! Shares the moves of a node between threads: young brothers wait.
//!
//! Once a deep node's first move has failed to cut, at the root or anywhere below, its thread
//! offers the rest. Idle threads take the deepest offer and draw moves from it in order. An owner
//! whose moves are all taken helps only below its own node, so it is free when they finish. Each
//! thread lists its offers apart, so there is no lock or counter that all of them write.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::node::{Best, Kind, Node};
use super::order::Candidate;
use super::worker::{Aborted, Padded, Worker};
use crate::cpu::{Kernel, enter};
use crate::eval::Features;
use crate::eval::ordering::NETWORK_FROM;
use crate::platform;
use crate::rules::Score;
use crate::sync::locked;

/// The least depth at which a node is shared, in the midgame and in the endgame.
const SHARED_FROM: [u32; 2] = [6, 13];
const _: () = assert!(SHARED_FROM[1] >= NETWORK_FROM, "the solver below neither polls nor shares");
/// One of the first few moves, if it trails the bound by less than this, may well cut.
const PROMISING_RANKS: usize = 3;
const PROMISING_WITHIN: Score = Score::of(2);

/// A proof's node that trails its bound by this much need not wait for its first move.
const DOOMED: Score = Score::of(4);

pub(super) fn is_deep(depth: u32, reaches_end: bool) -> bool {
    depth >= SHARED_FROM[usize::from(reaches_end)]
}

pub(super) struct Split {
    /// Read at every node below, so kept away from what changes.
    lineage: Padded<Lineage>,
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

    fn has_work(&self) -> bool {
        self.next.load(Relaxed) < self.candidates.len() && !self.is_cancelled()
    }
}

/// The splits that each thread owns, outermost first.
pub(super) struct Offers {
    lists: Vec<Padded<Mutex<Vec<Arc<Split>>>>>,
    /// Whether helpers are running.
    pub(super) open: AtomicBool,
}

impl Offers {
    pub(super) fn new(threads: usize) -> Self {
        Self {
            lists: (0..threads).map(|_| Padded::default()).collect(),
            open: AtomicBool::new(false),
        }
    }

    /// The deepest split with moves left, below `within` if that is given.
    fn find(&self, within: Option<&Split>) -> Option<Arc<Split>> {
        let suits = |split: &&Arc<Split>| {
            split.has_work()
                && within.is_none_or(|own| split.ancestry().any(|above| std::ptr::eq(above, own)))
        };
        let offers = self
            .lists
            .iter()
            .filter_map(|list| list.0.try_lock().ok()?.iter().find(suits).cloned());
        offers.max_by_key(|split| split.node.depth)
    }
}

/// Waits a little, and longer each time, so that spare threads leave the processor to others.
fn idle(rounds: &mut u32) {
    *rounds += 1;
    match *rounds {
        ..32 => (0..32).for_each(|_| std::hint::spin_loop()),
        32..256 => platform::yield_now(),
        _ => platform::sleep(Duration::from_micros(u64::from(*rounds - 255).min(20) * 50)),
    }
}

impl<K: Kernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn should_split(&self, node: &Node, candidates: &[Candidate], rank: usize) -> bool {
        if !self.shared.offers.open.load(Relaxed) || rank + 1 >= candidates.len() {
            return false;
        }
        let is_doomed =
            node.kind == Kind::Scout && node.reaches_end() && node.guess < node.alpha - DOOMED;
        // While the next move may well cut, work on those after it is likely to be wasted.
        let promising = node.kind == Kind::Scout
            && rank < PROMISING_RANKS
            && candidates[rank].estimate > node.alpha - PROMISING_WITHIN;
        is_deep(node.depth, node.reaches_end()) && !promising && (rank > 0 || is_doomed)
    }

    /// Searches the moves from `rank` on, with whatever help there is.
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
            node: *node,
            features: *features,
            candidates: candidates.to_vec(),
            next: AtomicUsize::new(rank),
            unfinished: AtomicUsize::new(candidates.len() - rank),
            alpha: AtomicI32::new(node.alpha.max(best.score).0),
            best: Mutex::new(best),
        });
        let offers = &self.shared.offers.lists[self.id].0;
        locked(offers).push(Arc::clone(&split));
        self.work_on(&split);
        locked(offers).pop();

        // A helper that gives up leaves its move unfinished, but then this thread gives up too.
        let mut rounds = 0;
        while !split.lineage.0.cut.load(Acquire) && split.unfinished.load(Acquire) > 0 {
            self.poll()?;
            self.help(Some(&split), &mut rounds);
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
                assert!(!worker.local.sabotaged, "planted");
                let alpha = || Score(split.alpha.load(Relaxed)).min(split.node.beta - Score::TICK);
                let Ok(found) =
                    worker.search_move(&split.node, &split.features, candidate, rank, alpha)
                else {
                    break;
                };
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

    fn help(&mut self, within: Option<&Split>, idle_rounds: &mut u32) {
        match self.shared.offers.find(within).filter(|_| !self.shared.is_halted()) {
            Some(split) => {
                self.work_on(&split);
                *idle_rounds = 0;
            }
            None => idle(idle_rounds),
        }
    }

    /// A helper's life: it takes offers until they are closed.
    pub(super) fn serve(&mut self) {
        let mut rounds = 0;
        while self.shared.offers.open.load(Relaxed) {
            self.help(None, &mut rounds);
            if self.nodes > 1 << 20 {
                self.hand_in_nodes();
            }
        }
        self.hand_in_nodes();
    }
}
