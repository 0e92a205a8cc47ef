//! Multi-ProbCut: trusts a shallow search that clears the bound by enough standard deviations.

use super::Selectivity;
use super::node::{Node, SCORE_STEP};
use super::worker::{Aborted, Worker};
use crate::cpu::Kernel;
use crate::eval::Features;
use crate::eval::errors::probe_depth;
use crate::eval::ordering::NETWORK_FROM;
use crate::rules::Score;

/// For the midgame searches that serve an endgame search, as probes or to order its moves.
pub(super) const PROBE_SELECTIVITY: Selectivity = Selectivity::sigmas(1.5);

impl Node {
    /// The solver never prunes, so a node whose moves were all handed to it has a proof.
    #[inline(always)]
    pub(super) fn effective_selectivity(&self) -> Selectivity {
        if self.reaches_end() && self.depth <= NETWORK_FROM {
            Selectivity::NONE
        } else {
            self.selectivity
        }
    }
}

impl<K: Kernel> Worker<'_, K> {
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        node: &Node,
        features: &Features,
    ) -> Result<Option<i32>, Aborted> {
        if node.selectivity == Selectivity::NONE {
            return Ok(None);
        }
        let empties = node.board.empties();
        // The nearest scores on either side of the bound.
        let (low, high, selectivity) = if node.reaches_end() {
            let low = node.alpha - node.alpha.rem_euclid(SCORE_STEP);
            (low, low + SCORE_STEP, PROBE_SELECTIVITY)
        } else {
            (node.alpha, node.beta, node.selectivity)
        };
        let bound = (low + high) >> 1;
        let errors = &self.shared.weights.errors;
        let margin = node.selectivity.margin(errors.probe[empties as usize][node.depth as usize]);
        let standing = self.evaluate(node.board, features) - bound;
        let (target, verdict) =
            if standing > 0 { (bound + margin, high) } else { (bound - margin, low) };
        if target.abs().max(bound.abs()) >= 63 * Score::DISC {
            return Ok(None);
        }
        let depth = probe_depth(empties, node.depth);
        if depth == 0 {
            return Ok((standing.abs() > margin).then_some(verdict));
        }
        // Far enough out the evaluation suffices, and near the bound a probe is wasted.
        let sure =
            node.selectivity.margin(errors.evaluation[empties as usize][node.depth as usize]);
        if standing.abs() > 2 * sure {
            return Ok(Some(verdict));
        }
        if 3 * standing.abs() < margin {
            return Ok(None);
        }
        let score = self.scout(Node { depth, selectivity, ..node.scout(target) }, features)?;
        Ok(((score > target) == (standing > 0)).then_some(verdict))
    }
}
