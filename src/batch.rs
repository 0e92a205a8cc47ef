//! Spreads independent jobs over the cores, a thread to a job, and keeps their order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::error::{Error, Result};
use crate::search::{Searcher, Setup};
use crate::sync::{OnPanic, locked};

/// How far, for each thread, work may run ahead of a slow job. It bounds the memory.
const LEAD_PER_THREAD: u64 = 256;

struct Output<T, F> {
    waiting: BTreeMap<u64, T>,
    next: u64,
    deliver: F,
    failure: Option<Error>,
}

/// Runs `work` on each job with a cleared searcher, and hands the results to `deliver` in order.
/// Each result is delivered as soon as those before it are, even while `jobs` waits for input.
/// A panic on one thread ends the work of all, and goes on in the caller.
pub(crate) fn in_order<J: Send, T: Send>(
    setup: &Setup,
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut Searcher, J) -> T + Sync,
    deliver: impl FnMut(T) -> Result<()> + Send,
) -> Result<()> {
    let jobs = Mutex::new((0u64..).zip(jobs.fuse()));
    let output = Mutex::new(Output { waiting: BTreeMap::new(), next: 0, deliver, failure: None });
    let advanced = Condvar::new();
    let lead = LEAD_PER_THREAD * setup.threads as u64;
    let serve = || -> Result<()> {
        let _alarm = OnPanic(|| {
            locked(&output).failure = Some(Error::new("another thread has failed"));
            advanced.notify_all();
        });
        // A thread that gets no job needs no table.
        let mut own = None;
        loop {
            let Some((number, job)) = locked(&jobs).next() else {
                return Ok(());
            };
            let searcher = match &mut own {
                Some(searcher) => searcher,
                None => {
                    own.insert(Searcher::new(&setup.for_one_thread()).inspect_err(|cause| {
                        locked(&output).failure = Some(cause.clone());
                        advanced.notify_all();
                    })?)
                }
            };
            searcher.clear();
            let result = work(searcher, job);
            let mut guard = locked(&output);
            let output = &mut *guard;
            output.waiting.insert(number, result);
            while output.failure.is_none()
                && let Some(result) = output.waiting.remove(&output.next)
            {
                output.next += 1;
                output.failure = (output.deliver)(result).err();
            }
            advanced.notify_all();
            let too_far =
                |output: &mut Output<T, _>| output.failure.is_none() && number > output.next + lead;
            let guard = advanced.wait_while(guard, too_far).unwrap_or_else(PoisonError::into_inner);
            if let Some(failure) = &guard.failure {
                return Err(failure.clone());
            }
        }
    };
    Setup::pool(setup.threads)?.broadcast(|_| serve()).into_iter().collect()
}

/// One of several equal parts of a job, written `I/N` with I from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    /// Whether the item with this number, counted from 0, is this shard's.
    pub(crate) fn holds(self, number: u64) -> bool {
        number % self.count == self.index - 1
    }

    /// The number in the whole job of this shard's item `own`.
    pub(crate) fn number(self, own: u64) -> u64 {
        own * self.count + self.index - 1
    }

    /// How many of `total` items are this shard's.
    pub(crate) fn share(self, total: u64) -> u64 {
        total / self.count + u64::from(total % self.count >= self.index)
    }
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let valid = parts.filter(|(index, count)| (1..=*count).contains(index));
        valid
            .map(|(index, count)| Self { index, count })
            .ok_or("expected I/N with I from 1 to N, such as 2/8")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_a_job_or_its_delivery_ends_an_endless_batch() {
        let setup = crate::Options::default().threads(3).hash_mb(1).setup().unwrap();
        for (in_work, in_delivery) in [(5, -1), (-1, 5)] {
            let work = |_: &mut Searcher, job: i64| {
                assert!(job != in_work, "planted");
                job
            };
            let deliver = |job: i64| {
                assert!(job != in_delivery, "planted");
                Ok(())
            };
            let run = std::panic::AssertUnwindSafe(|| in_order(&setup, 0.., work, deliver));
            assert_eq!(std::panic::catch_unwind(run).unwrap_err().downcast_ref(), Some(&"planted"));
        }
    }
}
