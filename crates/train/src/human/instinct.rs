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
/// A move whose chance is wrong by less than this changes no weight, which saves most of the time.
const LEAST_ERROR: f32 = 0.005;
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
    for ((sight, own), chance) in sights.iter().zip(&activations).zip(chances) {
        let error = f32::from(played == sight.square.into()) - chance as f32;
        if error.abs() < LEAST_ERROR {
            continue;
        }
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
