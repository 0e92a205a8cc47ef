//! What `solve` does while one position takes long: it shows its progress, keeps checkpoints, and
//! says what it knows when it is interrupted.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};
use outflank_core::error::{At, Result, bail, error};
use outflank_core::search::{Checkpoint, Status, Watch};
use outflank_core::sync::locked;
use outflank_records::files::{self, Destination};

use super::{INTERRUPTED_STATUS, note, progress, signals};
use crate::{Engine, Limits, Position, Report, Score, Stop};

const SECOND: Duration = Duration::from_secs(1);
/// The longest pauses between two checkpoints, and between two lines of progress in a log.
const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(20);
const BETWEEN_LINES: Duration = Duration::from_secs(60);

/// Something that is done after a second, and then after pauses that double up to a limit.
struct Schedule {
    due: Instant,
    pause: Duration,
    longest_pause: Duration,
}

impl Schedule {
    fn new(longest_pause: Duration) -> Self {
        Self { due: Instant::now() + SECOND, pause: SECOND, longest_pause }
    }

    fn is_due(&mut self) -> bool {
        let is_due = Instant::now() >= self.due;
        if is_due {
            self.due = Instant::now() + self.pause;
            self.pause = self.longest_pause.min(2 * self.pause);
        }
        is_due
    }
}

pub(super) struct LongSolves {
    /// The file of the job's rows, beside which the checkpoints are kept.
    out: Option<PathBuf>,
    bar: ProgressBar,
    /// The flag of the solve that is running. Without one, a signal ends the program at once.
    running: Arc<Mutex<Option<Stop>>>,
    is_interrupted: AtomicBool,
}

impl LongSolves {
    pub(super) fn new(out: Option<&Path>, bar: ProgressBar) -> Result<Self> {
        let running = Arc::new(Mutex::new(None::<Stop>));
        let seen_by_signal = Arc::clone(&running);
        signals::on_signal(move || match &*locked(&seen_by_signal) {
            Some(stop) => stop.stop(),
            None => std::process::exit(INTERRUPTED_STATUS.into()),
        })?;
        Ok(Self { out: out.map(files::resolve), bar, running, is_interrupted: false.into() })
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Relaxed)
    }

    /// The checkpoint is named after the position alone. What it holds is true whatever the job's
    /// options are, so any job in that folder may use it.
    fn checkpoint_path(&self, position: &Position) -> Option<PathBuf> {
        let [mover, opponent] = position.bitboards();
        let name = format!(".{mover:016x}{opponent:016x}.checkpoint");
        Some(self.out.as_ref()?.with_file_name(name))
    }

    /// Solves item `index` of the job. Fails if it is interrupted, or if its checkpoint is damaged.
    pub(super) fn solve(
        &self,
        engine: &mut Engine,
        index: u64,
        position: &Position,
        limits: &Limits,
    ) -> Result<Report> {
        let path = self.checkpoint_path(position);
        // A kill during the first save leaves an empty file.
        let earlier =
            path.as_deref().filter(|path| files::has_content(path)).map(read).transpose()?;
        if let Some(earlier) = &earlier {
            let done = clock_time(earlier.elapsed());
            self.bar.suspend(|| note(&format!("#{index} carries on after {done} of earlier work")));
        }
        let stop = Stop::new();
        *locked(&self.running) = Some(stop.clone());
        let watcher = |watch: &Watch| self.watch(watch, index, path.as_deref(), &stop);
        let report = engine.search_watched(position, limits, &stop, earlier.as_ref(), watcher);
        *locked(&self.running) = None;
        self.bar.set_message("");
        if stop.is_stopped() {
            self.is_interrupted.store(true, Relaxed);
            bail!("interrupted");
        }
        report
    }

    fn watch(&self, watch: &Watch, index: u64, path: Option<&Path>, stop: &Stop) {
        let mut lines = Schedule::new(BETWEEN_LINES);
        let mut checkpoints = Schedule::new(BETWEEN_CHECKPOINTS);
        // A full disk must not end the search, whose result can still be shown.
        let save = |path: &Path| {
            let saved = save(&watch.checkpoint(), path);
            saved.map_err(|cause| self.bar.suspend(|| log::warn!("{cause}"))).is_ok()
        };
        while watch.wait(SECOND) {
            let status = watch.status();
            let line = format!("#{index} {}; {}", findings(&status), outlook(&status));
            if !self.bar.is_hidden() {
                progress::show_status(&self.bar, line);
            } else if lines.is_due() {
                note(&line);
            }
            if let Some(path) = path.filter(|_| checkpoints.is_due()) {
                save(path);
            }
        }
        if stop.is_stopped() {
            self.bar.finish_and_clear();
            note(&format!("#{index} stopped {}", findings(&watch.status())));
            note(match path.map(save) {
                Some(true) => "The work is kept. To carry on, run the same command with --resume.",
                Some(false) => "The latest work could not be kept.",
                None => "The work is not kept. With --out FILE it would be.",
            });
        }
    }

    /// Deletes the checkpoint of a position, if it has one, once `secure_row` has succeeded.
    pub(super) fn finish(
        &self,
        position: &Position,
        secure_row: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        if let Some(path) = self.checkpoint_path(position).filter(|path| is_checkpoint(path)) {
            secure_row()?;
            // Another job in this folder may have solved the same position, and deleted it first.
            std::fs::remove_file(path).ok();
        }
        Ok(())
    }
}

