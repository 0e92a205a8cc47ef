//! Measures how far shallow searches lie from deep ones, and fits their errors and their optimism.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use outflank_core::eval::errors::{Errors, probe_depth};
use outflank_core::rules::{Board, Score};
use outflank_core::search::{Limits, Searcher};

use super::games::Step;

/// The difference between a deep and a shallow search of one position. The deep score is exact if
/// `deep` equals `empties`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Gap {
    empties: u8,
    deep: u8,
    shallow: u8,
    /// 1 if the position is from the game itself, and 0 if a random move led to it.
    played: u8,
    discs: f32,
}

/// Positions that are more lopsided than this many discs are left out.
const LARGEST_SCORE: f64 = 32.0;

/// Searches one position near a game at every depth up to `depth`, and solves it if it has at most
/// `exact_from` empties.
pub(crate) fn measure(
    searcher: &mut Searcher,
    game: &[Step],
    depth: u32,
    exact_from: u32,
    rng: &mut Rng,
) -> Vec<u8> {
    let wanted = if rng.bool() { rng.u32(12..=exact_from.max(12)) } else { rng.u32(12..54) };
    // ProbCut is used on positions just off the line of play, while optimism corrects the scores of
    // positions on it. So half of the positions come after a random move.
    let played = rng.bool();
    let near = game.iter().find(|step| step.board.empties() <= wanted + u32::from(!played));
    let board = near.map_or(Board::START, |step| step.board).random_walk(wanted, rng);
    let empties = board.empties();
    let mut scores = vec![(0, searcher.evaluate(board))];
    if board.moves() == 0 || scores[0].1.discs().abs() > LARGEST_SCORE {
        return Vec::new();
    }
    for depth in (1..=depth.min(empties - 1)).chain((empties <= exact_from).then_some(empties)) {
        let limits = Limits::default().depth(depth).midgame_confidence(99);
        let correction = searcher.optimism(empties, depth);
        scores.push((depth, searcher.run(board, &limits).score() + correction));
    }
    let mut gaps = Vec::new();
    for (at, &(deep, deep_score)) in scores.iter().enumerate().skip(2) {
        for &(shallow, score) in &scores[..at] {
            let discs = (deep_score - score).discs() as f32;
            gaps.push(Gap {
                empties: empties as u8,
                deep: deep as u8,
                shallow: shallow as u8,
                played: played.into(),
                discs,
            });
        }
    }
    bytemuck::cast_slice(&gaps).to_vec()
}

const TERMS: usize = 7;

/// The features of the error model. The error's logarithm is linear in them, so the error stays
/// positive when it is extrapolated.
fn terms(empties: u32, deep: u32, shallow: u32) -> [f64; TERMS] {
    let stage = f64::from(empties) / 30.0;
    // The logarithm is taken because the first plies of a probe reduce the error the most.
    let seen = f64::from(shallow + 2).ln();
    if deep >= empties {
        // Too few positions with more than 24 empties can be solved, so the error is assumed
        // constant from there.
        let stage = stage.min(0.8);
        return [
            1.0,
            stage,
            f64::from(shallow.min(12)) / 10.0,
            f64::from(shallow == 0),
            0.0,
            0.0,
            0.0,
        ];
    }
    let unseen = f64::from(deep - shallow).ln();
    [1.0, stage, stage * stage, seen, unseen, unseen * stage, f64::from((deep - shallow) % 2)]
}

/// The optimism is interpolated linearly between these knots, which are numbers of empties at the
/// search's leaves.
const KNOTS: [f64; 7] = [0.0, 9.0, 15.0, 21.0, 29.0, 39.0, 52.0];
const OPTIMISM_TERMS: usize = 2 * KNOTS.len();

