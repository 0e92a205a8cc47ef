//! The steps of training, each from files to a file.

use std::path::{Path, PathBuf};

use outflank_core::batch::Shard;
use outflank_core::binary::Format;
use outflank_core::engine::Options;
use outflank_core::error::{At, Result, bail};
use outflank_core::eval::network::Dimensions;
use outflank_core::eval::{Evaluation, Weights};
use outflank_core::search::{Searcher, Setup};
use outflank_core::statistics::rng_for;
use outflank_records::ReadOptions;
use outflank_records::files::{self, Destination};

use super::dataset::Dataset;
use super::fit::{Fit, Schedule};
use super::games::{self, GAMES_PER_BLOCK, Step};
use super::journal::{self, Journal};
use super::label::{self, Input};
use super::model::{self, Model};
use super::selfplay::Play;
use super::{calibrate, ordering, proofs, quantise, selfplay, version1, version2};

/// Calibration draws on this many games at most.
const CALIBRATION_GAMES: usize = 100_000;

/// How far a step has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, in a word.
    pub task: &'static str,
    /// Pieces of work finished.
    pub done: u64,
    /// Pieces of work in all, or [`u64::MAX`] if there is no end.
    pub total: u64,
    /// A figure to show beside the progress, such as the current error. It may be empty.
    pub remark: String,
}

/// What all steps share: the weights that search, the threads, and the seed.
#[derive(Clone)]
#[must_use]
pub struct Trainer<'a> {
    pub(super) setup: Setup,
    /// The seed, if the user gave one.
    pub(super) given_seed: Option<u64>,
    pub(super) force: bool,
    pub(super) read_options: ReadOptions,
    pub(super) observe: &'a (dyn Fn(Progress) + Sync),
}

/// The network that a fit starts from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// The network in the trainer's weights.
    #[default]
    Weights,
    /// A new network with random weights.
    Fresh(Dimensions),
}

impl<'a> Trainer<'a> {
    /// The default depth at which [`Self::label`] searches games that have no scores.
    pub const LABEL_DEPTH: u32 = 8;

    /// Fails if the weights cannot be read.
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self {
            setup: options.setup()?,
            given_seed: None,
            force: false,
            read_options: ReadOptions::default(),
            observe: &|_| {},
        })
    }

    /// Makes self-play repeatable. Without a seed, each new file of games gets a random one, and
    /// all other steps use 1.
    pub fn seed(self, seed: u64) -> Self {
        Self { given_seed: Some(seed), ..self }
    }

    /// Whether a file that has content may be replaced.
    pub fn force(self, force: bool) -> Self {
        Self { force, ..self }
    }

    /// Says how [`Self::label`] reads games, where their files do not say.
    pub fn read_options(self, read_options: ReadOptions) -> Self {
        Self { read_options, ..self }
    }

    /// Calls `observe` as each step advances.
    pub fn observe(self, observe: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { observe, ..self }
    }
}

