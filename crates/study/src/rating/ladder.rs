//! Rates any agent that chooses moves, by playing it against the engine's levels.

use outflank_core::engine::Options;
use outflank_core::error::{At, Result, bail};
use outflank_core::rules::{Color, Discs, Game, Move, Position, Scoring};
use outflank_core::search::Stop;
use outflank_core::statistics::rng_for;

use super::{Elo, Pairs, openings};
use crate::effort::{Effort, LEVELS};
use crate::player::{Player, Settings};

/// Winning or losing every game has no finite Elo, so for interpolation it counts as this much.
const UNBOUNDED_ELO: f64 = 800.0;

/// An agent's strength on the scale of [`LEVELS`]: the level against which it would score 50%.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The level, interpolated in Elo between two whole levels, and clamped to those that were
    /// allowed.
    pub level: f64,
    /// The lower end of its 95% interval, infinite if the agent may be below the lowest level.
    pub low: f64,
    /// The upper end, infinite if the agent may be above the highest level that was allowed.
    pub high: f64,
    /// Each level that was played, with the agent's results.
    pub results: Vec<(u8, Pairs)>,
}

/// Plays an agent against each level in turn from the lowest, until one is clearly stronger.
///
/// ```
/// # mod outflank { pub use {outflank_core::*, outflank_records::*, outflank_study::*}; }
/// use outflank::rating::Ladder;
/// use outflank::{LEVELS, Position};
///
/// let first_move = |position: &Position| Ok(position.legal_moves().next().unwrap());
/// let rating = Ladder::default().pairs(10).rate(first_move, |_, _| Ok(()))?;
/// assert!(rating.high < f64::from(*LEVELS.end()));
/// # Ok::<(), outflank::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Ladder {
    pairs: u32,
    seed: u64,
    top: u8,
}

impl Default for Ladder {
    fn default() -> Self {
        Self { pairs: 50, seed: 0, top: *LEVELS.end() }
    }
}

impl Ladder {
    /// How many openings are played with both colours at each level; by default 50.
    pub fn pairs(self, pairs: u32) -> Self {
        Self { pairs, ..self }
    }

    /// Picks the openings and the levels' random choices; by default 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The highest level to play. The top level takes a second a move.
    pub fn up_to(self, level: u8) -> Self {
        Self { top: level, ..self }
    }

    /// Plays the games, and rates the agent. `agent` is never called when it must pass. `observe`
    /// sees the level and its results after each pair. An error from either, or an illegal move,
    /// ends the games.
    pub fn rate(
        &self,
        mut agent: impl FnMut(&Position) -> Result<Move>,
        mut observe: impl FnMut(u8, &Pairs) -> Result<()>,
    ) -> Result<Rating> {
        let mut openings = openings();
        if !(1..=openings.len()).contains(&(self.pairs as usize)) {
            bail!("there are openings for 2 to {} games at each level", 2 * openings.len());
        }
        Effort::at_level(self.top).check()?;
        self.climb(|level| {
            let mut rng = rng_for(self.seed, level.into());
            rng.shuffle(&mut openings);
            let mut player = Player::new(Settings {
                options: Options::default().threads(1),
                effort: Effort::at_level(level),
                seed: Some(rng.u64(..)),
                ..Settings::default()
            })?;
            let mut pairs = Pairs::default();
            for opening in &openings[..self.pairs as usize] {
                let mut play = |color| play(opening.clone(), color, &mut agent, &mut player);
                pairs.add([play(Color::Black)?, play(Color::White)?]);
                observe(level, &pairs)?;
            }
            Ok(pairs)
        })
    }

    /// Rates the agent from the results that `meet` gives for each level.
    fn climb(&self, mut meet: impl FnMut(u8) -> Result<Pairs>) -> Result<Rating> {
        let mut results = Vec::new();
        let mut leads: Vec<Elo> = Vec::new();
        for level in *LEVELS.start()..=self.top {
            let pairs = meet(level)?;
            results.push((level, pairs));
            leads.extend(pairs.elo());
            if leads.last().is_some_and(|lead| lead.high < 0.0) {
                break;
            }
        }
        let bottom = f64::from(*LEVELS.start());
        let top = f64::from(self.top);
        let place = |lead: fn(&Elo) -> f64| bottom + crossing(leads.iter().map(lead));
        Ok(Rating {
            level: place(|lead| lead.estimate).clamp(bottom, top),
            low: place(|lead| lead.low).min(top),
            high: place(|lead| lead.high).max(bottom),
            results,
        })
    }
}

/// The agent's margin in one game.
fn play(
    mut game: Game,
    color: Color,
    agent: &mut impl FnMut(&Position) -> Result<Move>,
    player: &mut Player,
) -> Result<Discs> {
    player.engine().clear();
    loop {
        game.pass_if_forced();
        let position = game.position();
        if let Some(margin) = position.margin(Scoring::Japanese) {
            return Ok(color.pick(margin, -margin));
        }
        let played = match position.side() == color {
            true => agent(&position)?,
            false => player.choose(&position, None, &Stop::new()).best_move().unwrap_or(Move::Pass),
        };
        if let Err(cause) = game.play(played) {
            return Err(cause).at(format_args!("the agent's move after {}", game.transcript()));
        }
    }
}

/// Where the agent's lead in Elo first falls below 0, counted in levels from the lowest. It is
/// infinite if the agent trails even the lowest level, or never trails.
fn crossing(leads: impl Iterator<Item = f64>) -> f64 {
    let leads: Vec<_> = leads.map(|lead| lead.clamp(-UNBOUNDED_ELO, UNBOUNDED_ELO)).collect();
    match leads.iter().position(|&lead| lead < 0.0) {
        None => f64::INFINITY,
        Some(0) => f64::NEG_INFINITY,
        Some(at) => (at - 1) as f64 + leads[at - 1] / (leads[at - 1] - leads[at]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An agent at `place` on a ladder whose levels are 200 Elo apart.
    fn simulate(place: f64, rng: &mut fastrand::Rng) -> Rating {
        let rating = Ladder::default().climb(|level| {
            let chance = 1.0 / (1.0 + 10f64.powf((f64::from(level) - place) / 2.0));
            let mut pairs = Pairs::default();
            for _ in 0..30 {
                pairs.add([(); 2].map(|()| Discs::new(if rng.f64() < chance { 2 } else { -2 })));
            }
            Ok(pairs)
        });
        rating.unwrap()
    }

    #[test]
    fn the_interval_covers_the_true_place_and_is_narrower_than_a_level_and_a_half() {
        let mut rng = fastrand::Rng::with_seed(1);
        for place in [3.0, 4.5, 7.2] {
            let ratings: Vec<_> = (0..1000).map(|_| simulate(place, &mut rng)).collect();
            let covered = ratings.iter().filter(|it| (it.low..=it.high).contains(&place)).count();
            let width = ratings.iter().map(|it| it.high - it.low).sum::<f64>() / 1000.0;
            assert!(covered >= 935 && width < 1.5, "at {place}: {covered} covered, {width} wide");
        }
    }

    #[test]
    fn beyond_the_ladder_the_interval_is_open() {
        let mut rng = fastrand::Rng::with_seed(2);
        let bottom = f64::from(*LEVELS.start());
        let top = f64::from(*LEVELS.end());
        let [weak, strong] = [-20.0, 30.0].map(|place| simulate(place, &mut rng));
        assert_eq!((weak.low, weak.level, weak.high), (f64::NEG_INFINITY, bottom, bottom));
        assert_eq!((strong.low, strong.level, strong.high), (top, top, f64::INFINITY));
        assert_eq!(weak.results.len(), 1);
    }
}
