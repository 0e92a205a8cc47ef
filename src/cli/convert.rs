//! `outflank convert`.

use std::ffi::OsString;
use std::io::{BufWriter, IsTerminal, Write};
use std::path::PathBuf;

use outflank::record::{Format, Writer};

use super::options::ReadArgs;
use super::{Outcome, complain, jobs, note};
use crate::analysis::input;
use crate::error::{At, Result, bail};
use crate::files::stream;
use crate::saving::Games;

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
    /// Write to a file instead of standard output; WTHOR's names go beside it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace a file that would otherwise be refused
    #[arg(long, requires = "out")]
    force: bool,
}

pub(super) fn run(args: ConvertArgs) -> Result<Outcome> {
    let Some(path) = &args.out else {
        if args.to == Format::Wthor && std::io::stdout().is_terminal() {
            bail!("WTHOR is binary: name a file with --out");
        }
        return convert(&args, BufWriter::with_capacity(1 << 16, std::io::stdout().lock()));
    };
    jobs::destination(path, &Games(args.to), &args.inputs, args.read.options(), args.force)
        .write(|output| convert(&args, output))
}

fn convert(args: &ConvertArgs, output: impl Write) -> Result<Outcome> {
    let (mut writer, mut written, mut flawed) = (Writer::new(output, args.to)?, false, false);
    if let Some(path) = args.out.as_deref().filter(|path| !stream::is_stream(path)) {
        writer = writer.stored_at(path, args.force)?;
    }
    for source in input::records(&args.inputs, args.read.options()) {
        let outcome = match source {
            Ok(source) => {
                writer.write(&source.record)?.or_else(|cause| Err(cause).at(source.place()))
            }
            Err(cause) => Err(cause),
        };
        written |= outcome.is_ok();
        flawed |= outcome.inspect_err(complain).is_err();
    }
    if flawed && !written && args.out.is_some() {
        bail!("no game could be converted, so nothing was written");
    }
    writer.finish()?.iter().for_each(|warning| note(&format!("warning: {warning}")));
    Ok(Outcome::flawed_if(flawed))
}