impl Trainer<'_> {
    pub(super) fn seed_in_use(&self) -> u64 {
        self.given_seed.unwrap_or(1)
    }

    pub(super) fn counter(&self, task: &'static str) -> impl Fn(u64, u64) + Sync {
        move |done, total| (self.observe)(Progress { task, done, total, remark: String::new() })
    }

    /// The seed and the weights as text. It goes into a job's description, so that a different job
    /// is not resumed by mistake.
    pub(super) fn origin(&self) -> String {
        format!(
            "seed {}, {}",
            self.seed_in_use(),
            journal::name_of_weights(self.setup.weights.checksum())
        )
    }

    pub(super) fn weights_file(&self, out: &Path) -> Destination {
        Destination::new(out).force(self.force)
    }

    fn games_journal(&self, out: &Path, job: &str) -> Result<Journal> {
        if !games::FORMAT.begins(&files::head(out, Format::HEADER_LEN)) {
            Destination::new(out).force(self.force).save(&[])?;
        }
        Journal::open(out, &games::FORMAT, job)
    }

    /// Writes blank, untrained weights.
    pub fn init(&self, out: &Path) -> Result<()> {
        self.weights_file(out).save(&Weights::unfitted()?.to_bytes())
    }

    /// Plays a shard's share of `games` games, rounded up to a multiple of 50, and stores them.
    pub fn selfplay(&self, games: u64, play: Play, shard: Shard, out: &Path) -> Result<()> {
        self.selfplay_while(games, play, shard, out, || true)
    }

    pub(super) fn selfplay_while(
        &self,
        games: u64,
        play: Play,
        shard: Shard,
        out: &Path,
        is_wanted: impl Fn() -> bool + Sync,
    ) -> Result<()> {
        let Play { depth, exact } = play;
        let Shard { index, count } = shard;
        let begun = || Some(BegunGames::at(out)?.seed);
        let seed = self.given_seed.or_else(begun).unwrap_or_else(|| fastrand::u64(..));
        let origin = self.clone().seed(seed).origin();
        let job =
            format!("selfplay: {origin}, depth {depth}, exact {exact}, shard {index}/{count}");
        let blocks = shard.share(games.div_ceil(GAMES_PER_BLOCK));
        let block = |searcher: &mut Searcher, block| {
            let mut rng = rng_for(seed, shard.number(block));
            let mut bytes = Vec::new();
            for _ in 0..GAMES_PER_BLOCK {
                searcher.clear();
                games::encode(&selfplay::play(searcher, play, &mut rng), &mut bytes);
            }
            Ok(bytes)
        };
        let journal = self.games_journal(out, &job)?;
        journal.complete_while(is_wanted, blocks, &self.setup, self.counter("self-play"), block)
    }

    /// Scores the first `most` games: exactly from `exact` empties, and before that by a search to
    /// `depth`.
    ///
    /// The games may be in any format, and the path `-` stands for standard input. Without a depth,
    /// self-play keeps its scores, and other games are searched to [`Trainer::LABEL_DEPTH`]. A game
    /// that cannot be read or stored is logged, and makes this fail once the others are stored.
    pub fn label(
        &self,
        data: &[PathBuf],
        most: usize,
        depth: Option<u32>,
        exact: u32,
        out: &Path,
    ) -> Result<()> {
        label::check_output(data, out)?;
        let Input { games: all, rejected, .. } = Input::read(data, most, self.read_options)?;
        let blocks: Vec<_> = all.chunks(GAMES_PER_BLOCK as usize).collect();
        let afresh = Play::new(depth.unwrap_or(Self::LABEL_DEPTH), exact);
        let name = name_of(all.iter().map(|game| &game.steps));
        let mut job = format!("label: {}, depth {depth:?}, exact {exact}, {name}", self.origin());
        if all.iter().any(|game| !game.has_scores) {
            job += &format!(", new scores at depth {}", afresh.depth);
        }
        let block = |searcher: &mut Searcher, block: u64| {
            let mut bytes = Vec::new();
            for game in blocks[block as usize] {
                let mut steps = game.steps.clone();
                if game.has_scores {
                    selfplay::relabel(searcher, &mut steps, depth, exact);
                } else {
                    selfplay::label(searcher, &mut steps, afresh);
                }
                games::encode(&steps, &mut bytes);
            }
            bytes
        };
        let journal = self.games_journal(out, &job)?;
        journal.complete(blocks.len() as u64, &self.setup, self.counter("labelling"), block)?;
        if rejected > 0 {
            bail!("some games were left out ({rejected}); the others are in {}", out.display());
        }
        Ok(())
    }

    /// Fits a model, or carries on if `out` holds a part of the same job.
    pub fn fit(
        &self,
        data: &[PathBuf],
        start: Start,
        schedule: Schedule,
        out: &Path,
    ) -> Result<()> {
        schedule.check()?;
        let is_model = |path: &Path| model::FORMAT.begins(&files::head(path, Format::HEADER_LEN));
        let destination = Destination::new(out).force(self.force).remaking(is_model);
        destination.check()?;
        let fit = Fit {
            data: Dataset::open(data)?,
            schedule,
            dimensions: self.dimensions_from(start),
            seed: self.seed_in_use(),
            kernel: self.setup.kernel,
        };
        let job = format!("{} {start:?} {schedule:?} {}", self.origin(), fit.data.checksum);
        let job = crc32fast::hash(job.as_bytes());
        self.keep_earlier_model(out)?;
        let mut file = destination.lock()?;
        let mut model = match self.unfinished_model(job, out)? {
            Some(saved) => saved,
            None => Model { job, ..self.first_model(start)? },
        };
        let observe = |done, total, error: f64| {
            log::info!("round {done} of {total}: root mean square error {error:.3} discs");
            let remark = format!("error {error:.2} discs");
            (self.observe)(Progress { task: "fitting", done, total, remark });
        };
        Setup::pool(self.setup.threads)?
            .install(|| fit.run(&mut model, |model| file.save(&model.to_bytes()), observe))
    }

    /// No fit goes on from a model of an earlier version, so one at `out` is moved aside.
    fn keep_earlier_model(&self, out: &Path) -> Result<()> {
        if self.force || !out.is_file() {
            return Ok(());
        }
        let header = files::head(out, Format::HEADER_LEN);
        let earlier =
            [version1::FORMAT, version2::FORMAT].into_iter().find(|it| it.header() == header);
        let Some(Format { version, .. }) = earlier else { return Ok(()) };
        let kept = files::with_suffix(out, &format!(".version{version}"));
        let [path, new_path] = [out, &kept].map(Path::display);
        if kept.exists() {
            bail!("{path}: it is of version {version}, and {new_path} is taken; move one");
        }
        std::fs::rename(out, &kept).at(path)?;
        log::warn!("no fit goes on from a model of version {version}, so it is kept as {new_path}");
        Ok(())
    }

    fn unfinished_model(&self, job: u32, out: &Path) -> Result<Option<Model>> {
        if files::head(out, Format::HEADER_LEN) == model::FORMAT.header() {
            let saved = Model::load(out)?;
            if saved.job == job {
                return Ok(Some(saved));
            }
            if !self.force {
                bail!(
                    "{}: it was fitted to other data or with other settings; name a new file, or \
                     start again with --force",
                    out.display()
                );
            }
        }
        Ok(None)
    }

    /// The size of the network that a fit from `start` makes.
    pub(super) fn dimensions_from(&self, start: Start) -> Dimensions {
        match (start, &self.setup.weights.evaluation) {
            (Start::Fresh(dimensions), _) => dimensions,
            (Start::Weights, Evaluation::Current(network)) => network.dimensions,
            (Start::Weights, _) => Dimensions::DEFAULT,
        }
    }

    fn first_model(&self, start: Start) -> Result<Model> {
        match (start, &self.setup.weights.evaluation) {
            // A blank network is replaced by a random one, because no gradient passes through
            // zeros.
            (Start::Weights, Evaluation::Current(network)) if !network.is_blank() => {
                return quantise::dequantise(network);
            }
            (Start::Weights, Evaluation::Version1(_) | Evaluation::Version2(_)) => {
                log::warn!(
                    "the weights have a network of an earlier version, so the fit starts afresh"
                );
            }
            _ => {}
        }
        Model::random(self.dimensions_from(start), self.seed_in_use())
    }

    /// Writes a copy of the trainer's weights whose network comes from the file `model`.
    pub fn quantise(&self, model: &Path, out: &Path) -> Result<()> {
        let bytes = Model::read(model)?;
        let evaluation = if bytes.starts_with(&version1::FORMAT.header()) {
            version1::quantise(&bytes).map(Evaluation::Version1)
        } else if bytes.starts_with(&version2::FORMAT.header()) {
            version2::quantise(&bytes).map(Evaluation::Version2)
        } else {
            Model::from_bytes(&bytes)
                .and_then(|model| quantise::quantise(&model))
                .map(Evaluation::Current)
        };
        let evaluation = evaluation.at(model.display())?;
        self.weights_file(out).save(&Weights { evaluation, ..self.own_weights()? }.to_bytes())
    }

    pub(super) fn own_weights(&self) -> Result<Weights> {
        Weights::from_bytes(&self.setup.weights.to_bytes())
    }

    /// Writes a copy of the trainer's weights whose scores are scaled to the games' labels, and
    /// whose errors for ProbCut are then refitted on `positions` positions.
    pub fn probcut(
        &self,
        data: &[PathBuf],
        positions: u64,
        Play { depth, exact }: Play,
        out: &Path,
    ) -> Result<()> {
        let all = Dataset::open(data)?.first_games(CALIBRATION_GAMES)?;
        let scaled = self.scaled_to(&all)?;
        let origin = scaled.origin();
        let job = format!("probcut: {origin}, depth {depth}, exact {exact}, {}", name_of(&all));
        let measure = |searcher: &mut Searcher, number: u64| {
            let game = &all[number as usize % all.len()];
            calibrate::measure(
                searcher,
                game,
                depth,
                exact,
                &mut rng_for(self.seed_in_use(), number),
            )
        };
        scaled.calibrate(&job, positions, "searching", measure, out, |weights, gaps| {
            weights.errors = calibrate::fit(gaps);
        })
    }

    /// Writes a copy of the trainer's weights with the solver's ordering refitted, to `paths` paths
    /// through proofs.
    pub fn ordering(&self, data: &[PathBuf], paths: u64, empties: u32, out: &Path) -> Result<()> {
        let all = Dataset::open(data)?.first_games(CALIBRATION_GAMES)?;
        let job = format!("ordering: {}, empties {empties}, {}", self.origin(), name_of(&all));
        let measure = |searcher: &mut Searcher, number| {
            let mut rng = rng_for(self.seed_in_use(), number);
            let mut bytes = Vec::new();
            for _ in 0..proofs::WALKS {
                proofs::walk(searcher, &all[rng.usize(..all.len())], empties, &mut rng, &mut bytes);
            }
            bytes
        };
        let blocks = paths.div_ceil(proofs::WALKS as u64);
        self.calibrate(&job, blocks, "solving", measure, out, |weights, attempts| {
            weights.ordering = ordering::fit(attempts, self.seed_in_use());
        })
    }

    /// Measures, fits and saves. The measurements are kept beside `out` until they are fitted, so
    /// that the step can resume.
    fn calibrate(
        &self,
        job: &str,
        blocks: u64,
        task: &'static str,
        measure: impl Fn(&mut Searcher, u64) -> Vec<u8> + Sync,
        out: &Path,
        fit: impl FnOnce(&mut Weights, &[Vec<u8>]),
    ) -> Result<()> {
        let file = self.weights_file(out);
        let scratch = files::with_suffix(out, ".partial");
        file.check()?;
        let journal = Journal::open(&scratch, &journal::MEASUREMENTS, job)?;
        journal.complete(blocks, &self.setup, self.counter(task), measure)?;
        let mut weights = self.own_weights()?;
        fit(&mut weights, &journal::measurements(&scratch, blocks)?);
        file.save(&weights.to_bytes())?;
        std::fs::remove_file(&scratch).at(scratch.display())
    }
}

/// The settings with which an existing file of self-play was begun.
pub(super) struct BegunGames {
    seed: u64,
    pub(super) play: Play,
}

impl BegunGames {
    pub(super) fn at(path: &Path) -> Option<Self> {
        let job = journal::job_of(path, &games::FORMAT)?;
        let settings = job.strip_prefix("selfplay: ")?;
        let value = |name| settings.split(", ").find_map(|setting| setting.strip_prefix(name));
        let play = Play::new(value("depth ")?.parse().ok()?, value("exact ")?.parse().ok()?);
        Some(Self { seed: value("seed ")?.parse().ok()?, play })
    }
}

fn name_of<'a>(games: impl IntoIterator<Item = &'a Vec<Step>>) -> String {
    let keys = games.into_iter().filter_map(|game| game.last()).map(|step| step.board.key());
    format!("games {:016x}", keys.fold(0, u64::wrapping_add))
}