/// A search's optimism is a weighted sum of these terms, and that of a solve is zero. Most terms
/// change sign with each move along a line, so that the corrected scores of neighbouring positions
/// still agree.
///
/// Exact scores determine the optimism at the first knots. The gaps between depths then determine
/// each knot from the one before.
fn optimism_terms(empties: u32, depth: u32) -> [f64; OPTIMISM_TERMS] {
    let mut terms = [[0.0; 2]; KNOTS.len()];
    if depth < empties {
        // A search favours the side that moves last in it. Weights from shallow games also misjudge
        // the side that moves last in the game.
        let [last, side] = [depth, empties].map(|count| 2.0 * f64::from(count % 2) - 1.0);
        let unseen = f64::from(empties - depth);
        let above = KNOTS.partition_point(|&knot| knot <= unseen).min(KNOTS.len() - 1);
        let along = ((unseen - KNOTS[above - 1]) / (KNOTS[above] - KNOTS[above - 1])).min(1.0);
        terms[above - 1] = [last, side].map(|sign| sign * (1.0 - along));
        terms[above] = [last, side].map(|sign| sign * along);
        // The optimism at the first knot is zero, so that knot's two slots are reused for terms
        // that fade with depth.
        terms[0] = [last, 1.0].map(|sign| sign / f64::from(depth + 1).powi(2));
    }
    bytemuck::cast(terms)
}

/// Weighted least squares, by Gauss-Jordan elimination with a little ridge.
pub(crate) fn regress<const N: usize>(
    points: impl Iterator<Item = ([f64; N], f64, f64)>,
) -> [f64; N] {
    let mut system = [([0.0; N], 0.0); N];
    for (terms, value, weight) in points {
        for ((sums, total), own) in system.iter_mut().zip(terms) {
            sums.iter_mut().zip(terms).for_each(|(sum, other)| *sum += weight * own * other);
            *total += weight * own * value;
        }
    }
    for pivot in 0..N {
        system[pivot].0[pivot] += 0.01;
        let (sums, total) = system[pivot];
        let unit = (sums.map(|sum| sum / sums[pivot]), total / sums[pivot]);
        for (sums, total) in &mut system {
            *total -= sums[pivot] * unit.1;
            *sums = std::array::from_fn(|at| sums[at] - sums[pivot] * unit.0[at]);
        }
        system[pivot] = unit;
    }
    system.map(|(_, total)| total)
}

fn weigh<const N: usize>(terms: [f64; N], factors: [f64; N]) -> f64 {
    terms.iter().zip(factors).map(|(term, factor)| term * factor).sum()
}

/// How many gaps there are, their sum, and the sum of their squares.
type Sums = (f64, f64, f64);

pub(crate) fn fit(measurements: &[Vec<u8>]) -> Box<Errors> {
    let mut cells: [BTreeMap<[u32; 3], Sums>; 2] = Default::default();
    for bytes in measurements.iter().flat_map(|block| block.chunks_exact(size_of::<Gap>())) {
        let gap: Gap = bytemuck::pod_read_unaligned(bytes);
        let (count, sum, squares) = cells[usize::from(gap.played != 0)]
            .entry([gap.empties, gap.deep, gap.shallow].map(u32::from))
            .or_default();
        *count += 1.0;
        *sum += f64::from(gap.discs);
        *squares += f64::from(gap.discs).powi(2);
    }
    let [midgame, endgame] = [false, true].map(|exact| {
        let own = cells[0]
            .iter()
            .filter(|&(&[empties, deep, shallow], _)| shallow < deep && (deep >= empties) == exact);
        regress(own.map(|(&[empties, deep, shallow], &(count, _, squares))| {
            (terms(empties, deep, shallow), (squares / count).max(0.01).ln() / 2.0, count)
        }))
    });
    let deviation = |empties, deep, shallow| {
        let factors = if deep >= empties { endgame } else { midgame };
        let logarithm = weigh(terms(empties, deep, shallow), factors);
        Score::nearest(logarithm.exp().clamp(0.5, 16.0)).0 as u16
    };
    let optimism = regress(cells[1].iter().map(|(&[empties, deep, shallow], &(count, sum, _))| {
        let [deep, shallow] = [deep, shallow].map(|depth| optimism_terms(empties, depth));
        (
            std::array::from_fn::<_, OPTIMISM_TERMS, _>(|at| deep[at] - shallow[at]),
            sum / count,
            count,
        )
    }));
    let mut errors = Errors::unfitted();
    for empties in 2..=64 {
        for depth in 1..empties {
            let discs = weigh(optimism_terms(empties, depth), optimism).clamp(-4.0, 4.0);
            errors.optimism[empties as usize][depth as usize] = Score::nearest(discs).0 as i16;
        }
        for depth in 2..=empties {
            errors.probe[empties as usize][depth as usize] =
                deviation(empties, depth, probe_depth(empties, depth));
            errors.evaluation[empties as usize][depth as usize] = deviation(empties, depth, 0);
        }
    }
    errors
}
