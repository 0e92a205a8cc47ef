//! `outflank review`.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::value_parser;
use outflank_core::error::{Result, bail};
use outflank_records::files::{self, Draft};
use outflank_service::rows::review::{self, Sheet};
use outflank_service::rows::{self, Source, html, summary};

use super::jobs::{Delivery, JobArgs};
use super::options::{self, EffortArgs, EngineArgs, NameArgs};
use super::repeats::Repeats;
use super::{Outcome, is_closed_pipe, season};
use crate::analysis::agreement;
use crate::analysis::job_record::JobRecord;
use crate::archive::Filter;
use crate::book::Book;
use crate::opening::Openings;
use crate::record::{Format, Writer};
use crate::review::{DEFAULT_DEPTH, DEFAULT_EXACT, Judgement, Review, Reviewer, Summary};
use crate::{Batch, Effort, Error, Record, Stop};

#[derive(clap::Args)]
pub(super) struct ReviewArgs {
    /// Solve from N empties [default: 20 at depth 14, and more at a greater depth]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=64))]
    exact: Option<u32>,
    /// Leave out the first N moves
    #[arg(long, default_value_t = 0, value_name = "N")]
    skip: usize,
    /// Also write a self-contained web page
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    html: Option<PathBuf>,
    /// Take values from this opening book [default: the built-in one]
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = options::BUILT_IN)]
    book: Option<PathBuf>,
    /// Search for every value, and use no book
    #[arg(long, conflicts_with = "book")]
    no_book: bool,
    /// Print the games with the review's values, marks and better lines, in place of the table.
    /// GGF holds only the values
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = annotated_format(), conflicts_with_all = ["json", "csv", "resume", "summary"])]
    to: Option<Format>,
    /// Print a row for each player in place of the games: losses by phase, endgames, openings
    #[arg(long, conflicts_with_all = ["resume", "error_rows"])]
    summary: bool,
    /// Sum up this player's games alone, with the mistakes that recur. The reviews are kept
    #[arg(long, value_name = "NAME", conflicts_with_all = ["resume", "error_rows", "to", "html", "shard"])]
    player: Option<String>,
    /// Take only the player's games of these years, such as 2015-2025, 2015- or 2020
    #[arg(long, requires = "player", value_name = "YEARS", value_parser = Filter::parse_years, allow_hyphen_values = true)]
    years: Option<RangeInclusive<u16>>,
    #[command(flatten)]
    names: NameArgs,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    effort: EffortArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

/// Parses the name of a format that can hold a review's notes.
fn annotated_format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["pgn", "sgf", "ggf"]).try_map(|name| name.parse::<Format>())
}

impl ReviewArgs {
    fn book_path(&self) -> Option<&Path> {
        (!self.no_book).then(|| self.book.as_deref().unwrap_or(Path::new(options::BUILT_IN)))
    }

    fn has_limits(&self) -> bool {
        self.effort.effort() != Effort::default()
    }

    /// The value of `--exact`, or the one that applies when no limit is given at all.
    fn exact_or_default(&self) -> Option<u32> {
        self.exact.or((!self.has_limits()).then_some(DEFAULT_EXACT))
    }

    fn reviewer<'a>(&self, book: Option<&'a Book>) -> Reviewer<'a> {
        let mut reviewer = Reviewer::default().effort(self.effort.effort()).skip(self.skip);
        if let Some(empties) = self.exact {
            reviewer = reviewer.exact(empties);
        }
        if let Some(book) = book {
            reviewer = reviewer.book(book);
        }
        reviewer
    }

    /// Starts the web page, if one is wanted.
    fn begin_page(&self) -> Result<Option<Draft>> {
        let Some(path) = &self.html else { return Ok(None) };
        let mut page = self.job.page(path, is_page)?.draft()?;
        html::begin(&mut page)?;
        Ok(Some(page))
    }

    /// Opens the output for the rows. A file also gets a record of the options, which a resumed run
    /// must match.
    fn open_delivery(&self) -> Result<Delivery> {
        let effort =
            if self.has_limits() { self.effort.effort() } else { Effort::at_depth(DEFAULT_DEPTH) };
        let is_summary = self.summary || self.player.is_some();
        let record = JobRecord::of("review")
            .with_effort(effort)
            .with("--exact", self.exact_or_default())
            .with("--skip", (self.skip > 0).then_some(self.skip))
            .with_flag("--summary", is_summary)
            .with("--player", self.player.as_ref())
            .with("--hash", Some(self.engine.hash_mb()))
            .with_file("--opening-names", self.names.opening_names.as_deref())?;
        let style = self.job.style();
        let header = match self.player {
            Some(_) => rows::season::header(style),
            None if self.summary => summary::header(style),
            None => review::header(style),
        };
        let delivery =
            self.job.open("reviewing", header, record, &self.engine, self.book_path())?;
        Ok(if is_summary { delivery.without_error_rows() } else { delivery })
    }

    /// The games that are still to be reviewed, each with its number in the job.
    fn games<'a>(
        &'a self,
        delivery: &mut Delivery,
    ) -> Result<Box<dyn Iterator<Item = (u64, Result<Source>)> + Send + 'a>> {
        let style = self.job.style();
        self.job.items(
            delivery,
            |source| vec![Ok(source)],
            |found, source| agreement::review(found, source, style, self.skip),
        )
    }
}

