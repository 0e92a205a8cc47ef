//! Scales each head of a network, so that its scores spread as widely as their labels.
//!
//! A fit pulls each score towards zero, since most games are about level and the evaluation cannot
//! be sure. A search removes much of the evaluation's noise but none of that pull, so it would
//! understate every lead. The next generation would learn from those scores, and add a pull of its
//! own.

use std::sync::Arc;

use outflank_core::error::Result;
use outflank_core::eval::Evaluation;
use outflank_core::eval::network::{HEADS, head_of};
use outflank_core::search::{Searcher, Setup};

use super::fit::Schedule;
use super::games::{self, Sample, Step};
use super::trainer::Trainer;

/// This is added to both sums of squares, so that a head with only a few dozen positions keeps
/// about the scale that it has.
const PRIOR: f64 = 10_000.0;
/// A head that would need a larger factor knows too little for a search to remove its noise.
const LARGEST_FACTOR: f64 = 1.2;

/// For each head, the root mean square of the labels over that of its scores.
fn factors(setup: &Setup, all: &[Vec<Step>]) -> Result<[f64; HEADS]> {
    let mut searcher = Searcher::new(&setup.for_one_thread())?;
    let lambda = Schedule::default().lambda as f32;
    let mut squares = [(PRIOR, PRIOR); HEADS];
    for Sample { board, discs, .. } in all.iter().flat_map(|game| games::samples(game, lambda)) {
        let label = f64::from(discs);
        let score = searcher.evaluate(board).discs();
        let (of_labels, of_scores) = &mut squares[head_of(board.empties())];
        *of_labels += label * label;
        *of_scores += score * score;
    }
    Ok(squares.map(|(of_labels, of_scores)| {
        (of_labels / of_scores).sqrt().clamp(1.0 / LARGEST_FACTOR, LARGEST_FACTOR)
    }))
}

impl Trainer<'_> {
    /// The same trainer, with its network scaled to the labels of `all` games. A network of an
    /// earlier version stays as it is.
    pub(super) fn scaled_to(&self, all: &[Vec<Step>]) -> Result<Self> {
        let mut weights = self.own_weights()?;
        if let Evaluation::Current(network) = &mut weights.evaluation {
            for (outlet, factor) in network.outlets.iter_mut().zip(factors(&self.setup, all)?) {
                let [score, _spread] = &mut outlet.outputs;
                *score = score.map(|weight| (f64::from(weight) * factor).round() as i32);
            }
        }
        Ok(Self { setup: Setup { weights: Arc::new(weights), ..self.setup.clone() }, ..*self })
    }
}

#[cfg(test)]
mod tests {
    use outflank_core::Options;
    use outflank_core::rules::Score;

    use super::*;
    use crate::selfplay::{self, Play};

    struct Case {
        empties: u32,
        /// The labels are the evaluation times this.
        label_scale: f64,
        /// The factor by which the evaluation should then change.
        factor: f64,
    }

    #[test]
    fn each_head_takes_the_scale_of_its_own_labels_up_to_a_limit() {
        let trainer = Trainer::new(&Options::default().threads(1).hash_mb(1)).unwrap();
        let mut searcher = Searcher::new(&trainer.setup).unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut all: Vec<_> =
            (0..1000).map(|_| selfplay::play(&mut searcher, Play::new(1, 1), &mut rng)).collect();
        let cases = [
            Case { empties: 10, label_scale: 1.1, factor: 1.1 },
            Case { empties: 11, label_scale: 0.9, factor: 0.9 },
            Case { empties: 12, label_scale: 1.0, factor: 1.0 },
            Case { empties: 13, label_scale: 1.5, factor: LARGEST_FACTOR },
        ];
        for step in all.iter_mut().flatten() {
            let case = cases.iter().find(|case| case.empties == step.board.empties());
            let score = searcher.evaluate(step.board).discs();
            step.score =
                case.map(|case| Score::nearest((case.label_scale * score).clamp(-64.0, 64.0)));
            step.exact = true;
        }

        let mut scaled = Searcher::new(&trainer.scaled_to(&all).unwrap().setup).unwrap();
        let without_labels = Case { empties: 30, label_scale: 0.0, factor: 1.0 };
        for Case { empties, factor: wanted, .. } in cases.into_iter().chain([without_labels]) {
            let size = |searcher: &mut Searcher| {
                let steps = all.iter().flatten().filter(|step| step.board.empties() == empties);
                steps.map(|step| searcher.evaluate(step.board).discs().abs()).sum::<f64>()
            };
            let factor = size(&mut scaled) / size(&mut searcher);
            assert!((factor - wanted).abs() < 0.02, "{empties} empties: {factor}");
        }
    }
}
