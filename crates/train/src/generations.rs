//! The training loop. Each generation plays games, fits and calibrates a network, tests it against
//! the best so far, and keeps or drops it.

use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use outflank_core::batch::Shard;
use outflank_core::engine::Weights;
use outflank_core::error::{At, Error, Result};
use outflank_core::platform;
use outflank_core::search::{Setup, Stop};
use outflank_core::statistics::rng_for;
use outflank_records::files::{self, Destination};

use super::dataset::Dataset;
use super::folder::{Folder, Generation, HISTORY, SCRATCH};
use super::journal::Journal;
use super::plan::{Origin, Plan, Standing};
use super::selfplay::Play;
use super::trainer::{BegunGames, Trainer};

const PROBCUT_SEARCH: Play = Play { depth: 10, exact: 20 };
const ORDERING_EMPTIES: u32 = 17;
/// The helper number that seeds the games played on spare threads during a fit. It is larger than
/// any that a user can give.
const SPARE_THREADS: u64 = 1 << 32;

/// One generation of a run.
struct GenerationPlan<'a> {
    folder: &'a Folder<'a>,
    number: u64,
    /// The weights that play this generation's games.
    best: PathBuf,
    /// The plan as the user gave it.
    given: &'a Plan,
    /// The same plan, with every setting chosen.
    plan: Plan,
}

impl<'a> GenerationPlan<'a> {
    fn after(history: &[Generation], folder: &'a Folder<'a>, given: &'a Plan) -> Result<Self> {
        let first = Weights::open(folder.file(0, ".weights"))?.0;
        let standing = Standing {
            origin: Origin::of(&first.evaluation),
            finished: history.len(),
            has_failed: history.last().is_some_and(|generation| !generation.kept),
        };
        let number = history.len() as u64 + 1;
        Ok(Self {
            folder,
            number,
            best: folder.best(history),
            given,
            plan: given.completed(standing),
        })
    }

    fn file(&self, suffix: &str) -> PathBuf {
        self.folder.file(self.number, suffix)
    }

    /// The search depths for the games in `path`. Unless the user says otherwise, a file that has
    /// been begun is finished with the depths that it began with.
    fn play_for(&self, path: &Path) -> Play {
        BegunGames::at(path).map_or(self.plan.play, |begun| self.given.play_or(begun.play))
    }
}

