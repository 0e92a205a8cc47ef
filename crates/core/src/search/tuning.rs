//! The search's tuned numbers, each with a name, a unit and a range, so that matches can tune them.

use crate::error::{Result, bail, excerpt};

/// One number of a [`Tuning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// The name by which `--tuning` sets it.
    pub name: &'static str,
    /// Its present value.
    pub value: i32,
    /// Its lowest value.
    pub least: i32,
    /// Its highest value.
    pub most: i32,
    /// What it means, and its unit.
    pub meaning: &'static str,
}

macro_rules! tuning {
    ($(#[doc = $meaning:literal] $name:ident: $value:literal in $least:literal..=$most:literal,)*) => {
        /// The margins of the search and of its time manager. They belong to one release's search,
        /// so their names and values may change with it. No proof depends on them.
        ///
        /// ```
        /// # use outflank_core as outflank;
        /// use outflank::{Options, Tuning};
        ///
        /// let first = Tuning::default().parameters()[0];
        /// let tuning: Tuning = format!("{}={}", first.name, first.most).parse()?;
        /// assert_eq!(tuning.parameters()[0].value, first.most);
        /// let options = Options::default().tuning(tuning);
        /// # Ok::<(), outflank::Error>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Tuning {
            $(#[doc = $meaning] pub(crate) $name: i32,)*
        }

        impl Tuning {
            pub(crate) const TUNED: Self = Self { $($name: $value,)* };

            fn each(&mut self) -> Vec<(Parameter, &mut i32)> {
                vec![$((
                    Parameter {
                        name: stringify!($name),
                        value: self.$name,
                        least: $least,
                        most: $most,
                        meaning: $meaning.trim(),
                    },
                    &mut self.$name,
                ),)*]
            }
        }
    };
}

tuning! {
    /// ProbCut's margin on a budget, in 32nds of a standard deviation
    bold_cut: 44 in 8..=80,
    /// How far a position's own predicted error scales ProbCut's margin, in 64ths
    spread_weight: 46 in 0..=160,
    /// The evaluation must clear the bound by this much for a probe, in 64ths of the margin
    probe_gate: 20 in 0..=96,
    /// An evaluation this far from the bound cuts with no probe, in 64ths of its own margin
    sure_cut: 116 in 32..=192,
    /// The margin for failing low, in 64ths of that for failing high
    low_cut: 72 in 24..=128,
    /// The margin for failing high one ply from the leaves, in 64ths of that at two plies
    last_cut: 40 in 8..=512,
    /// A late move's reduction for each doubling of both depth and rank, in 64ths of a ply
    reduction_rate: 24 in 0..=64,
    /// A move's reduction for each disc by which its estimate trails the bound, in 64ths of a ply
    reduction_gap: 16 in 0..=48,
    /// The reduction that every move starts from, in 64ths of a ply
    reduction_base: -25 in -96..=96,
    /// What a move gives up in the order for each reply that it allows, in 128ths of a disc
    reply_cost: 70 in 0..=160,
    /// Moves are ordered by a search of one ply from this depth
    estimate_from: 11 in 5..=16,
    /// Up to this depth, a move that looks good enough is tried before the others are evaluated
    eager_depth: 3 in 0..=6,
    /// A move looks good enough if it beats the bound by this much, in 128ths of a disc
    eager_lead: 236 in 0..=1024,
    /// The weight of a square's latest score in its history, in 64ths
    history_rate: 16 in 0..=64,
    /// On a clock, the most that a lead is reduced for being uncertain, in 64ths of the lead
    risk_aversion: 38 in 0..=64,
    /// Half the first window round the previous score, in 128ths of a disc
    aspiration: 143 in 32..=512,
    /// On a budget, midgame passes stop this many moves short of the end
    short_of_end: 6 in 2..=20,
    /// The margin of the first pass to the end on a budget, in 32nds of a standard deviation
    first_end_cut: 22 in 4..=48,
    /// The empties that the clock expects to solve in a second at the reference speed, in tenths
    solve_empties: 250 in 180..=340,
    /// No pass starts after this much of a move's share of the clock, in 64ths
    soft_share: 190 in 32..=384,
    /// The factor on `soft_share` for each further pass that the best move stands, in 64ths
    steady_factor: 47 in 32..=64,
    /// The least that `soft_share` shrinks to, in 64ths of a move's share
    least_share: 13 in 1..=64,
    /// A search is cut off after this much of a move's share, in 64ths
    hard_share: 384 in 64..=768,
    /// The share that is kept for solving the game, in tenths of a move's
    solve_shares: 14 in 10..=50,
}

impl Default for Tuning {
    fn default() -> Self {
        Self::TUNED
    }
}

impl Tuning {
    /// Every number, with its name and its range.
    pub fn parameters(mut self) -> Vec<Parameter> {
        self.each().into_iter().map(|(parameter, _)| parameter).collect()
    }
}

impl std::str::FromStr for Tuning {
    type Err = crate::error::Error;

    /// The default, changed by `NAME=VALUE,NAME=VALUE`.
    fn from_str(text: &str) -> Result<Self> {
        let mut tuning = Self::TUNED;
        for change in text.split(',').filter(|change| !change.trim().is_empty()) {
            let (name, value) = change.split_once('=').unwrap_or((change, ""));
            let found = tuning.each().into_iter().find(|(known, _)| known.name == name.trim());
            let Some((Parameter { name, least, most, .. }, place)) = found else {
                bail!("{} is not tunable; `outflank train tuning` lists them", excerpt(name));
            };
            match value.trim().parse() {
                Ok(value) if (least..=most).contains(&value) => *place = value,
                _ => bail!(
                    "{name} needs a whole number from {least} to {most}, as in {name}={place}"
                ),
            }
        }
        Ok(tuning)
    }
}
