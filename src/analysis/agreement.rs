//! Checks that the rows of an earlier run belong to the inputs of this one.
//!
//! The options are checked against the job's record. Scores are not compared, since they depend on
//! the weights of the release. Each check returns whether the file has all rows of the item.

use outflank_core::error::{Result, bail};
use outflank_service::rows::positions::Problem;
use outflank_service::rows::{Source, Style};

use super::earlier::{Found, Row};

fn expect_source(row: &Row, source: &Source) -> Result<()> {
    row.expect("file", source.file_name())?;
    row.expect("game", source.game)
}

/// Checks the row that `solve` or `analyze` wrote for a position.
pub(crate) fn position(found: Found, problem: &Problem, style: Style) -> Result<bool> {
    let [row] = found.rows else { bail!("it is missing or repeated") };
    row.expect("board", problem.board(style))?;
    row.expect("side", problem.position.side().to_string())?;
    row.expect("ply", problem.ply)?;
    expect_source(row, &problem.source)?;
    Ok(true)
}

/// Checks the rows that `review` wrote for a game, of which it left out the first `skip` moves.
pub(crate) fn review(found: Found, source: &Source, style: Style, skip: usize) -> Result<bool> {
    let game = &source.record.game;
    let skip = skip.max(source.record.given_plies());
    let expected = game.moves().len().saturating_sub(skip);
    // CSV has a row for each move, so a game without moves rightly has none.
    if found.rows.is_empty() && (expected > 0 || style == Style::Json) {
        bail!("it is missing");
    }
    for row in found.rows {
        row.expect("transcript", game.transcript())?;
        expect_source(row, source)?;
    }
    let moves: Vec<_> = found.rows.iter().filter(|row| row.get("ply").is_some()).collect();
    let may_be_cut_short = found.is_last && style == Style::Csv;
    if moves.len() > expected || moves.len() < expected && !may_be_cut_short {
        bail!("it judges {} moves, and this run would judge {expected}", moves.len());
    }
    for (row, (ply, position)) in moves.iter().zip((1..).zip(game.positions()).skip(skip)) {
        row.expect("ply", ply)?;
        row.expect("empties", position.empties())?;
    }
    Ok(moves.len() == expected)
}
