//! The openings of one player of an archive.

use fastrand::Rng;
use outflank_core::error::Result;
use outflank_core::rules::{Move, Position};
use outflank_core::statistics::weighted_choice;

use super::OpeningCounts;
use crate::archive::{Archive, Filter};

/// The opening is over at this many empties, after 24 moves.
const OPENING_END: u32 = 36;

/// How often one player has played each move of the opening.
#[derive(Clone, Debug)]
pub struct Habits(OpeningCounts);

impl Habits {
    /// Counts the moves that a player has chosen, which leaves out those of an XOT start. Fails if
    /// the name fits nobody in the archive, or several players.
    pub fn of(archive: &Archive, player: &str) -> Result<Self> {
        let selection = archive.select(&Filter::default().player(player))?;
        let mut turns = Vec::new();
        for (record, color) in selection.games_of_player() {
            let chosen = record.game.turns().skip(record.given_plies());
            let opening = chosen.take_while(|(position, _)| position.empties() > OPENING_END);
            turns.extend(opening.filter(|(position, _)| position.side() == color));
        }
        Ok(Self(OpeningCounts::count(turns.into_iter(), 1)))
    }

    /// Draws a move at the player's frequencies, if they have had this position.
    pub(crate) fn draw(&self, position: &Position, rng: &mut Rng) -> Option<Move> {
        let counted = self.0.of(position).into_iter();
        weighted_choice(counted.map(|(played, games)| (games.ln(), played)), rng)
    }
}
