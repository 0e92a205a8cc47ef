//! How far the passes of a watched search have come, and how many nodes they will still take.

use std::ops::RangeInclusive;

use super::Selectivity;
use crate::rules::{Score, Square};
use crate::statistics::{normal_cdf, normal_quantile};

/// The outcome of a pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Finished {
    pub(super) square: Square,
    pub(super) score: Score,
    pub(super) depth: u32,
    pub(super) selectivity: Selectivity,
    /// The nodes of this pass and of all before it.
    pub(super) nodes: u64,
}

/// A pass to the end of the game that is looking for the best move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Running {
    pub(super) selectivity: Selectivity,
    pub(super) lower: Score,
    pub(super) upper: Score,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Passes {
    /// The latest pass that has finished. The last pass of a search is never noted here.
    pub(super) finished: Option<Finished>,
    pub(super) running: Option<Running>,
}

// The numbers below were fitted to the proofs of 51 positions of 22 to 30 empties from self-play.
// All are natural logarithms of counts of nodes, or of their ratios.

/// The size of a proof, going by its empties alone.
fn usual_size(empties: u32) -> f64 {
    15.4 + 0.7 * (f64::from(empties) - 22.0)
}

/// By how much a proof is larger than a search to the end that prunes at this selectivity.
fn growth_after(selectivity: Selectivity) -> f64 {
    match selectivity {
        Selectivity::NONE => 0.0,
        _ => 4.8 / selectivity.margin_in_sigmas().max(1.0),
    }
}

/// What the passes say counts for this share of a prediction, and the empties for the rest.
const WEIGHT_OF_PASSES: f64 = 0.6;
/// The standard deviation of a prediction, before a pass has reached the end and afterwards.
const DEVIATIONS: [f64; 2] = [1.5, 1.0];
/// The predicted range is too high this often, and too low as often.
const TAIL: f64 = 0.1;

impl Passes {
    /// The range of the nodes that a search to the end will still take, once it has taken `nodes`.
    /// `last` is the selectivity of its last pass.
    pub(super) fn nodes_left(
        &self,
        empties: u32,
        last: Selectivity,
        nodes: u64,
    ) -> RangeInclusive<f64> {
        let spent = (nodes.max(1) as f64).ln();
        let finished = self.finished.filter(|pass| pass.depth >= empties);
        let by_finished =
            finished.map(|pass| (pass.nodes.max(1) as f64).ln() + growth_after(pass.selectivity));
        // A pass that is still running will take at least what it has taken so far.
        let by_running = self.running.map(|pass| spent + growth_after(pass.selectivity));
        let usual = usual_size(empties);
        let by_passes = by_finished.unwrap_or(usual).max(by_running.unwrap_or(spent));
        let deviation = DEVIATIONS[usize::from(finished.is_some())];
        let proof = usual + WEIGHT_OF_PASSES * (by_passes - usual);
        // A search that has outlasted its prediction shows that the prediction was too low.
        let mean = (proof - growth_after(last)).max(spent - deviation);

        // The search is not over, so only the part of the distribution above `spent` is left.
        let past = normal_cdf((spent - mean) / deviation);
        let left_at = |share: f64| {
            let total = mean + deviation * normal_quantile(past + share * (1.0 - past));
            total.exp() - spent.exp()
        };
        left_at(TAIL)..=left_at(1.0 - TAIL)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_that_outlasts_its_prediction_still_has_time_left() {
        let running = Running { selectivity: Selectivity::NONE, lower: Score(0), upper: Score(0) };
        let passes = Passes { finished: None, running: Some(running) };
        for nodes in (6..18).map(|power| 10u64.pow(power)) {
            let left = passes.nodes_left(24, Selectivity::NONE, nodes);
            assert!(*left.start() > 0.02 * nodes as f64 && left.start() < left.end(), "{left:?}");
        }
    }
}
