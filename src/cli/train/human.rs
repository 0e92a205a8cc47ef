//! `outflank train human`.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::value_parser;
use outflank_core::error::Result;

use crate::analysis::input;
use crate::archive::{Filter, UniqueGames};
use crate::cli::options::{self, ReadArgs};
use crate::train::{HumanPlan, Play, Trainer};

fn usual() -> HumanPlan {
    HumanPlan::new(0..=0)
}

#[derive(clap::Args)]
pub(super) struct HumanArgs {
    /// Files or folders of people's games in any format, with names and dates
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<OsString>,
    #[command(flatten)]
    read: ReadArgs,
    /// Leave these years out of the fit and test on them, such as 2023-2025
    #[arg(long, value_name = "YEARS", value_parser = Filter::parse_years, allow_hyphen_values = true)]
    test_years: RangeInclusive<u16>,
    /// The file to write. After a kill, the same command carries on
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Search six games each of N players, and of a third as many for the test
    #[arg(long, default_value_t = usual().players, value_name = "N", value_parser = options::count_up_to(1_000_000))]
    players: usize,
    /// Look N moves ahead, in the fit and in play
    #[arg(long, default_value_t = usual().search.depth, value_name = "N", value_parser = options::depth())]
    depth: u32,
    /// Solve from N empties
    #[arg(long, default_value_t = usual().search.exact, value_name = "N", value_parser = options::depth())]
    exact: u32,
    /// Passes over all games
    #[arg(long, default_value_t = usual().epochs, value_name = "N", value_parser = value_parser!(u32).range(1..=1000))]
    epochs: u32,
    /// Compare the model with the best move at depths up to N
    #[arg(long, default_value_t = usual().deepest, value_name = "N", value_parser = options::depth())]
    deepest: u32,
    /// Play N games at each strength, to compare the model's losses with people's
    #[arg(long, default_value_t = usual().test_games, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000))]
    test_games: u64,
}

impl HumanArgs {
    /// Fits the model, and returns the report of its test.
    pub(super) fn run(self, trainer: &Trainer) -> Result<String> {
        let mut seen = UniqueGames::default();
        let mut games = Vec::new();
        for source in input::records(&self.inputs, self.read.options()) {
            let record = source?.record;
            if seen.insert(&record) {
                games.push(record);
            }
        }
        let mut plan = HumanPlan::new(self.test_years);
        plan.players = self.players;
        plan.search = Play::new(self.depth, self.exact);
        plan.epochs = self.epochs;
        plan.deepest = self.deepest;
        plan.test_games = self.test_games;
        trainer.human(&games, &plan, &self.out)
    }
}
