//! Fits the model of human play to an archive, and tests it on years that were left out.

mod check;
mod instinct;
mod people;

use std::ops::RangeInclusive;
use std::path::Path;

use outflank_core::binary::Format;
use outflank_core::error::{Result, bail};
use outflank_core::search::Searcher;
use outflank_core::statistics::rng_for;
use outflank_records::Record;
use outflank_records::files::{self, Destination};
use outflank_study::Effort;
use outflank_study::human::blend::{Blend, STAGES, TERMS, stage};
use outflank_study::human::{FORMAT, HumanModel, OpeningCounts};
use people::{Choice, Side};

use crate::calibrate::regress;
use crate::journal::{self, Journal, MEASUREMENTS};
use crate::selfplay::Play;
use crate::trainer::Trainer;

/// A move is among the opening counts if it was played this often.
const FEWEST_GAMES: u16 = 4;
/// Newton's method has long converged after this many steps.
const NEWTON_STEPS: usize = 20;

/// What the model of human play is fitted to, and how it is tested.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HumanPlan {
    /// The games of these years are left out of the fit, and test it.
    pub test_years: RangeInclusive<u16>,
    /// How many players, each in one year, have some of their games searched for the fit. The test
    /// takes a third as many.
    pub players: usize,
    /// The search that values all moves, in the fit and in play.
    pub search: Play,
    /// How often the fit of the instinct passes over all games.
    pub epochs: u32,
    /// The model is compared with the engine's best move at depths up to this.
    pub deepest: u32,
    /// How many games the model plays at each strength, to compare its losses with people's.
    pub test_games: u64,
}

impl HumanPlan {
    /// The plan of the built-in model, with these years for the test.
    pub fn new(test_years: RangeInclusive<u16>) -> Self {
        let search = Play::new(10, 18);
        Self { test_years, players: 270, search, epochs: 3, deepest: 14, test_games: 108 }
    }
}

impl Trainer<'_> {
    /// Fits a model of human play to `games`, writes it to `out`, and returns a report of its test.
    /// The searches are kept beside `out`, so that the same call carries on after a kill.
    pub fn human(&self, games: &[Record], plan: &HumanPlan, out: &Path) -> Result<String> {
        let is_model = |path: &Path| FORMAT.begins(&files::head(path, Format::HEADER_LEN));
        let destination = Destination::new(out).force(self.force).remaking(is_model);
        destination.check()?;
        let is_test = |side: &Side| side.year.is_some_and(|it| plan.test_years.contains(&it));
        let (test_sides, sides): (Vec<_>, Vec<_>) = people::sides(games).partition(is_test);
        let mut rng = rng_for(self.seed_in_use(), 0);
        let fitted_players = people::draw(&sides, plan.players, &mut rng);
        let test_players = people::draw(&test_sides, plan.players.div_ceil(3), &mut rng);
        if fitted_players.is_empty() || test_players.is_empty() {
            bail!(
                "both the test years and the others need a named player with {} whole games in \
                 one year",
                people::GAMES_OF_PLAYER
            );
        }

        // The blend must learn how far the other two parts can be trusted in games that are new to
        // them, so they are fitted without its games.
        let is_searched = |side: &Side| {
            fitted_players.iter().flatten().any(|other| std::ptr::eq(side.record, other.record))
        };
        let others: Vec<_> = sides.into_iter().filter(|side| !is_searched(side)).collect();
        let counts = OpeningCounts::count(others.iter().flat_map(Side::turns), FEWEST_GAMES);
        let mut effort = Effort::at_depth(plan.search.depth);
        effort.exact = plan.search.exact;
        let all_players = [fitted_players.as_slice(), &test_players].concat();
        let values = self.search_players(&all_players, effort, out)?;

        let mut searcher = Searcher::new(&self.setup.for_one_thread())?;
        let progress = self.counter("fitting");
        let instinct = instinct::fit(&others, &counts, plan.epochs, &mut searcher, rng, progress);
        let unblended = HumanModel { effort, counts, instinct, blend: Blend::default() };
        // The blend is fitted to the instinct as it is stored, in whole bytes.
        let mut model = HumanModel::from_bytes(&unblended.to_bytes())?;
        let mut players = Vec::new();
        for (sides, values) in all_players.iter().zip(&values) {
            players.push(people::judge(sides, values, &model, &mut searcher)?);
        }
        let (fitted, tested) = players.split_at(fitted_players.len());
        model.blend = fit_blend(&fitted.iter().flat_map(|it| &it.choices).collect::<Vec<_>>());
        destination.save(&model.to_bytes())?;

        let agreement = self.compare_moves(&model, tested, plan.deepest, out)?;
        Ok(agreement + "\n" + &self.compare_losses(&model, &players, plan.test_games)?)
    }

    /// Makes a block for each of `count` items, in a journal beside `out` whose name has `ending`.
    fn kept_blocks(
        &self,
        out: &Path,
        ending: &str,
        job: &str,
        count: usize,
        block: impl Fn(&mut Searcher, usize) -> Vec<u8> + Sync,
    ) -> Result<Vec<Vec<u8>>> {
        let path = files::with_suffix(out, ending);
        let journal = Journal::open(&path, &MEASUREMENTS, &format!("{}, {job}", self.origin()))?;
        let block = |searcher: &mut Searcher, number| block(searcher, number as usize);
        journal.complete(count as u64, &self.setup, self.counter("searching"), block)?;
        journal::measurements(&path, count as u64)
    }
}

/// Finds the factors under which the people's choices are likeliest, by Newton's method.
fn fit_blend(choices: &[&Choice]) -> Blend {
    let mut blend = Blend::default();
    for _ in 0..NEWTON_STEPS {
        for index in 0..STAGES {
            let own = choices.iter().filter(|choice| stage(choice.board.empties()) == index);
            let step = regress(own.flat_map(|choice| newton_points(&blend, choice)));
            // A full step can overshoot while the factors are still far from their best values.
            for (factor, change) in blend.0[index].iter_mut().zip(step) {
                *factor += change / 2.0;
            }
        }
    }
    blend
}

/// One choice's points in the weighted least squares whose solution is a step of Newton's method.
fn newton_points(blend: &Blend, choice: &Choice) -> Vec<([f64; TERMS], f64, f64)> {
    let chances = blend.chances(choice.board.empties(), &choice.candidates, choice.strength);
    let terms: Vec<_> = choice.candidates.iter().map(|it| it.terms(choice.strength)).collect();
    let mean = |term: usize| terms.iter().zip(&chances).map(|(own, it)| own[term] * it).sum();
    let means: [f64; TERMS] = std::array::from_fn(mean);
    let point = |at: usize| {
        let chance = chances[at].max(f64::EPSILON);
        let surprise = f64::from(at == choice.chosen) / chance - 1.0;
        (std::array::from_fn(|term| terms[at][term] - means[term]), surprise, chance)
    };
    (0..terms.len()).map(point).collect()
}
