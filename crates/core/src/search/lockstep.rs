//! Predicts how fast a search would be on more cores than the machine has.
//!
//! The threads are real, but only one runs at a time. Each has a clock that counts its nodes, and
//! the thread whose clock is lowest runs next. So they meet in the order in which they would on
//! cores of equal speed. Idle time and wasted nodes are as they would be there. Contention for
//! memory and for locks is left out.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::{Limits, Report, Searcher, Stop};
use crate::rules::Board;
use crate::sync::locked;

// A node takes about 60 ns, and a cache line that another core has written takes about two nodes.
/// The time to make an offer, in nodes.
pub(super) const OFFER_NODES: u64 = 16;
/// The time to look at one other thread's offers.
pub(super) const LOOK_NODES: u64 = 4;
/// The time from a wake-up until the woken thread runs.
const WAKING_NODES: u64 = 32;
/// A thread runs on while it is less than this far ahead, which saves most changes of thread.
const SLACK_NODES: u64 = 64;

#[derive(Clone, Copy, Default)]
struct Thread {
    clock: u64,
    is_ready: bool,
    /// Whether it was woken while it was not waiting. Its next wait then ends at once.
    is_woken: bool,
}

struct State {
    threads: Vec<Thread>,
    running: usize,
    /// Once the search is over, all threads run freely so that they can end.
    is_over: bool,
}

pub(super) struct Lockstep {
    state: Mutex<State>,
    /// Each thread waits for its turn on its own variable.
    turns: Vec<Condvar>,
}

impl Lockstep {
    fn new(count: usize) -> Self {
        let mut threads = vec![Thread::default(); count];
        threads[0].is_ready = true;
        Self {
            state: Mutex::new(State { threads, running: 0, is_over: false }),
            turns: (0..count).map(|_| Condvar::new()).collect(),
        }
    }

    /// Lets the helpers start at the present time.
    pub(super) fn open(&self) {
        let threads = &mut locked(&self.state).threads;
        let first = threads[0];
        threads.fill(first);
    }

    pub(super) fn close(&self) {
        locked(&self.state).is_over = true;
        self.turns.iter().for_each(Condvar::notify_one);
    }

    pub(super) fn advance(&self, id: usize, nodes: u64) {
        locked(&self.state).threads[id].clock += nodes;
    }

    /// Returns once it is the turn of thread `id`.
    pub(super) fn take_turns(&self, id: usize) {
        self.hand_over(id, locked(&self.state));
    }

    fn hand_over(&self, id: usize, mut state: MutexGuard<State>) {
        let ready = state.threads.iter().enumerate().filter(|(_, thread)| thread.is_ready);
        let lag = |other: usize| if other == id { 0 } else { SLACK_NODES };
        let next = ready.min_by_key(|&(other, thread)| thread.clock + lag(other));
        // A helper that has just started is not the running thread, and only waits.
        if let Some((next, _)) = next.filter(|&(next, _)| next != id && state.running == id) {
            state.running = next;
            self.turns[next].notify_one();
        }
        let waited = self.turns[id].wait_while(state, |it| it.running != id && !it.is_over);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }

    /// Returns once another thread has woken this one, and it is its turn.
    pub(super) fn wait(&self, id: usize) {
        let mut state = locked(&self.state);
        let thread = &mut state.threads[id];
        thread.is_ready = std::mem::take(&mut thread.is_woken);
        self.hand_over(id, state);
    }

    pub(super) fn wake(&self, id: usize) {
        let mut state = locked(&self.state);
        let now = state.threads[state.running].clock;
        let thread = &mut state.threads[id];
        if thread.is_ready {
            thread.is_woken = true;
        } else {
            thread.is_ready = true;
            thread.clock = thread.clock.max(now + WAKING_NODES);
        }
    }
}

impl Searcher {
    /// Searches with the threads in lockstep. Returns the report, and the time that the search would
    /// take with a core for each thread, in nodes. `limits` may have a depth, but no other limit.
    pub fn search_in_lockstep(&mut self, board: Board, limits: &Limits) -> (Report, u64) {
        assert!(!limits.is_budgeted(), "a thread that is stopped would not hand over its turn");
        if board.moves() == 0 {
            return match board.is_over() {
                true => (self.run(board, limits), 0),
                false => {
                    let (reply, time) =
                        self.search_in_lockstep(board.passed(), &limits.after_pass());
                    (reply.before_pass(), time)
                }
            };
        }
        let stop = Stop::new();
        let (mut shared, team) = self.begin(board, limits, &stop);
        shared.offers.lockstep = Some(Lockstep::new(team.locals.len()));
        let report = team.search(&shared, &mut |_| {});
        (report, shared.offers.lockstep.map_or(0, |it| locked(&it.state).threads[0].clock))
    }
}
