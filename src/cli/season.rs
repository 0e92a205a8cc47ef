//! `outflank review --player`.

use outflank_core::error::{Result, bail};
use outflank_service::rows::{Style, season};

use super::Outcome;
use super::jobs::Delivery;
use crate::archive::{Archive, Filter};
use crate::coach::Season;
use crate::data_folder::reviews_path;
use crate::opening::Openings;
use crate::review::{ReviewFolder, Reviewer};
use crate::{Batch, Stop};

/// The games of the inputs, and which of them make the season.
pub(super) struct Games {
    pub(super) archive: Archive,
    pub(super) filter: Filter,
    pub(super) openings: Openings,
}

/// Reviews those of the player's games that have no kept review, and writes the season.
pub(super) fn run(
    games: &Games,
    reviewer: Reviewer,
    batch: &Batch,
    style: Style,
    mut delivery: Delivery,
) -> Result<Outcome> {
    let mut season = Season::of(&games.archive.select(&games.filter)?, &games.openings);
    if season.games.is_empty() {
        bail!("the player has no game in those years");
    }
    let bar = &delivery.bar;
    let show_progress = |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    };
    let kept = ReviewFolder::new(reviews_path()?);
    season.review(reviewer, batch, Some(&kept), &Stop::new(), show_progress)?;
    delivery.write(&season::rows(&season, style))?;
    delivery.finish()
}
