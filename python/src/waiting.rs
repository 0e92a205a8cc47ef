//! Long work that leaves the interpreter free, and that Ctrl-C can end.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use outflank::Stop;
use pyo3::prelude::*;

const POLL: Duration = Duration::from_millis(50);
/// Room for a search.
const STACK_BYTES: usize = 8 << 20;

/// Does `work` on a thread of its own, as Python hears signals only on its main one. Meanwhile this
/// thread looks for signals and calls `tick`. An exception from either stops the work.
pub(crate) fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Stop) -> T + Send,
    mut tick: impl FnMut(Python<'_>) -> PyResult<()> + Send,
) -> PyResult<T> {
    let stop = &Stop::new();
    let wait = || {
        std::thread::scope(|scope| {
            let (running, ended) = channel::<()>();
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let worker = thread.spawn_scoped(scope, move || {
                let _running = running;
                work(stop)
            })?;
            let mut outcome = Ok(());
            while outcome.is_ok() && ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                // If the interpreter is shutting down, nobody is left to wait for the result.
                outcome = Python::try_attach(|py| py.check_signals().and_then(|()| tick(py)))
                    .unwrap_or_else(|| Err(pyo3::exceptions::PySystemExit::new_err(())));
            }
            stop.stop();
            let value = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            outcome.map(|()| value)
        })
    };
    py.detach(wait)
}

/// Like [`interruptible`], but work that `is_brief` is not worth a thread.
pub(crate) fn patiently<T: Send>(
    py: Python<'_>,
    is_brief: bool,
    work: impl FnOnce(&Stop) -> T + Send,
) -> PyResult<T> {
    if is_brief {
        Ok(py.detach(|| work(&Stop::new())))
    } else {
        interruptible(py, work, |_| Ok(()))
    }
}

/// Only for a thread that has let go of the interpreter, which the holder may need.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