pub(super) fn run(args: ReviewArgs) -> Result<Outcome> {
    let page = args.begin_page()?;
    let batch = Batch::new(&args.engine.options())?;
    let book = args.book_path().map(options::open_book).transpose()?;
    let reviewer = args.reviewer(book.as_ref());
    let openings = args.names.openings()?;
    let mut delivery = args.open_delivery()?;

    if let Some(player) = &args.player {
        let mut filter = Filter::default().player(player);
        if let Some(years) = args.years.clone() {
            filter = filter.years(years);
        }
        let games = season::Games { archive: args.job.archive(&mut delivery), filter, openings };
        return season::run(&games, reviewer, &batch, args.job.style(), delivery);
    }

    let mut repeats = Repeats::default();
    let counts = |(_, source): &(u64, Result<Source>)| !(args.summary && repeats.is_repeat(source));
    let games = args.games(&mut delivery)?.filter(counts).map(|(index, source)| {
        // A bad record goes through as an empty game, so that it is reported in its turn.
        let record = source.as_ref().map(|source| source.record.clone()).unwrap_or_default();
        ((index, source), record)
    });
    let bar = delivery.bar.clone();
    let show_progress = |judged: &Judgement| {
        if let Some(number) = judged.number {
            bar.set_message(format!("move {number}"));
        }
    };
    let mut output = Output {
        args: &args,
        openings,
        delivery,
        page,
        summary: Summary::default(),
        format_losses: BTreeSet::new(),
        has_games: false,
    };
    reviewer.review_records(
        &batch,
        games,
        &Stop::new(),
        show_progress,
        |(index, source), review| match source {
            Ok(source) => output.add(index, &source, &review),
            Err(cause) => output.reject(index, &cause),
        },
    )?;
    repeats.report();
    output.finish()
}

/// Everything that the reviews are written to.
struct Output<'a> {
    args: &'a ReviewArgs,
    openings: Openings,
    delivery: Delivery,
    page: Option<Draft>,
    summary: Summary,
    /// The kinds of notes that the format of `--to` could not hold.
    format_losses: BTreeSet<&'static str>,
    has_games: bool,
}

impl Output<'_> {
    fn add(&mut self, index: u64, source: &Source, review: &Review) -> Result<()> {
        let sheet = Sheet::new(index, source, review, self.args.exact, &self.openings);
        if let Some(page) = &mut self.page {
            html::add(page, &sheet)?;
        }
        if self.args.summary {
            self.summary.add(&source.record, review, &self.openings);
        } else if let Some(format) = self.args.to {
            self.write_game(&review.annotate(&source.record), format)?;
        } else {
            let rows = sheet.rows(self.args.job.style());
            self.write(&rows)?;
        }
        self.has_games = true;
        self.delivery.bar.inc(1);
        Ok(())
    }

    fn write_game(&mut self, record: &Record, format: Format) -> Result<()> {
        let mut text = Vec::new();
        Writer::new(&mut text, format)?.write(record)??;
        self.format_losses.extend(format.losses(record));
        self.write(&String::from_utf8_lossy(&text))
    }

    fn write(&mut self, text: &str) -> Result<()> {
        let written = self.delivery.write(text);
        self.check(written)
    }

    fn reject(&mut self, index: u64, cause: &Error) -> Result<()> {
        let written = self.delivery.reject(index, cause);
        self.check(written)
    }

    fn check(&self, written: Result<()>) -> Result<()> {
        match written {
            // The page is still wanted when the reader of the rows has closed the pipe.
            Err(cause) if is_closed_pipe(&cause) && self.page.is_some() => Ok(()),
            outcome => outcome,
        }
    }

    fn finish(mut self) -> Result<Outcome> {
        if self.args.summary && self.has_games {
            self.write(&summary::rows(&self.summary, self.args.job.style()))?;
        }
        let outcome = self.delivery.finish()?;
        for loss in self.format_losses {
            log::warn!("this format cannot hold {loss}");
        }
        if let Some(mut page) = self.page {
            if !self.has_games {
                bail!("no game could be reviewed, so no page was written");
            }
            html::end(&mut page)?;
            page.commit()?;
        }
        Ok(outcome)
    }
}

/// Whether a file is the page of an earlier review, which a new one may replace.
fn is_page(path: &Path) -> bool {
    const HEAD_LEN: usize = 1024;
    let head = files::head(path, HEAD_LEN);
    String::from_utf8_lossy(&head).contains("<title>Othello game review</title>")
}
