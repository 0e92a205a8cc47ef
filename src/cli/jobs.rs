//! What `solve`, `analyze` and `review` share: inputs, numbering, shards, output and progress.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use outflank_core::error::{At, Result, bail};
use outflank_records::files::{self, Destination};
use outflank_service::rows::{Source, Style};

use super::options::{self, EngineArgs, ReadArgs};
use super::{Outcome, progress};
use crate::analysis::earlier::Found;
use crate::analysis::job_record::JobRecord;
use crate::analysis::sink::{Existing, Sink};
use crate::analysis::{input, piped};
use crate::archive::Archive;
use crate::record::{Format, Pace, ReadOptions, Reader};
use crate::{Error, Shard, Tuning};

#[derive(clap::Args)]
pub(super) struct JobArgs {
    /// Files or folders in any format, `-` for standard input, or a transcript or board string itself
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<OsString>,
    #[command(flatten)]
    read: ReadArgs,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Take each line of standard input as a whole record, and give bad records in files a row too
    #[arg(long, requires = "json", conflicts_with = "resume")]
    error_rows: bool,
    /// Print comma-separated values
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Write to a new file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Carry on the file of --out where it ends
    #[arg(long, requires = "out")]
    resume: bool,
    /// Replace a file that has content
    #[arg(long)]
    force: bool,
    /// Create this empty file once the job has reached its end, even if some records were bad
    #[arg(long, value_name = "FILE")]
    done_file: Option<PathBuf>,
    /// Do only part I of N of the job
    #[arg(long, default_value = "1/1", value_name = "I/N")]
    shard: Shard,
}

/// Where the results of a job go.
pub(super) struct Delivery {
    sink: Sink,
    pub(super) bar: ProgressBar,
    flawed: bool,
    errors: ErrorReports,
    style: Style,
    /// The number of columns in a row of CSV.
    columns: usize,
    /// The file to create at the end of the job.
    done_file: Option<Destination>,
}

/// How a bad record is reported.
#[derive(Clone, Copy, PartialEq)]
enum ErrorReports {
    /// By a message on standard error.
    Message,
    /// By a message and a row, since a script on standard input may be waiting for that row.
    MessageAndRow,
    /// By a row alone, as `--error-rows` asks.
    Row,
}

/// Rewrites `--book INPUT` among the arguments of `analyze` or `review` as `--book=built-in INPUT`.
/// The option's value is optional, so the word after it may be the first input instead of a book.
pub(super) fn separate_book_from_input(arguments: &mut [OsString]) {
    for at in 1..arguments.len() {
        if arguments[at - 1] == "--" {
            break;
        }
        if arguments[at - 1] == "--book" && is_input_rather_than_book(&arguments[at]) {
            arguments[at - 1] = format!("--book={}", options::BUILT_IN).into();
        }
    }
}

/// Whether `word` names games rather than a book, judging by its content. Anything that is neither,
/// such as a missing file, counts as a book and is rejected later.
fn is_input_rather_than_book(word: &OsStr) -> bool {
    const SAMPLE_BYTES: usize = 4096;
    let path = Path::new(word);
    if options::is_built_in(path) {
        return false;
    }
    if !path.is_file() {
        // A book is never a folder or a pipe.
        return word == "-" || path.exists() || input::is_text(word);
    }
    let sample = files::head(path, SAMPLE_BYTES);
    let is_text = !sample.contains(&0);
    let mut options = ReadOptions::default();
    options.quiet = true;
    is_text && Reader::recognises(&String::from_utf8_lossy(&sample))
        || Reader::open(path, options).is_ok_and(|mut it| it.any(|entry| entry.record.is_ok()))
}

/// The tuned numbers that differ from their defaults, as `--tuning` takes them.
fn changes(tuning: Tuning) -> Option<String> {
    let usual = Tuning::default().parameters();
    let changed = tuning.parameters().into_iter().filter(|it| !usual.contains(it));
    changed.map(|it| format!("{}={}", it.name, it.value)).reduce(|all, next| all + "," + &next)
}

impl JobArgs {
    pub(super) fn style(&self) -> Style {
        match (self.json, self.csv) {
            (true, _) => Style::Json,
            (_, true) => Style::Csv,
            _ => Style::Table,
        }
    }

    /// The file that the rows go to, unless they go to a stream.
    pub(super) fn out_file(&self) -> Option<&Path> {
        self.out.as_deref().filter(|out| !files::stream::is_stream(out))
    }

