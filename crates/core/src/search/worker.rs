//! What the threads of a search share, what each keeps to itself, and how they learn to stop.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use super::endgame::{Cache, Solver};
use super::evaluations::Evaluations;
use super::history::History;
use super::node::Best;
use super::offers::Offers;
use super::passes::Passes;
use super::split::Split;
use super::table::Table;
use super::{Stop, Tuning};
use crate::cpu::Kernel;
use crate::eval::Weights;
use crate::platform::Instant;
use crate::rules::stability::EDGES;

/// The search was stopped, or a cutoff above made it pointless. This is an error and not a score,
/// so it can never be stored in a table.
#[derive(Debug)]
pub(super) struct Aborted;

/// Nodes between looks at the clock: about a tenth of a millisecond.
const POLL_NODES: u64 = 2048;

/// In a watched search, a thread adds its nodes to the total once it has this many.
const UNREPORTED_NODES: u64 = 1 << 16;

/// Gives a value cache lines of its own, so that writing it does not slow the readers of its
/// neighbours.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Padded<T>(pub(super) T);

pub(super) struct Shared<'a> {
    pub(super) table: &'a Table,
    pub(super) evaluations: &'a Evaluations,
    pub(super) weights: &'a Weights,
    pub(super) tuning: Tuning,
    /// See [`super::risk`]. It is 0 unless the search is for a game on a clock.
    pub(super) risk_aversion: i32,
    pub(super) stop: &'a Stop,
    pub(super) deadline: Option<Instant>,
    pub(super) node_limit: Option<u64>,
    /// Set when the time or the nodes have run out, and also when a thread panics.
    pub(super) out_of_budget: AtomicBool,
    /// The nodes that the workers have added to the total so far.
    pub(super) nodes: Padded<AtomicU64>,
    pub(super) offers: Offers,
    /// The best root move of the current pass, for use if the pass is cut off.
    pub(super) root_best: Padded<Mutex<Option<Best>>>,
    /// How far the passes have come, if another thread watches the search.
    pub(super) passes: Option<&'a Mutex<Passes>>,
}

/// One thread's own memory, kept from search to search.
pub(super) struct Local {
    pub(super) cache: Cache,
    pub(super) history: History,
    /// Makes the thread panic once it has taken a shared move.
    #[cfg(test)]
    pub(super) panics: bool,
}

impl Local {
    pub(super) fn new() -> Self {
        Self {
            cache: Cache::new(),
            history: History::BLANK,
            #[cfg(test)]
            panics: false,
        }
    }

    pub(super) fn clear(&mut self) {
        self.cache.clear();
        self.history = History::BLANK;
    }
}

pub(super) struct Worker<'a, K> {
    pub(super) kernel: K,
    pub(super) id: usize,
    pub(super) shared: &'a Shared<'a>,
    pub(super) local: &'a mut Local,
    /// The nodes that are not yet in the shared total.
    pub(super) nodes: u64,
    next_poll: u64,
    /// The innermost split that this thread is working for.
    pub(super) split: Option<Arc<Split>>,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub(super) fn new(kernel: K, id: usize, shared: &'a Shared<'a>, local: &'a mut Local) -> Self {
        Self { kernel, id, shared, local, nodes: 0, next_poll: 0, split: None }
    }

    #[inline(always)]
    pub(super) fn tuning(&self) -> &'a Tuning {
        &self.shared.tuning
    }

    #[inline(always)]
    pub(super) fn solver(&mut self) -> Solver<'_, K> {
        Solver {
            kernel: self.kernel,
            ordering: &self.shared.weights.ordering,
            edges: &EDGES,
            cache: &mut self.local.cache,
            nodes: 0,
        }
    }

    #[inline(always)]
    pub(super) fn poll(&mut self) -> Result<(), Aborted> {
        if self.nodes >= self.next_poll {
            self.check_budget();
        }
        let cancelled = self.split.as_deref().is_some_and(Split::is_cancelled);
        if cancelled || self.shared.is_halted() { Err(Aborted) } else { Ok(()) }
    }

    #[cold]
    fn check_budget(&mut self) {
        let shared = self.shared;
        #[cfg(target_family = "wasm")]
        crate::platform::poll_host();
        self.keep_in_step(0);
        if self.nodes > UNREPORTED_NODES && shared.passes.is_some() {
            self.flush_nodes();
        }
        // Without a node limit the shared counter is left alone.
        let too_many = shared.node_limit.is_some_and(|limit| self.flush_nodes() >= limit);
        if too_many || shared.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            shared.out_of_budget.store(true, Relaxed);
        }
        self.next_poll = self.nodes + POLL_NODES.min(shared.node_limit.unwrap_or(u64::MAX) / 16);
    }

    /// In a search whose threads take turns, waits until no other thread is behind this one. The
    /// `overhead` is time, in nodes, that the thread has spent on something other than nodes.
    #[inline(always)]
    pub(super) fn keep_in_step(&mut self, overhead: u64) {
        if let Some(lockstep) = &self.shared.offers.lockstep {
            self.flush_nodes();
            lockstep.advance(self.id, overhead);
            lockstep.take_turns(self.id);
        }
    }

    /// Adds this thread's nodes to the shared total, and returns the new total.
    pub(super) fn flush_nodes(&mut self) -> u64 {
        let nodes = std::mem::take(&mut self.nodes);
        self.next_poll = 0;
        if let Some(lockstep) = &self.shared.offers.lockstep {
            lockstep.advance(self.id, nodes);
        }
        self.shared.nodes.0.fetch_add(nodes, Relaxed) + nodes
    }
}

impl Shared<'_> {
    #[inline(always)]
    pub(super) fn is_halted(&self) -> bool {
        self.stop.is_stopped() || self.out_of_budget.load(Relaxed)
    }
}
