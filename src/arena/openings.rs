//! The openings that games start from.

use std::path::Path;

use crate::error::{Result, bail};
use crate::record;
use crate::rules::{Game, Position};

/// Made by `outflank train openings`.
const BUILT_IN: &str = include_str!("../../assets/openings.txt");

/// One of the built-in openings.
pub(crate) fn random(rng: &mut fastrand::Rng) -> Result<Game> {
    rng.choice(BUILT_IN.lines().collect::<Vec<_>>()).unwrap_or_default().parse()
}

/// The games in a file, or the built-in balanced openings.
pub(crate) fn load(path: Option<&Path>) -> Result<Vec<Game>> {
    let Some(path) = path else { return BUILT_IN.lines().map(str::parse).collect() };
    let mut openings = Vec::new();
    for (number, record) in (1..).zip(record::read_file(path)?) {
        let game = record?.game;
        if game.start() != Position::START {
            bail!(
                "{}: game {number}: an opening must be moves from the standard start, as GTP cannot set up a board",
                path.display()
            );
        }
        if game.position().is_over() {
            bail!("{}: game {number}: the game is already over", path.display());
        }
        openings.push(game);
    }
    if openings.is_empty() {
        bail!("{}: it holds no opening", path.display());
    }
    Ok(openings)
}
