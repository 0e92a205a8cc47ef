//! Runs one search: the calling thread deepens, and the helpers take the moves that it offers.

use std::sync::atomic::Ordering::Relaxed;

use super::clock::{Allowance, Pace};
use super::offers::Offers;
use super::root::Deepening;
use super::worker::{Local, Shared, Worker};
use super::{Limits, Report};
use crate::cpu::{AnyKernel, Kernel, with_kernel};
use crate::platform::{Instant, ThreadPool};
use crate::rules::Board;
use crate::sync::OnPanic;

/// The threads of a search, and their task.
pub(super) struct Team<'a> {
    pub(super) kernel: AnyKernel,
    /// One for the calling thread, then one for each helper.
    pub(super) locals: &'a mut [Local],
    pub(super) helpers: Option<&'a ThreadPool>,
    pub(super) board: Board,
    pub(super) limits: &'a Limits,
    pub(super) started: Instant,
    /// The time for this move, if the search is on a clock.
    pub(super) allowance: Option<Allowance>,
    pub(super) pace: &'a mut Pace,
}

/// Tells the helper threads to end when it is dropped, also during a panic.
struct CloseOnDrop<'a>(&'a Offers);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}

impl Team<'_> {
    pub(super) fn search(self, shared: &Shared, observe: &mut dyn FnMut(&Report)) -> Report {
        with_kernel!(self.kernel, |kernel| self.search_on(kernel, shared, observe))
    }

    pub(super) fn search_on<K: Kernel>(
        self,
        kernel: K,
        shared: &Shared,
        observe: &mut dyn FnMut(&Report),
    ) -> Report {
        let Self { locals, helpers, board, limits, started, allowance, pace, .. } = self;
        let (own, others) = locals.split_at_mut(1);
        let deepening = Deepening {
            worker: Worker::new(kernel, 0, shared, &mut own[0]),
            board,
            limits,
            started,
            allowance,
            pace,
            observe,
            report: Report::blank(),
        };
        let report = match helpers {
            None => deepening.run(|| {}),
            Some(pool) => pool.in_place_scope(|scope| {
                let _closing = CloseOnDrop(&shared.offers);
                // A thread that panics leaves moves unfinished, so the others must stop waiting for
                // them.
                let halt_on_panic = || {
                    OnPanic(|| {
                        shared.out_of_budget.store(true, Relaxed);
                        shared.offers.close();
                    })
                };
                let _guard = halt_on_panic();
                deepening.run(|| {
                    shared.offers.open();
                    for (id, local) in (1..).zip(others) {
                        scope.spawn(move |_| {
                            let _guard = halt_on_panic();
                            Worker::new(kernel, id, shared, local).serve();
                        });
                    }
                })
            }),
        };
        Report { nodes: shared.nodes.0.load(Relaxed), elapsed: started.elapsed(), ..report }
    }
}
