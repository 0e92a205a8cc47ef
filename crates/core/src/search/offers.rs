//! Hands split nodes to idle threads, and lets those threads wait until there is work.
//!
//! Each thread keeps a list of the splits that it offers. A thread that runs out of work looks
//! through all lists once, and then watches only its own wake-up flag. A thread that makes an offer
//! wakes one idle thread for each move that it can hand out.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, OnceLock};

use super::lockstep::Lockstep;
use super::split::Split;
use super::worker::Padded;
use crate::platform::{self, Thread};
use crate::sync::locked;

/// How often a thread checks its flag before it sleeps; the checks take about half a millisecond in
/// all. Waking a sleeping thread is slow: with a 15th as many checks, two threads solve 20 empties
/// 4% more slowly.
const SPINS: u32 = 30_000;
/// After this many checks the thread yields, in case there are more threads than cores.
const SPINS_IN_A_ROW: u32 = 500;

#[derive(Default)]
struct Slot {
    /// The splits that the thread owns, outermost first.
    splits: Padded<Mutex<Vec<Arc<Split>>>>,
    woken: Padded<AtomicBool>,
    thread: OnceLock<Thread>,
}

/// A thread without work.
struct Idler {
    id: usize,
    /// The split whose helpers this thread is waiting for, if any. The thread may take work only
    /// from that split's subtree.
    within: Option<Arc<Split>>,
}

pub(super) struct Offers {
    slots: Vec<Slot>,
    idlers: Padded<Mutex<Vec<Idler>>>,
    /// The number of idlers, which can be read without the lock.
    idle: Padded<AtomicUsize>,
    /// Whether helpers are running.
    is_open: AtomicBool,
    /// Set if the threads take turns, to predict their speed on more cores.
    pub(super) lockstep: Option<Lockstep>,
}

impl Offers {
    pub(super) fn new(threads: usize) -> Self {
        Self {
            slots: (0..threads).map(|_| Slot::default()).collect(),
            idlers: Padded::default(),
            idle: Padded::default(),
            is_open: AtomicBool::new(false),
            lockstep: None,
        }
    }

    pub(super) fn threads(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn open(&self) {
        self.is_open.store(true, Relaxed);
        self.lockstep.iter().for_each(Lockstep::open);
    }

    /// Tells the helper threads to end, and wakes every thread that is waiting.
    pub(super) fn close(&self) {
        self.is_open.store(false, Relaxed);
        self.lockstep.iter().for_each(Lockstep::close);
        (0..self.slots.len()).for_each(|id| self.wake(id));
    }

    #[inline(always)]
    pub(super) fn is_open(&self) -> bool {
        self.is_open.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn has_idlers(&self) -> bool {
        self.idle.0.load(Relaxed) > 0
    }

    pub(super) fn wake(&self, id: usize) {
        if let Some(lockstep) = &self.lockstep {
            return lockstep.wake(id);
        }
        // The swap prevents a lost wake-up: either the waiting thread sees the flag, or we see its
        // handle and unpark it.
        self.slots[id].woken.0.swap(true, AcqRel);
        if let Some(thread) = self.slots[id].thread.get() {
            thread.unpark();
        }
    }

    /// Offers a split until [`Self::withdraw`] is called, and wakes up to `wanted` threads for it.
    pub(super) fn offer(&self, split: &Arc<Split>, wanted: usize) {
        locked(&self.slots[split.owner].splits.0).push(Arc::clone(split));
        // An idle thread adds itself to the idle count before it locks the lists of splits. So
        // either that thread sees this offer, or we see it in the count.
        if self.has_idlers() {
            let chosen: Vec<_> = self.change_idlers(|idlers| {
                let free = idlers.extract_if(.., |idler| split.is_below(idler.within.as_deref()));
                free.take(wanted).collect()
            });
            chosen.into_iter().for_each(|idler: Idler| self.wake(idler.id));
        }
    }

    pub(super) fn withdraw(&self, owner: usize) {
        locked(&self.slots[owner].splits.0).pop();
    }

    fn change_idlers<T>(&self, change: impl FnOnce(&mut Vec<Idler>) -> T) -> T {
        let mut idlers = locked(&self.idlers.0);
        let result = change(&mut idlers);
        self.idle.0.store(idlers.len(), Release);
        result
    }

    /// The split with the most depth that has moves left, below `within` if that is given. If there
    /// is none, this waits to be woken and then returns None.
    pub(super) fn find_or_wait(
        &self,
        id: usize,
        within: Option<&Arc<Split>>,
    ) -> Option<Arc<Split>> {
        self.change_idlers(|idlers| idlers.push(Idler { id, within: within.cloned() }));
        let suits =
            |split: &&Arc<Split>| split.has_work() && split.is_below(within.map(|it| &**it));
        let lists = self.slots.iter().map(|slot| &slot.splits.0);
        let offers = lists.filter_map(|list| locked(list).iter().find(suits).cloned());
        let found = offers.max_by_key(|split| split.depth());
        if found.is_none() {
            self.wait(id);
        }
        self.change_idlers(|idlers| idlers.retain(|idler| idler.id != id));
        found
    }

    fn wait(&self, id: usize) {
        if let Some(lockstep) = &self.lockstep {
            return lockstep.wait(id);
        }
        let slot = &self.slots[id];
        slot.thread.get_or_init(platform::current);
        for spin in (1..=SPINS).take_while(|_| !slot.woken.0.load(Acquire)) {
            if spin % SPINS_IN_A_ROW == 0 { platform::yield_now() } else { std::hint::spin_loop() }
        }
        while !slot.woken.0.swap(false, AcqRel) {
            platform::park();
        }
    }
}