fn is_checkpoint(path: &Path) -> bool {
    Checkpoint::begins(&files::head(path, outflank_core::binary::Format::HEADER_LEN))
}

fn read(path: &Path) -> Result<Checkpoint> {
    let bytes = files::read_limited(path, Checkpoint::LONGEST)?;
    let advise = |cause| error!("{cause}; delete it to solve the position from the start");
    Checkpoint::from_bytes(&bytes).map_err(advise).at(path.display())
}

fn save(checkpoint: &Checkpoint, path: &Path) -> Result<()> {
    Destination::new(path).remaking(is_checkpoint).save(&checkpoint.to_bytes())
}

fn clock_time(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

/// What the search has found, such as `after 8 s: c5 +2 at 99%; proven: at least +2`.
fn findings(status: &Status) -> String {
    let best = match (status.best, status.confidence) {
        (None, _) => "no move yet".into(),
        (Some((played, score)), Some(percent)) => format!("{played} {score} at {percent}%"),
        (Some((played, score)), None) => format!("{played} {score} at depth {}", status.depth),
    };
    let pending = status.pending.as_ref().map(|(percent, range)| {
        let (&lower, &upper) = (range.start(), range.end());
        let bounds = match (lower > -Score::WIPE_OUT, upper < Score::WIPE_OUT) {
            (true, true) => format!("from {lower} to {upper}"),
            (true, false) => format!("at least {lower}"),
            (false, true) => format!("at most {upper}"),
            (false, false) => "no bound yet".into(),
        };
        match percent {
            100 => format!("; proven: {bounds}"),
            _ => format!("; at {percent}%: {bounds}"),
        }
    });
    format!("after {}: {best}{}", clock_time(status.elapsed), pending.unwrap_or_default())
}

/// The speed and the time left, such as `31.2 M nodes/s; 2 minutes to 20 minutes left`.
fn outlook(status: &Status) -> String {
    /// A thousand years, which is as good as never.
    const LONGEST: f64 = 3.2e10;
    let speed = format!("{:.1} M nodes/s", status.nodes_per_second / 1e6);
    let Some(left) = &status.seconds_left else { return format!("{speed}; unknown time left") };
    let rounded =
        |seconds: &f64| HumanDuration(Duration::from_secs_f64(seconds.clamp(1.0, LONGEST)));
    format!("{speed}; {} to {} left", rounded(left.start()), rounded(left.end()))
}
