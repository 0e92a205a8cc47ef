//! `outflank review`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::value_parser;

use super::Outcome;
use super::jobs::JobArgs;
use super::options::{EffortArgs, EngineArgs};
use crate::analysis::input::Source;
use crate::analysis::review::{self, Judgement, Review};
use crate::analysis::terms::Terms;
use crate::analysis::{agreement, html};
use crate::batch;
use crate::book::Book;
use crate::error::{Result, bail};
use crate::player::Effort;
use crate::rules::{Move, Position};
use crate::search::{Limits, Searcher, Stop};

const DEFAULT_DEPTH: u32 = 14;
const DEFAULT_EXACT: u32 = 20;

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

/// The work is shared out by the move, so that one game keeps all cores busy too.
enum Piece<T> {
    Move(T),
    /// Follows the moves of a game.
    End(u64, Result<Arc<Source>>),
}

pub(super) fn run(args: ReviewArgs) -> Result<Outcome> {
    let page = args.html.as_ref().map(|path| args.job.page(path, &html::Page)?.draft());
    let mut page = page.transpose()?;
    page.as_mut().map(|page| html::begin(page)).transpose()?;
    let unlimited = args.effort.effort() == Effort::default();
    let effort = if unlimited {
        Effort { depth: Some(DEFAULT_DEPTH), ..Effort::default() }
    } else {
        args.effort.effort()
    };
    let exact = args.exact.unwrap_or(if unlimited { DEFAULT_EXACT } else { 0 });
    let (setup, book, style) = (
        args.engine.options().setup()?,
        args.book.as_deref().map(Book::open).transpose()?,
        args.job.style(),
    );
    let limits = |empties| match empties <= exact {
        true => Limits::default(),
        false => effort.limits(empties, None),
    };
    let terms = Terms::of("review")
        .with_effort(effort)
        .with("--exact", args.exact.or(unlimited.then_some(DEFAULT_EXACT)))
        .with("--skip", (args.skip > 0).then_some(args.skip))
        .with("--hash", Some(args.engine.options().hash_mb));
    let mut delivery = args.job.open(
        "reviewing",
        review::header(style),
        terms,
        &args.engine,
        args.book.as_deref(),
    )?;
    let games = args.job.items(
        &mut delivery,
        |source| vec![Ok(Arc::new(source))],
        |found, source| agreement::review(found, source, style, args.skip, limits, book.is_some()),
    )?;
    let pieces = games.flat_map(|(index, source)| {
        let turns: Vec<_> =
            source.iter().flat_map(|source| source.record.game.turns().skip(args.skip)).collect();
        turns.into_iter().map(Piece::Move).chain([Piece::End(index, source)])
    });
    let judge = |searcher: &mut Searcher, piece: Piece<(Position, Move)>| match piece {
        Piece::End(index, source) => Piece::End(index, source),
        Piece::Move((position, played)) => Piece::Move(Judgement::of(
            searcher,
            book.as_ref(),
            position,
            played,
            &limits(position.empties()),
            &Stop::new(),
        )),
    };
    let (mut moves, mut reviewed) = (Vec::new(), false);
    batch::in_order(&setup, pieces, judge, |piece| {
        match piece {
            Piece::Move(judged) => {
                moves.push(judged);
                delivery.bar.set_message(format!("move {}", args.skip + moves.len()));
            }
            Piece::End(index, Err(cause)) => delivery.reject(index, &cause)?,
            Piece::End(index, Ok(source)) => {
                let skipped = args.skip.min(source.record.game.moves().len());
                let review = Review {
                    index,
                    source: &source,
                    skipped,
                    moves: &moves,
                    endgame: args.exact.unwrap_or(DEFAULT_EXACT),
                };
                match delivery.write(&review.rows(style)) {
                    // The page is still wanted when the reader of the rows has had enough.
                    Err(cause) if cause.is_closed_pipe() && page.is_some() => {}
                    outcome => outcome?,
                }
                reviewed = true;
                page.as_mut().map(|page| html::add(page, &review)).transpose()?;
                delivery.bar.inc(1);
                moves.clear();
            }
        }
        Ok(())
    })?;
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
