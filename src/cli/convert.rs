//! `outflank convert`.

use std::ffi::OsString;
use std::io::{BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use outflank_core::error::{At, Result, bail};
use outflank_records::files::{Destination, stream};
use outflank_service::rows::Source;

use super::options::ReadArgs;
use super::repeats::Repeats;
use super::{Outcome, complain};
use crate::analysis::input;
use crate::record::{Format, Writer};

const OUTPUT_BUFFER_LEN: usize = 1 << 16;

#[derive(clap::Args)]
pub(super) struct ConvertArgs {
    /// Files or folders in any format, `-` for standard input, or a transcript or board string itself
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<OsString>,
    #[command(flatten)]
    read: ReadArgs,
    /// The format to write
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Format,
    /// Leave out a game that came before, also as a mirror image or from another edition
    #[arg(long)]
    unique: bool,
    /// Write to a file instead of standard output; WTHOR's names go beside it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace a file that has content
    #[arg(long, requires = "out")]
    force: bool,
}

pub(super) fn run(args: ConvertArgs) -> Result<Outcome> {
    let target = Target { format: args.to, path: args.out.as_deref(), force: args.force };
    if let Some(path) = target.path.filter(|_| args.force) {
        input::check_before_replacing(path, &args.inputs, args.read.options())?;
    }
    let mut repeats = Repeats::default();
    let sources = input::records(&args.inputs, args.read.options());
    let outcome = target.write(sources.filter(|it| !(args.unique && repeats.is_repeat(it))))?;
    repeats.report();
    Ok(outcome)
}

/// The format in which games are written, and the place that they go to.
pub(super) struct Target<'a> {
    pub(super) format: Format,
    /// Without a path, the games go to standard output.
    pub(super) path: Option<&'a Path>,
    pub(super) force: bool,
}

impl Target<'_> {
    pub(super) fn write(&self, sources: impl Iterator<Item = Result<Source>>) -> Result<Outcome> {
        let Some(path) = self.path else {
            if self.format == Format::Wthor && std::io::stdout().is_terminal() {
                bail!("WTHOR is binary: name a file with --out");
            }
            let output = BufWriter::with_capacity(OUTPUT_BUFFER_LEN, std::io::stdout().lock());
            return self.convert(sources, output);
        };
        Destination::new(path).force(self.force).write(|output| self.convert(sources, output))
    }

    fn convert(
        &self,
        sources: impl Iterator<Item = Result<Source>>,
        output: impl Write,
    ) -> Result<Outcome> {
        let mut writer = Writer::new(output, self.format)?;
        if let Some(path) = self.path.filter(|path| !stream::is_stream(path)) {
            writer = writer.stored_at(path, self.force)?;
        }
        let mut has_written = false;
        let mut flawed = false;
        for source in sources {
            let outcome = match source {
                Ok(source) => {
                    writer.write(&source.record)?.or_else(|cause| Err(cause).at(source.place()))
                }
                Err(cause) => Err(cause),
            };
            match outcome {
                Ok(()) => has_written = true,
                Err(cause) => {
                    complain(&cause);
                    flawed = true;
                }
            }
        }
        if !has_written && self.path.is_some() {
            bail!("there is no game to write, so nothing was written");
        }
        writer.finish()?.iter().for_each(|warning| log::warn!("{warning}"));
        Ok(Outcome::flawed_if(flawed))
    }
}