    /// The options for an extra pass over the inputs, which must not repeat their warnings.
    fn quiet_options(&self) -> ReadOptions {
        let mut options = self.read.options();
        options.quiet = true;
        options
    }

    /// Where to write a page beside the rows. A file that `is_page` recognises may be replaced.
    pub(super) fn page(&self, path: &Path, is_page: fn(&Path) -> bool) -> Result<Destination> {
        if self.out.as_ref().is_some_and(|out| files::is_same(out, path)) {
            bail!("{}: --out and --html need a file each", path.display());
        }
        if !files::stream::is_stream(path) && files::is_among(path, &self.inputs) {
            bail!("{}: it is also an input; name another file", path.display());
        }
        input::check_before_replacing(path, &self.inputs, self.read.options())?;
        Ok(Destination::new(path).force(self.force).remaking(is_page))
    }

    /// Opens the output. `record` has the command's own options; this adds the options that all
    /// jobs share.
    pub(super) fn open(
        &self,
        task: &'static str,
        header: String,
        record: JobRecord,
        engine: &EngineArgs,
        book: Option<&Path>,
    ) -> Result<Delivery> {
        let errors = self.error_reports();
        let columns = header.split(',').count();
        let mut sink = Sink::standard(self.style(), header);
        if let Some(out) = &self.out {
            // Rows are written while the inputs and the book are read, so not even --force allows
            // overwriting one of those files.
            let is_read = || input::include(&self.inputs, out) || files::is_among(out, book);
            if !files::stream::is_stream(out) && is_read() {
                bail!("{}: it is also an input; name another file", out.display());
            }
            let existing = match (self.resume, self.force) {
                (true, _) => Existing::Resume,
                (_, true) => Existing::Replace,
                _ => Existing::Refuse,
            };
            if existing == Existing::Replace {
                input::check_before_replacing(out, &self.inputs, self.read.options())?;
            }
            sink = sink.with_file(out, existing, self.add_shared_options(record, engine, book)?)?;
        }
        Ok(Delivery {
            sink,
            bar: progress::bar(task),
            flawed: false,
            errors,
            style: self.style(),
            columns,
            done_file: self.prepare_done_file()?,
        })
    }

    fn error_reports(&self) -> ErrorReports {
        let reads_a_pipe = self.inputs.iter().any(|it| it == "-") && !input::is_redirected();
        let writes_a_stream = self.out_file().is_none();
        let is_for_a_program = self.style() != Style::Table;
        if self.error_rows {
            ErrorReports::Row
        } else if reads_a_pipe && writes_a_stream && is_for_a_program {
            ErrorReports::MessageAndRow
        } else {
            ErrorReports::Message
        }
    }

    fn add_shared_options(
        &self,
        record: JobRecord,
        engine: &EngineArgs,
        book: Option<&Path>,
    ) -> Result<JobRecord> {
        record
            .with("--shard", (self.shard != Shard::WHOLE).then_some(self.shard))
            .with("--from", self.read.options().format.map(Format::name))
            .with("--encoding", self.read.options().encoding)
            .with("--side", self.read.options().side)
            .with_flag("--error-rows", self.error_rows)
            .with("--tuning", engine.tuning.and_then(changes))
            .with_file("--weights", engine.weights.as_deref())?
            .with("--book", book.filter(|it| options::is_built_in(it)).map(Path::display))
            .with_file("--book", book.filter(|it| !options::is_built_in(it)))
    }

    /// Removes the `--done-file` of an earlier run, and returns where this run will create its own.
    /// Returns `None` if an input cannot be read at all, since such a job never counts as done.
    fn prepare_done_file(&self) -> Result<Option<Destination>> {
        let Some(path) = &self.done_file else { return Ok(None) };
        let destination = Destination::new(path);
        destination.check()?;
        if path.is_file() && !files::stream::is_stream(path) {
            std::fs::remove_file(files::resolve(path)).at(path.display())?;
        }
        Ok(input::first_unreadable(&self.inputs, self.read.options())
            .is_none()
            .then_some(destination))
    }

