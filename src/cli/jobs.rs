//! What `solve`, `analyze` and `review` share: inputs, numbering, shards, output and progress.

use std::ffi::OsString;
use std::path::PathBuf;

use indicatif::ProgressBar;

use super::{Outcome, progress};
use crate::analysis::input::{self, Source};
use crate::analysis::sink::{Sink, Style};
use crate::batch::Shard;
use crate::error::{Error, Result, bail};

#[derive(clap::Args)]
pub(super) struct JobArgs {
    /// Files in any format, `-` for standard input, or a transcript or board string itself
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<OsString>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print comma-separated values
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Write to a new file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Carry on the file of --out where it ends
    #[arg(long, requires = "out")]
    resume: bool,
    /// Do only part I of N of the job
    #[arg(long, default_value = "1/1", value_name = "I/N")]
    shard: Shard,
}

/// Where the results of a job go.
pub(super) struct Delivery {
    pub(super) sink: Sink,
    pub(super) bar: ProgressBar,
    flawed: bool,
}

impl JobArgs {
    pub(super) fn style(&self) -> Style {
        match (self.json, self.csv) {
            (true, _) => Style::Json,
            (_, true) => Style::Csv,
            _ => Style::Table,
        }
    }

    pub(super) fn can_reread(&self) -> bool {
        input::can_reread(&self.inputs)
    }

    pub(super) fn open(&self, task: &'static str, header: String) -> Result<Delivery> {
        if self.resume && self.style() == Style::Table {
            bail!("--resume needs --json or --csv, whose rows say which job they belong to");
        }
        Ok(Delivery {
            sink: Sink::open(self.out.as_deref(), self.resume, self.style(), header)?,
            bar: progress::bar(task),
            flawed: false,
        })
    }

    /// The items of the whole job, numbered from 1. A bad record keeps its number.
    pub(super) fn all_items<'a, T: Send + 'a>(
        &'a self,
        expand: impl Fn(Source) -> Vec<Result<T>> + Send + 'a,
    ) -> impl Iterator<Item = (u64, Result<T>)> + Send + 'a {
        (1..).zip(
            input::records(&self.inputs)
                .flat_map(move |source| source.map_or_else(|cause| vec![Err(cause)], &expand)),
        )
    }

    /// The items that this run has to do. If a progress bar is showing, it counts them first.
    pub(super) fn items<'a, T: Send + 'a>(
        &'a self,
        delivery: &Delivery,
        expand: impl Fn(Source) -> Vec<Result<T>> + Send + Copy + 'a,
    ) -> Box<dyn Iterator<Item = (u64, Result<T>)> + Send + 'a> {
        let first = delivery.sink.first_index();
        // Bad records are reported again on resuming, so that the exit status is the whole job's.
        let own = move || {
            self.all_items(expand).filter(move |(index, item)| {
                self.shard.holds(index - 1) && (*index >= first || item.is_err())
            })
        };
        match !delivery.bar.is_hidden() && self.can_reread() {
            true => delivery.bar.set_length(quietly(|| own().count()) as u64),
            false => progress::without_end(&delivery.bar),
        }
        delivery.bar.reset_eta();
        Box::new(own())
    }
}

/// Reads the input an extra time without repeating its warnings.
pub(super) fn quietly<T>(read: impl FnOnce() -> T) -> T {
    let level = log::max_level();
    log::set_max_level(log::LevelFilter::Off);
    let value = read();
    log::set_max_level(level);
    value
}

impl Delivery {
    pub(super) fn complain(&mut self, cause: &Error) {
        self.bar.suspend(|| super::complain(cause));
        self.flawed = true;
    }

    pub(super) fn write(&mut self, index: u64, identity: &str, rows: &str) -> Result<()> {
        if self.sink.is_on_screen() {
            self.bar.suspend(|| self.sink.write(index, identity, rows))
        } else {
            self.sink.write(index, identity, rows)
        }
    }

    pub(super) fn finish(self) -> Result<Outcome> {
        self.bar.finish_and_clear();
        self.sink.finish()?;
        Ok(Outcome::flawed_if(self.flawed))
    }
}