impl Trainer<'_> {
    /// The trainer for one step of a generation. It may overwrite files that an interrupted step
    /// left.
    fn with_weights(&self, weights: &Path, number: u64) -> Result<Self> {
        let setup = Setup { weights: Weights::open(weights)?.0, ..self.setup.clone() };
        Ok(Self { setup, given_seed: Some(self.part_seed(number, 0)), force: true, ..*self })
    }

    /// The trainer for one file of games. The games are repeatable only if the run has a seed.
    fn for_games(&self, weights: &Path, number: u64, helper: u64) -> Result<Self> {
        let given_seed = self.given_seed.map(|_| self.part_seed(number, helper));
        Ok(Self { given_seed, force: self.force, ..self.with_weights(weights, number)? })
    }

    fn part_seed(&self, number: u64, helper: u64) -> u64 {
        rng_for(self.seed_in_use(), number << 33 | helper).u64(..)
    }

    /// Starts a run from the trainer's weights, or resumes one. `emit` gets every generation,
    /// including those that were finished before.
    pub fn run(
        &self,
        folder: &Path,
        plan: &Plan,
        mut emit: impl FnMut(&Generation) -> Result<()>,
    ) -> Result<()> {
        fs::create_dir_all(folder).at(folder.display())?;
        let folder = Folder(folder);
        if !files::has_content(&folder.history_file()) {
            for path in folder.files_at_risk()? {
                Destination::new(path).force(self.force).check()?;
            }
        }
        let mut journal = Journal::open(&folder.history_file(), &HISTORY, "generations")?;
        if !files::has_content(&folder.file(0, ".weights")) {
            self.weights_file(&folder.file(0, ".weights")).save(&self.setup.weights.to_bytes())?;
        }
        let mut history = folder.history()?;
        history.iter().try_for_each(&mut emit)?;
        loop {
            let next = GenerationPlan::after(&history, &folder, plan)?;
            let bytes = fs::read(&next.best).at(next.best.display())?;
            Destination::new(folder.copy_of_best()).force(true).save(&bytes)?;
            for suffix in SCRATCH {
                fs::remove_file(folder.file(next.number - 1, suffix)).ok();
            }
            if next.number > plan.generations {
                return Ok(());
            }
            let generation = self.generation(&next)?;
            journal.append(&serde_json::to_vec(&generation).map_err(Error::new)?)?;
            history.push(generation);
            emit(&generation)?;
        }
    }

    fn generation(&self, next: &GenerationPlan) -> Result<Generation> {
        let GenerationPlan { number, ref plan, .. } = *next;
        let newest = [next.file(".games")];
        let player = self.for_games(&next.best, number, 0)?;
        player.selfplay(plan.games, next.play_for(&newest[0]), Shard::WHOLE, &newest[0])?;

        let holder = self.with_weights(&next.best, number)?;
        let data = next.folder.games(number, plan.window)?;
        let network = next.file(".network");
        if !files::has_content(&network) {
            self.fit_beside_games(next, &data)?;
            holder.quantise(&next.file(".model"), &network)?;
        }
        let candidate = next.file(if plan.positions == 0 { ".network" } else { ".candidate" });
        if !files::has_content(&candidate) {
            let uncalibrated = self.with_weights(&network, number)?;
            uncalibrated.probcut(&newest, plan.positions, PROBCUT_SEARCH, &candidate)?;
        }

        let challenger = self.with_weights(&candidate, number)?;
        let duel = holder.duel(&challenger.setup, plan, &next.file(".match"))?;
        let weights = next.file(".weights");
        if duel.is_won && plan.paths > 0 {
            challenger.ordering(&newest, plan.paths, ORDERING_EMPTIES, &weights)?;
        } else {
            challenger.weights_file(&weights).save(&challenger.setup.weights.to_bytes())?;
        }
        let finite = |elo: f64| elo.clamp(-Generation::LARGEST_ELO, Generation::LARGEST_ELO);
        let elo = duel.pairs.elo();
        Ok(Generation {
            number,
            games: Dataset::open(&data)?.games(),
            score: duel.pairs.score().unwrap_or(0.5),
            elo: elo.map_or(0.0, |elo| finite(elo.estimate)),
            elo_interval: elo.map(|elo| [elo.low, elo.high].map(finite)),
            discs: duel.mean_margin(),
            kept: duel.is_won,
        })
    }

    /// A fit uses one thread for each set of rows. Any other threads meanwhile play games for the
    /// next generation.
    fn fit_beside_games(&self, next: &GenerationPlan, data: &[PathBuf]) -> Result<()> {
        let GenerationPlan { folder, number, ref plan, .. } = *next;
        let fitter = self.with_weights(&folder.file(number - 1, ".weights"), number)?;
        let sets = fitter.dimensions_from(plan.start).sets();
        let mut player = self.for_games(&next.best, number + 1, SPARE_THREADS)?;
        player.setup.threads = self.setup.threads.saturating_sub(sets);
        player.observe = &|_| {};
        let games = folder.file(number + 1, "-0.games");
        let fitted = Stop::new();
        let play = || {
            if player.setup.threads == 0 {
                return Ok(());
            }
            let is_wanted = || !fitted.is_stopped();
            player.selfplay_while(u64::MAX, next.play_for(&games), Shard::WHOLE, &games, is_wanted)
        };
        platform::scope(|scope| {
            let playing = platform::spawn(scope, play)?;
            let outcome = fitter.fit_generation(next, data);
            fitted.stop();
            outcome.and(playing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    /// Fits the generation's model to `data`, after a broad fit if there is one.
    fn fit_generation(&self, next: &GenerationPlan, data: &[PathBuf]) -> Result<()> {
        let Plan { start, schedule, .. } = next.plan;
        let model = next.file(".model");
        match self.fit_broadly(next)? {
            Some(network) => {
                self.with_weights(&network, next.number)?.fit(data, start, schedule, &model)
            }
            None => self.fit(data, start, schedule, &model),
        }
    }

    /// Runs the broad fit, if the plan has one and there are enough games for it. Returns the file
    /// of its network.
    fn fit_broadly(&self, next: &GenerationPlan) -> Result<Option<PathBuf>> {
        let GenerationPlan { folder, number, ref plan, .. } = *next;
        let Some(broad) = plan.broad_fit else { return Ok(None) };
        let network = next.file(".broad-network");
        if !files::has_content(&network) {
            let data = folder.games(number, plan.window + broad.extra_generations)?;
            if Dataset::open(&data)?.games() < broad.least_games {
                return Ok(None);
            }
            let model = next.file(".broad-model");
            self.fit(&data, plan.start, broad.schedule, &model)?;
            self.quantise(&model, &network)?;
        }
        Ok(Some(network))
    }

    /// Adds games to the run in `folder` until the run ends. The run never waits for a helper, so
    /// helpers may start and stop at any time.
    pub fn help(&self, folder: &Path, plan: &Plan, helper: NonZeroU32) -> Result<()> {
        let folder = Folder(folder);
        let has_started = || files::has_content(&folder.copy_of_best());
        if !has_started() {
            log::warn!("{}: waiting for a run to start there", folder.0.display());
        }
        while !has_started() {
            platform::sleep(Duration::from_secs(1));
        }
        let history_len = || fs::metadata(folder.history_file()).map_or(0, |file| file.len());
        loop {
            let len = history_len();
            let next = GenerationPlan::after(&folder.history()?, &folder, plan)?;
            if next.number > plan.generations {
                return Ok(());
            }
            let games = next.file(&format!("-{helper}.games"));
            let player = self.for_games(&next.best, next.number, helper.get().into())?;
            let is_wanted = || history_len() == len;
            player.selfplay_while(
                u64::MAX,
                next.play_for(&games),
                Shard::WHOLE,
                &games,
                is_wanted,
            )?;
        }
    }
}

#[cfg(test)]
mod tests {
    use outflank_core::Options;

    use super::*;
    use crate::plan::BroadFit;

    #[test]
    fn a_broad_fit_comes_first_once_there_are_enough_games() {
        let trainer = Trainer::new(&Options::default().threads(1).hash_mb(1)).unwrap().seed(1);
        let weights_after = |broad_fit| {
            let folder = tempfile::tempdir().unwrap();
            let plan = Plan {
                generations: 1,
                games: 100,
                play: Play::new(1, 1),
                positions: 0,
                paths: 0,
                match_games: 2,
                match_nodes: 1,
                broad_fit,
                ..Plan::default()
            };
            trainer.run(folder.path(), &plan, |_| Ok(())).unwrap();
            assert!(!folder.path().join("1.broad-network").exists());
            Weights::open(folder.path().join("1.weights")).unwrap().0.checksum()
        };
        let from = |least_games| Plan::default().broad_fit.map(|it| BroadFit { least_games, ..it });
        let plain = weights_after(None);
        assert_ne!(weights_after(from(100)), plain);
        assert_eq!(weights_after(from(1000)), plain);
    }
}
