//! Weighs how natural a move is against what it gives up, by the player's strength.
//!
//! It is a logistic model of choice with a few terms. The loss is one of them, so a fit makes the
//! mean loss in each stage of the game equal to that of the people.

use outflank_core::binary::Fields;
use outflank_core::error::{Result, bail};

use super::softmax;

/// The game is divided into stages of ten moves, each with its own factors.
pub const STAGES: usize = 6;
pub const TERMS: usize = 12;
/// The strength at which the terms that depend on strength are zero, in discs a game.
const USUAL_STRENGTH: f64 = 50.0;
/// A lead or a deficit counts up to this many discs.
const LARGEST_LEAD: f64 = 32.0;
/// No move is taken to be rarer than this, which keeps its logarithm finite.
const LEAST_HABIT: f64 = 1e-6;

/// The index of the stage that has so many empties.
pub fn stage(empties: u32) -> usize {
    (60u32.saturating_sub(empties) as usize / 10).min(STAGES - 1)
}

/// A legal move.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    /// The chance that a person plays it, going by the opening counts and the instinct alone.
    pub habit: f64,
    /// The discs that it gives up against the best move.
    pub loss: f64,
    /// The value of the best move, in discs.
    pub lead: f64,
}

impl Candidate {
    pub fn terms(&self, strength: f64) -> [f64; TERMS] {
        let lopsidedness = self.lead.abs().min(LARGEST_LEAD) / LARGEST_LEAD;
        // The square root lets large blunders be more common than the loss alone would make them.
        let own = [
            self.habit.max(LEAST_HABIT).ln(),
            self.loss,
            self.loss.sqrt(),
            self.loss * lopsidedness,
        ];
        let skill = (USUAL_STRENGTH / strength).ln();
        bytemuck::cast([1.0, skill, skill * skill].map(|factor| own.map(|term| term * factor)))
    }
}

/// The factor of each term, for each stage.
#[derive(Clone, Debug, Default)]
pub struct Blend(pub [[f64; TERMS]; STAGES]);

impl Blend {
    /// The chance of each candidate, for a player who gives up `strength` discs a game.
    pub fn chances(&self, empties: u32, candidates: &[Candidate], strength: f64) -> Vec<f64> {
        let factors = &self.0[stage(empties)];
        let logit = |candidate: &Candidate| {
            candidate.terms(strength).iter().zip(factors).map(|(term, factor)| term * factor).sum()
        };
        softmax(&candidates.iter().map(logit).collect::<Vec<f64>>())
    }

    pub(super) fn read(fields: &mut Fields) -> Result<Self> {
        let factors: [[f32; TERMS]; STAGES] = fields.take()?;
        if !factors.as_flattened().iter().all(|factor| factor.is_finite()) {
            bail!("the file is damaged: a factor is not a number");
        }
        Ok(Self(factors.map(|stage| stage.map(f64::from))))
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        self.0.as_flattened().iter().flat_map(|&factor| (factor as f32).to_le_bytes()).collect()
    }
}
