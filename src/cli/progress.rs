//! Progress bars. They go to stderr, and only when that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub(super) fn bar(task: &'static str) -> ProgressBar {
    let template = "{prefix} {bar:24.green} {percent:>3}%, {eta} left  {wide_msg}";
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(0).with_style(style).with_prefix(task).with_finish(ProgressFinish::AndClear)
}

/// A bar whose message is on a line of its own below it. Without a `length` it is only a count.
pub(super) fn bar_above_message(task: &'static str, length: Option<u64>) -> ProgressBar {
    let template = match length {
        Some(_) => "{prefix} {bar:24.green} {pos} of {len}, {eta} left\n{msg}",
        None => "{prefix} {pos} done\n{msg}",
    };
    let bar = bar(task);
    bar.set_length(length.unwrap_or(0));
    bar.set_style(
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    bar
}

/// Turns a bar into a count, for a job of unknown length.
pub(super) fn without_end(bar: &ProgressBar) {
    bar.set_style(
        ProgressStyle::with_template("{prefix} {pos} done  {wide_msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner()),
    );
}

/// Puts `status` on a line of its own below the bar. The time left is shown only once some items
/// are done, since it is worked out from those.
pub(super) fn show_status(bar: &ProgressBar, status: String) {
    let template = match (bar.position(), bar.length()) {
        (_, None | Some(0)) => "{prefix} {pos} done\n{msg}",
        (0, _) => "{prefix} {bar:24.green} {pos} of {len}\n{msg}",
        _ => "{prefix} {bar:24.green} {pos} of {len}, {eta} left\n{msg}",
    };
    bar.set_style(
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    bar.set_message(status);
}