    /// The items of the whole job, numbered from 1. A bad record keeps its number.
    fn all_items<'a, T: Send + 'a>(
        &'a self,
        mut options: ReadOptions,
        errors: ErrorReports,
        expand: impl Fn(Source) -> Vec<Result<T>> + Send + 'a,
    ) -> impl Iterator<Item = (u64, Result<T>)> + Send + 'a {
        options.pace = if errors == ErrorReports::Row { Pace::LineByLine } else { Pace::Prompt };
        let sources: Box<dyn Iterator<Item = Result<Source>> + Send> = match errors {
            ErrorReports::MessageAndRow => Box::new(input::requests(&self.inputs, options)),
            _ => Box::new(input::records(&self.inputs, options)),
        };
        let items =
            sources.flat_map(move |source| source.map_or_else(|cause| vec![Err(cause)], &expand));
        (1..).zip(items)
    }

    /// All good records of the inputs. The bad ones are reported.
    pub(super) fn archive(&self, delivery: &mut Delivery) -> Archive {
        input::archive(&self.inputs, self.read.options(), |cause| delivery.complain(&cause))
    }

    /// Whether the whole job is known to have no more than one item.
    pub(super) fn has_one_item<T: Send>(
        &self,
        expand: impl Fn(Source) -> Vec<Result<T>> + Send,
    ) -> bool {
        input::can_reread(&self.inputs)
            && self.all_items(self.quiet_options(), ErrorReports::Message, expand).nth(1).is_none()
    }

    /// The items that this run has to do. If a progress bar is showing, they are counted first.
    /// `agrees` checks an item against the rows that a resumed file has for it.
    pub(super) fn items<'a, T: Send + 'a>(
        &'a self,
        delivery: &mut Delivery,
        expand: impl Fn(Source) -> Vec<Result<T>> + Send + Copy + 'a,
        agrees: impl Fn(Found, &T) -> Result<bool>,
    ) -> Result<Box<dyn Iterator<Item = (u64, Result<T>)> + Send + 'a>> {
        let errors = delivery.errors;
        let own_items = move |options| {
            self.all_items(options, errors, expand).filter(|(index, _)| self.shard.holds(index - 1))
        };
        let mut items = own_items(self.read.options()).peekable();
        // Bad records are reported again on resuming, so that the exit status is the whole job's.
        for cause in delivery.sink.skip_done(&mut items, agrees)? {
            delivery.complain(&cause);
        }
        if !delivery.bar.is_hidden() && input::can_reread(&self.inputs) {
            let first = items.peek().map_or(0, |(index, _)| *index);
            let left = own_items(self.quiet_options()).filter(|(index, _)| *index >= first);
            delivery.bar.set_length(left.count() as u64);
        } else {
            progress::without_end(&delivery.bar);
        }
        delivery.bar.reset_eta();
        Ok(Box::new(items))
    }
}

impl Delivery {
    /// Turns off the rows for bad records, for a job that writes no row for each good record
    /// either.
    pub(super) fn without_error_rows(self) -> Self {
        Self { errors: ErrorReports::Message, ..self }
    }

    pub(super) fn complain(&mut self, cause: &Error) {
        self.bar.suspend(|| super::complain(cause));
        self.flawed = true;
    }

    /// Reports an item that cannot be done.
    pub(super) fn reject(&mut self, index: u64, cause: &Error) -> Result<()> {
        match self.errors {
            ErrorReports::Row => self.flawed = true,
            _ if piped::is_empty_line(cause) => {}
            _ => self.complain(cause),
        }
        let row = match (self.errors, self.style) {
            (ErrorReports::Message, _) => return Ok(()),
            // CSV has no column for the error, so all cells but the index are empty.
            (_, Style::Csv) => format!("{index}{}\n", ",".repeat(self.columns - 1)),
            _ => format!("{}\n", serde_json::json!({ "index": index, "error": cause.to_string() })),
        };
        self.bar.suspend(|| self.sink.write_error_row(&row))
    }

    pub(super) fn write(&mut self, rows: &str) -> Result<()> {
        if self.sink.is_on_screen() {
            self.bar.suspend(|| self.sink.write(rows))
        } else {
            self.sink.write(rows)
        }
    }

    pub(super) fn sync(&self) -> Result<()> {
        self.sink.sync()
    }

    pub(super) fn finish(self) -> Result<Outcome> {
        self.bar.finish_and_clear();
        self.sink.finish(!self.flawed)?;
        if let Some(done_file) = self.done_file {
            done_file.save(b"")?;
        }
        Ok(Outcome::flawed_if(self.flawed))
    }
}
