//! Many reviews, summed up by player.

use std::collections::BTreeMap;

use outflank_core::rules::{Color, Score};
use outflank_records::{Record, Results};

use super::game::Review;
use super::judgement::standing;
use super::phase::Phase;
use crate::archive::name_key;
use crate::opening::Openings;

/// What a player gave up in one phase, over all their games.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct PhaseLoss {
    discs: f64,
    /// The number of games in which the player moved in this phase.
    games: u32,
}

/// What one opening has cost a player.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OpeningCost {
    /// The opening.
    pub name: String,
    /// How many games had it.
    pub games: u32,
    /// The discs that the player gave up in their first twenty moves, summed over those games.
    pub loss: f64,
}

impl OpeningCost {
    /// The mean of the discs that were given up in one game.
    pub fn loss_per_game(&self) -> f64 {
        self.loss / f64::from(self.games.max(1))
    }
}

/// One player's games.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PlayerSummary {
    /// The name as it was first written. A player without a name is called by their colour.
    pub name: String,
    /// How the games ended.
    pub results: Results,
    /// How many games ended worse than the first proof in them promised.
    pub thrown_away: u32,
    /// How many games ended better than that proof promised.
    pub saved: u32,
    losses: [PhaseLoss; 3],
    openings: BTreeMap<String, OpeningCost>,
}

impl PlayerSummary {
    /// The discs given up per game in the opening, from 40 empties, and from 20 empties. A phase
    /// that no game reached has `None`.
    pub fn mean_losses(&self) -> [Option<f64>; 3] {
        self.losses.map(|PhaseLoss { discs, games }| (games > 0).then(|| discs / f64::from(games)))
    }

    /// The openings that cost anything, those with the greatest loss per game first.
    pub fn openings(&self) -> Vec<&OpeningCost> {
        let mut openings: Vec<_> = self.openings.values().filter(|cost| cost.loss > 0.0).collect();
        openings.sort_by(|a, b| b.loss_per_game().total_cmp(&a.loss_per_game()));
        openings
    }

    fn add_losses(&mut self, review: &Review, color: Color, opening: Option<&str>) {
        let losses = review.losses_by_phase(color);
        for (sum, loss) in self.losses.iter_mut().zip(losses) {
            if let Some(discs) = loss {
                sum.discs += discs;
                sum.games += 1;
            }
        }
        if let Some((name, loss)) = opening.zip(losses[Phase::Opening as usize]) {
            let new = || OpeningCost { name: name.into(), ..OpeningCost::default() };
            let cost = self.openings.entry(name.into()).or_insert_with(new);
            cost.games += 1;
            cost.loss += loss;
        }
    }

    /// Compares the first proof in a game with the last.
    fn add_endgame(&mut self, review: &Review, color: Color) {
        let proven = || review.moves.iter().filter(|judged| judged.exact);
        let Some((first, last)) = proven().next().zip(proven().next_back()) else { return };
        let own_standing = |for_black: Score| standing(color.pick(for_black, -for_black));
        let promised = own_standing(first.for_black(first.best_score));
        let achieved = own_standing(last.for_black(last.score));
        self.thrown_away += u32::from(achieved < promised);
        self.saved += u32::from(achieved > promised);
    }
}

/// Sums up reviews by player. Names match as they do in an [archive](crate::archive).
#[derive(Clone, Debug, Default)]
pub struct Summary(BTreeMap<String, PlayerSummary>);

impl Summary {
    /// Adds a game with its review.
    pub fn add(&mut self, record: &Record, review: &Review, openings: &Openings) {
        for color in Color::BOTH {
            let name = Some(record.name(color)).filter(|name| !name.is_empty());
            let name = name.unwrap_or(color.title());
            let new = || PlayerSummary { name: name.into(), ..PlayerSummary::default() };
            let player = self.0.entry(name_key(name)).or_insert_with(new);
            player.results.add(record, color);
            player.add_losses(review, color, openings.of_game(&record.game));
            player.add_endgame(review, color);
        }
    }

    /// The players, those with the most games first.
    pub fn players(&self) -> Vec<&PlayerSummary> {
        let mut players: Vec<_> = self.0.values().collect();
        players.sort_by_key(|player| std::cmp::Reverse(player.results.games));
        players
    }
}
