//! A model of which move a person plays, given the position and the person's strength.
//!
//! It has three parts. The [`OpeningCounts`] say how often people have played each common move. The
//! instinct is a small network that says which moves look natural. The blend weighs those two
//! against what each move gives up by a search, and a stronger player heeds the search more.
//!
//! ```
//! # mod outflank { pub use {outflank_core::*, outflank_records::*, outflank_study::*}; }
//! use outflank::human::HumanModel;
//! use outflank::{Engine, Game, Options, Stop};
//!
//! let tiger: Game = "f5d6c3d3c4".parse()?;
//! let mut engine = Engine::new(&Options::default())?;
//! let model = HumanModel::built_in()?;
//! let chances = model.chances(&mut engine, &tiger.position(), 40, &Stop::new());
//! assert_eq!(chances[0].0, "f4".parse()?);
//! assert!(chances[0].1 > 0.8);
//! # Ok::<(), outflank::Error>(())
//! ```

#[doc(hidden)]
pub mod blend;
mod counts;
mod habits;
#[doc(hidden)]
pub mod instinct;

use std::fmt;
use std::ops::RangeInclusive;
use std::path::Path;

use blend::{Blend, Candidate};
pub use counts::OpeningCounts;
pub use habits::Habits;
use instinct::Instinct;
use outflank_core::binary::Format;
use outflank_core::engine::Engine;
use outflank_core::error::{At, Result, bail};
use outflank_core::rules::{Board, Move, Position, Score};
use outflank_core::search::{Limits, Report, Stop};
use outflank_records::files;

use crate::effort::Effort;

/// The strengths that can be imitated, as the discs that a person gives up in a game. The best
/// players in the world give up about 15, and a newcomer to tournaments about 100.
pub const STRENGTHS: RangeInclusive<u8> = 15..=120;

#[doc(hidden)]
pub const FORMAT: Format = Format { name: "human model", magic: b"OFHUMAN\0", version: 1 };
const LARGEST_FILE: usize = 64 << 20;
/// The instinct counts for as much as this many games among the opening counts.
const GAMES_OF_INSTINCT: f64 = 8.0;

/// Fails unless `strength` is one of the [`STRENGTHS`].
pub fn check_strength(strength: u8) -> Result<()> {
    if !STRENGTHS.contains(&strength) {
        bail!(
            "a human opponent gives up from {} to {} discs a game",
            STRENGTHS.start(),
            STRENGTHS.end()
        );
    }
    Ok(())
}

/// Says how likely a person is to play each move.
#[derive(Clone)]
pub struct HumanModel {
    /// The search whose values the blend was fitted to.
    #[doc(hidden)]
    pub effort: Effort,
    #[doc(hidden)]
    pub counts: OpeningCounts,
    #[doc(hidden)]
    pub instinct: Instinct,
    #[doc(hidden)]
    pub blend: Blend,
}

impl fmt::Debug for HumanModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HumanModel").finish_non_exhaustive()
    }
}

impl HumanModel {
    /// The model that comes with the library. It was fitted to the WTHOR archive of the Fédération
    /// Française d'Othello. Fails if the feature `built-in-human` is off.
    pub fn built_in() -> Result<Self> {
        #[cfg(feature = "built-in-human")]
        return Self::from_bytes(include_bytes!("../../assets/human.bin"));
        #[cfg(not(feature = "built-in-human"))]
        bail!("no model of human play is built in");
    }

    /// Reads a file that `outflank train human` has written.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&files::read_limited(path, LARGEST_FILE)?).at(path.display())
    }

    /// Reads the content of such a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut fields = FORMAT.unseal(bytes)?;
        let [depth, exact] = fields.take::<[u8; 2]>()?.map(u32::from);
        let model = Self {
            effort: Effort { exact, ..Effort::at_depth(depth) },
            blend: Blend::read(&mut fields)?,
            instinct: Instinct::read(&mut fields)?,
            counts: OpeningCounts::read(&mut fields)?,
        };
        fields.finish()?;
        Ok(model)
    }

    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        let search = [self.effort.depth.unwrap_or(1), self.effort.exact].map(|it| it as u8);
        let parts = [self.blend.to_bytes(), self.instinct.to_bytes(), self.counts.to_bytes()];
        FORMAT.seal(&[&search, &parts.concat()])
    }

    /// How often people have played the common opening moves.
    pub fn opening_counts(&self) -> &OpeningCounts {
        &self.counts
    }

    /// Each legal move with the chance that a person of this strength plays it, the likeliest
    /// first. `strength` is brought within the [`STRENGTHS`].
    pub fn chances(
        &self,
        engine: &mut Engine,
        position: &Position,
        strength: u8,
        stop: &Stop,
    ) -> Vec<(Move, f64)> {
        let report = engine.search_with(position, &self.limits(position.empties()), stop, |_| {});
        let chances = self.chances_of_lines(engine, position, &report, strength);
        let moves = report.lines.iter().filter_map(|line| line.moves.first().copied());
        let mut chances: Vec<_> = moves.zip(chances).collect();
        chances.sort_by(|a, b| b.1.total_cmp(&a.1));
        chances
    }

    /// The limits of the search that values all moves for the model.
    #[doc(hidden)]
    pub fn limits(&self, empties: u32) -> Limits {
        self.effort.limits(empties, None).lines(usize::MAX)
    }

    /// The chance of each line of a search within [`Self::limits`].
    pub(crate) fn chances_of_lines(
        &self,
        engine: &mut Engine,
        position: &Position,
        report: &Report,
        strength: u8,
    ) -> Vec<f64> {
        let evaluate = |board| engine.evaluate(&Position { board, ..*position });
        let candidates = self.candidates(position.board, &values(report), evaluate);
        let strength = strength.clamp(*STRENGTHS.start(), *STRENGTHS.end());
        self.blend.chances(position.empties(), &candidates, strength.into())
    }

    /// What the blend needs to know of each move. `values` are those of a search, and `evaluate`
    /// is the evaluation without a search.
    #[doc(hidden)]
    pub fn candidates(
        &self,
        board: Board,
        values: &[(Move, Score)],
        evaluate: impl FnMut(Board) -> Score,
    ) -> Vec<Candidate> {
        let natural = self.instinct.chances(board, evaluate);
        let played = self.counts.of_board(board);
        let games: f64 = played.iter().map(|&(_, games)| games).sum();
        let best = values.iter().map(|&(_, value)| value).max().unwrap_or_default();
        let candidate = |&(choice, value): &(Move, Score)| {
            let find = |all: &[(Move, f64)]| all.iter().find(|it| it.0 == choice).map(|it| it.1);
            // The instinct knows only squares, and a pass is the only move where there is one.
            let by_instinct = GAMES_OF_INSTINCT * find(&natural).unwrap_or(1.0);
            Candidate {
                habit: (find(&played).unwrap_or(0.0) + by_instinct) / (games + GAMES_OF_INSTINCT),
                loss: (best - value).discs(),
                lead: best.discs(),
            }
        };
        values.iter().map(candidate).collect()
    }
}

/// The move and the score of each line of a report.
#[doc(hidden)]
pub fn values(report: &Report) -> Vec<(Move, Score)> {
    report.lines.iter().filter_map(|line| Some((*line.moves.first()?, line.score))).collect()
}

/// Turns logarithms of weights into chances that add up to 1.
fn softmax(logits: &[f64]) -> Vec<f64> {
    let highest = logits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let weights = || logits.iter().map(|logit| (logit - highest).exp());
    let total: f64 = weights().sum();
    weights().map(|weight| weight / total).collect()
}

#[cfg(all(test, feature = "built-in-human"))]
mod tests;
