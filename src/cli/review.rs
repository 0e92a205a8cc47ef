//! `outflank review`.

use std::path::PathBuf;

use clap::value_parser;
use outflank::book::Book;
use outflank::review::{DEFAULT_DEPTH, DEFAULT_EXACT, Judgement, Review, Reviewer};
use outflank::{Batch, Effort, Stop};

use super::jobs::JobArgs;
use super::options::{EffortArgs, EngineArgs};
use super::{Outcome, is_closed_pipe};
use crate::analysis::input::Source;
use crate::analysis::review::{self, Sheet};
use crate::analysis::terms::Terms;
use crate::analysis::{agreement, html};
use crate::error::{Result, bail};

#[derive(clap::Args)]
pub(super) struct ReviewArgs {
    /// Solve from N empties [default: 20, or as far as the limits reach if any are given]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=64))]
    exact: Option<u32>,
    /// Leave out the first N moves
    #[arg(long, default_value_t = 0, value_name = "N")]
    skip: usize,
    /// Also write a self-contained web page
    #[arg(long, value_name = "FILE", conflicts_with = "resume")]
    html: Option<PathBuf>,
    /// Take values from this opening book where it has them
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    #[command(flatten)]
    job: JobArgs,
    #[command(flatten)]
    effort: EffortArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: ReviewArgs) -> Result<Outcome> {
    let page = args.html.as_ref().map(|path| args.job.page(path, &html::Page)?.draft());
    let mut page = page.transpose()?;
    page.as_mut().map(|page| html::begin(page)).transpose()?;
    let (effort, style) = (args.effort.effort(), args.job.style());
    let batch = Batch::new(&args.engine.options())?;
    let book = args.book.as_deref().map(Book::open).transpose()?;
    let reviewer = Reviewer::default().effort(effort).skip(args.skip);
    let reviewer = args.exact.into_iter().fold(reviewer, Reviewer::exact);
    let reviewer = book.iter().fold(reviewer, Reviewer::book);
    let (unlimited, limits) = (effort == Effort::default(), |empties| reviewer.limits(empties));
    let terms = Terms::of("review")
        .with_effort(if unlimited { Effort::at_depth(DEFAULT_DEPTH) } else { effort })
        .with("--exact", args.exact.or(unlimited.then_some(DEFAULT_EXACT)))
        .with("--skip", (args.skip > 0).then_some(args.skip))
        .with("--hash", Some(args.engine.hash_mb()));
    let mut delivery = args.job.open(
        "reviewing",
        review::header(style),
        terms,
        &args.engine,
        args.book.as_deref(),
    )?;
    let games = args.job.items(
        &mut delivery,
        |source| vec![Ok(source)],
        |found, source| agreement::review(found, source, style, args.skip, limits, book.is_some()),
    )?;
    let games = games.map(|(index, source)| {
        let game = source.as_ref().map(|source| source.record.game.clone()).unwrap_or_default();
        ((index, source), game)
    });
    let (bar, mut reviewed) = (delivery.bar.clone(), false);
    let observe = |judged: &Judgement| bar.set_message(format!("move {}", judged.ply + 1));
    let deliver = |(index, source): (u64, Result<Source>), review: Review| {
        let source = match source {
            Ok(source) => source,
            Err(cause) => return delivery.reject(index, &cause),
        };
        let sheet = Sheet {
            index,
            source: &source,
            skipped: args.skip.min(source.record.game.moves().len()),
            moves: &review.moves,
            endgame: args.exact.unwrap_or(DEFAULT_EXACT),
        };
        match delivery.write(&sheet.rows(style)) {
            // The page is still wanted when the reader of the rows has had enough.
            Err(cause) if is_closed_pipe(&cause) && page.is_some() => {}
            outcome => outcome?,
        }
        reviewed = true;
        page.as_mut().map(|page| html::add(page, &sheet)).transpose()?;
        delivery.bar.inc(1);
        Ok(())
    };
    reviewer.review_all(&batch, games, &Stop::new(), observe, deliver)?;
    let outcome = delivery.finish()?;
    if let Some(mut page) = page {
        if !reviewed && matches!(outcome, Outcome::Flawed) {
            bail!("no game could be reviewed, so no page was written");
        }
        html::end(&mut page)?;
        page.commit()?;
    }
    Ok(outcome)
}
