//! Fits the instinct to people's moves, by stochastic gradient descent.

use fastrand::Rng;
use outflank_core::rules::{Move, Position};
use outflank_core::search::Searcher;
use outflank_core::statistics::noise;
use outflank_study::human::OpeningCounts;
use outflank_study::human::blend::stage;
use outflank_study::human::instinct::{Instinct, ROWS, Row, Sight};

use super::people::Side;

/// The learning rate starts at this, and falls to zero in a straight line.
const FIRST_RATE: f32 = 0.006;
/// The standard deviations of the random weights that a fit starts from.
const ROW_SPREAD: f64 = 0.03;
const OUTPUT_SPREAD: f64 = 0.3;
/// A position with this many games is left out, since the opening counts decide there.
const WELL_KNOWN_GAMES: f64 = 50.0;
/// A move that is less likely than this and was not played is left out of a step, which saves most
/// of the time.
const LEAST_CHANCE: f64 = 0.005;
/// Progress is reported once in this many positions.
const REPORT_EVERY: usize = 10_000;

pub(super) fn fit(
    sides: &[Side],
    counts: &OpeningCounts,
    epochs: u32,
    searcher: &mut Searcher,
    mut rng: Rng,
    observe: impl Fn(u64, u64),
) -> Instinct {
    let games = |position: &Position| counts.of(position).iter().map(|it| it.1).sum::<f64>();
    let turns = sides.iter().flat_map(Side::turns);
    let mut turns: Vec<_> = turns.filter(|(it, _)| games(it) < WELL_KNOWN_GAMES).collect();
    let mut random =
        |spread: f64| -> Row { std::array::from_fn(|_| (spread * noise(&mut rng)) as f32) };
    // All stages start with the same output, so that they agree on what each sum stands for.
    let outputs = [random(OUTPUT_SPREAD); _];
    let mut instinct = Instinct { rows: (0..ROWS).map(|_| random(ROW_SPREAD)).collect(), outputs };

    let total = epochs as usize * turns.len();
    for epoch in 0..epochs as usize {
        rng.shuffle(&mut turns);
        for (done, &(position, played)) in (epoch * turns.len()..).zip(&turns) {
            let rate = FIRST_RATE * (1.0 - done as f32 / total as f32);
            let sights = Sight::all(position.board, |board| searcher.evaluate(board));
            descend(&mut instinct, position.empties(), &sights, played, rate);
            if done % REPORT_EVERY == 0 {
                observe(done as u64, total as u64);
            }
        }
    }
    instinct
}

/// Changes the weights a little, so that `played` becomes likelier than it is.
fn descend(instinct: &mut Instinct, empties: u32, sights: &[Sight], played: Move, rate: f32) {
    let activations: Vec<_> = sights.iter().map(|sight| instinct.activations(sight)).collect();
    let chances = instinct.weigh(empties, &activations);
    let output = instinct.outputs[stage(empties)];
    let is_played = |at: usize| played == sights[at].square.into();
    let kept = || (0..sights.len()).filter(|&at| is_played(at) || chances[at] >= LEAST_CHANCE);
    // The errors must add up to zero. Otherwise the weights that all moves share grow without end.
    let total: f64 = kept().map(|at| chances[at]).sum();
    for at in kept() {
        let (sight, own) = (&sights[at], &activations[at]);
        let error = f32::from(is_played(at)) - (chances[at] / total) as f32;
        let step = rate * error;
        let change: Row = std::array::from_fn(|at| f32::from(own[at] > 0.0) * step * output[at]);
        for &row in &sight.rows {
            add(&mut instinct.rows[usize::from(row)], &change);
        }
        add(&mut instinct.outputs[stage(empties)], &own.map(|activation| step * activation));
    }
}

fn add(row: &mut Row, change: &Row) {
    row.iter_mut().zip(change).for_each(|(weight, change)| *weight += change);
}

#[cfg(test)]
mod tests {
    use outflank_core::rules::{Game, Score};

    use super::*;

    #[test]
    fn a_weight_that_all_moves_share_does_not_drift() {
        let position = "f5d6c3d3c4".parse::<Game>().unwrap().position();
        let sights = Sight::all(position.board, |_| Score::ZERO);
        let is_shared = |row: &&u16| sights.iter().all(|sight| sight.rows.contains(row));
        let shared = usize::from(*sights[0].rows.iter().find(is_shared).unwrap());
        let mut instinct = Instinct { rows: vec![[0.1; _]; ROWS], outputs: [[0.3; _]; _] };
        for step in 0..2000 {
            let played = sights[step % 2].square.into();
            descend(&mut instinct, position.empties(), &sights, played, FIRST_RATE / 4.0);
        }
        assert!((instinct.rows[shared][0] - 0.1).abs() < 1e-4, "{}", instinct.rows[shared][0]);
    }
}
