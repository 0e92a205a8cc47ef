//! How the program ends early: at a signal, at a panic on any thread, or without memory.

use outflank_core::error::Result;

use crate::Stop;

/// A flag that is set when [`on_signal`] would call.
pub(super) fn stop_on_signal() -> Result<Stop> {
    let stop = Stop::new();
    let flag = stop.clone();
    on_signal(move || flag.stop())?;
    Ok(stop)
}

/// Calls `react`, on a thread of its own, at Ctrl-C, a request to terminate or a hang-up.
#[cfg(unix)]
pub(super) fn on_signal(react: impl Fn() + Send + 'static) -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    // Catching hang-ups would defeat `nohup`, so we catch them only if we know they are not
    // ignored.
    let heeds_hang_up = ignored_signals().is_some_and(|mask| mask >> (SIGHUP - 1) & 1 == 0);
    let wanted = [SIGINT, SIGTERM].into_iter().chain(heeds_hang_up.then_some(SIGHUP));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(|_| react()))?;
    Ok(())
}

/// The signals that this process ignores, with bit 0 for signal 1. Only Linux tells us.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}

/// Calls `react`, on a thread of its own, at Ctrl-C or the closing of the console.
#[cfg(windows)]
pub(super) fn on_signal(react: impl Fn() + Send + 'static) -> Result<()> {
    ctrlc::set_handler(react).map_err(crate::Error::new)
}

/// Makes a panic on any thread end the program at once. Other threads could take for ever to stop,
/// and our files are written so that they survive a sudden end.
pub(super) fn exit_on_panic() {
    // Rust's own status for a panic.
    const PANIC_STATUS: i32 = 101;
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        super::note("error: a fault in Outflank has ended the job; please report it");
        std::process::exit(PANIC_STATUS);
    }));
}

/// Makes a lack of memory end the program with the status of an error. When a small allocation
/// fails, Rust prints the cause and aborts.
#[cfg(unix)]
pub(super) fn exit_on_abort() {
    let always = std::sync::Arc::new(true.into());
    signal_hook::flag::register_conditional_shutdown(signal_hook::consts::SIGABRT, 1, always).ok();
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_on_any_thread_ends_the_program_with_a_message() {
        const AS_CHILD: &str = "OUTFLANK_TEST_PANIC";
        if std::env::var_os(AS_CHILD).is_some() {
            super::exit_on_panic();
            std::thread::spawn(|| panic!("in a thread")).join().ok();
            return;
        }
        let child = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["a_panic_on_any_thread", "--nocapture"])
            .env(AS_CHILD, "1")
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&child.stderr);
        assert_eq!(child.status.code(), Some(101));
        assert!(said.contains("in a thread") && said.contains("has ended the job"), "{said}");
    }
}
