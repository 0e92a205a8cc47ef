//! The ratings of several players, fitted together on one scale.
//!
//! The ratings are fitted so that each player's expected score equals its actual score. The
//! intervals come from the variance among pairs of games (the "sandwich" estimate). So they allow
//! for draws, and for the correlation between two games from one opening.

use outflank_core::rules::Discs;

use super::elo::{Elo, PADDING_FOR_INTERVAL, Pairs, expected_score};

/// The slope of the logistic curve's exponent: a lead of `elo` gives odds of `exp(SLOPE * elo)`.
const SLOPE: f64 = std::f64::consts::LN_10 / 400.0;
/// No step of the fit changes a rating by more than this many Elo, so that it cannot overshoot.
const LONGEST_STEP: f64 = 200.0;
/// The fit ends once no rating changes by this many Elo.
const TOLERANCE: f64 = 1e-7;
const MOST_STEPS: usize = 1000;

type Matrix = Vec<Vec<f64>>;

/// The results of each player against each other one, in pairs of games.
///
/// ```
/// # mod outflank { pub use {outflank_core::*, outflank_records::*, outflank_study::*}; }
/// use outflank::Discs;
/// use outflank::rating::Crosstable;
///
/// let mut table = Crosstable::new(3);
/// for _ in 0..50 {
///     table.add(0, 1, [Discs::new(12), Discs::ZERO]);
///     table.add(1, 2, [Discs::new(12), Discs::ZERO]);
/// }
/// let ratings = table.ratings().into_iter().flatten();
/// assert!(ratings.map(|elo| elo.estimate.round()).eq([191.0, 0.0, -191.0]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crosstable(Vec<Vec<Pairs>>);

impl Crosstable {
    /// A table for this many players, who are numbered from 0.
    pub fn new(players: usize) -> Self {
        Self(vec![vec![Pairs::default(); players]; players])
    }

    /// Counts a pair of games, given the margins of `player`.
    ///
    /// # Panics
    /// If either number is not that of a player, or if both are the same.
    pub fn add(&mut self, player: usize, opponent: usize, margins: [Discs; 2]) {
        assert_ne!(player, opponent, "a player cannot meet itself");
        self.0[player][opponent].add(margins);
        self.0[opponent][player].add(margins.map(|margin| -margin));
    }

    /// A player's results against all opponents together.
    pub fn pairs(&self, player: usize) -> Pairs {
        let total = |kind: usize| self.0[player].iter().map(|pairs| pairs.0[kind]).sum();
        Pairs(std::array::from_fn(total))
    }

    /// Each player's rating. With only two players, each gets its lead over the other.
    ///
    /// Otherwise the finite ratings have a mean of 0. A player who won or lost every game against
    /// the finitely rated players has an infinite rating, with an interval that is bounded on one
    /// side. A player who cannot be compared with them has no rating.
    ///
    /// If no two players have taken points from each other, there is no common scale. Each then
    /// gets its lead over its own opponents.
    pub fn ratings(&self) -> Vec<Option<Elo>> {
        let players = self.0.len();
        let leads_over_opponents = || (0..players).map(|player| self.pairs(player).elo()).collect();
        if players <= 2 {
            return leads_over_opponents();
        }
        let is_above = self.chains(|pairs| pairs.score().is_some_and(|score| score > 0.0));
        let group_of = |player: usize| -> Vec<usize> {
            (0..players)
                .filter(|&other| is_above[player][other] && is_above[other][player])
                .collect()
        };
        // Ratings are finite only within a group whose members have all, directly or through
        // others, taken points from each other. The largest such group, or the first of those,
        // fixes the scale.
        let largest_group = (0..players).rev().map(group_of).max_by_key(Vec::len);
        let Some(core) = largest_group.filter(|group| group.len() > 1) else {
            return leads_over_opponents();
        };
        let is_linked = self.chains(|pairs| pairs.count() > 0);
        let linked: Vec<_> = (0..players).filter(|&other| is_linked[core[0]][other]).collect();

        let exact = Fit::new(self, &core, 0.0);
        let padded = Fit::new(self, &core, PADDING_FOR_INTERVAL);
        let padded_with_all = Fit::new(self, &linked, PADDING_FOR_INTERVAL);
        let rate = |player: usize| {
            let unbounded = |estimate| (Elo::around(estimate, 0.0), &padded_with_all);
            let (plain, fit) = match (is_above[player][core[0]], is_above[core[0]][player]) {
                (true, true) => (exact.lead(player, &core), &padded),
                (true, false) => unbounded(f64::INFINITY),
                (false, true) => unbounded(f64::NEG_INFINITY),
                (false, false) => return None,
            };
            // Padding widens the interval of a few equal results, but it also pulls a rating towards
            // the mean. So the interval of the plain fit must be covered too.
            let padded = fit.lead(player, &core);
            Some(Elo { low: plain.low.min(padded.low), high: plain.high.max(padded.high), ..plain })
        };
        (0..players).map(rate).collect()
    }

    /// The transitive closure of `links`: for each two players, whether a chain of results that
    /// pass `links` leads from the first to the second.
    fn chains(&self, links: impl Fn(&Pairs) -> bool) -> Vec<Vec<bool>> {
        let players = self.0.len();
        let row =
            |from: usize| (0..players).map(|to| from == to || links(&self.0[from][to])).collect();
        let mut leads: Vec<Vec<bool>> = (0..players).map(row).collect();
        for via in 0..players {
            let onward = leads[via].clone();
            for row in leads.iter_mut().filter(|row| row[via]) {
                row.iter_mut().zip(&onward).for_each(|(known, onward)| *known |= onward);
            }
        }
        leads
    }
}

/// The games between two members of a fit.
struct Meeting {
    /// The two players, by their places among the members.
    sides: [usize; 2],
    /// The number of pairs, and the mean and variance of the first side's score in a pair.
    count: f64,
    mean: f64,
    variance: f64,
}

/// The ratings that best explain the games among some players, who must all be linked by games.
struct Fit<'a> {
    members: &'a [usize],
    meetings: Vec<Meeting>,
    ratings: Vec<f64>,
    /// The change in each rating for each point that a player scores above expectation.
    response: Matrix,
}

impl<'a> Fit<'a> {
    /// Fits the ratings. Each player gets about `padding` fictitious pairs of two wins and as many
    /// of two losses, shared among its opponents. They keep a short run of equal results from
    /// looking certain.
    fn new(table: &Crosstable, members: &'a [usize], padding: f64) -> Self {
        let size = members.len();
        let results = |first: usize, second: usize| &table.0[members[first]][members[second]];
        let opponents = |own| (0..size).filter(|&other| results(own, other).count() > 0).count();
        let mut meetings = Vec::new();
        for first in 0..size {
            for second in (first + 1..size).filter(|&second| results(first, second).count() > 0) {
                let share = padding / opponents(first).min(opponents(second)) as f64;
                let moments = results(first, second).moments(share);
                meetings.push(Meeting {
                    sides: [first, second],
                    count: moments.count,
                    mean: moments.mean,
                    variance: moments.variance,
                });
            }
        }
        let mut fit = Self { members, meetings, ratings: vec![0.0; size], response: Vec::new() };
        for _ in 0..MOST_STEPS {
            if fit.improve() < TOLERANCE {
                break;
            }
        }
        fit
    }

    fn expected(&self, meeting: &Meeting) -> f64 {
        let [first, second] = meeting.sides;
        expected_score(self.ratings[first] - self.ratings[second])
    }

    /// Takes one step of Newton's method, and returns the largest change that it asked for.
    fn improve(&mut self) -> f64 {
        let size = self.ratings.len();
        let mut surplus = vec![0.0; size];
        // Only differences of ratings matter. This constant in every cell keeps their sum at 0.
        let mut slopes = vec![vec![SLOPE; size]; size];
        for meeting in &self.meetings {
            let [first, second] = meeting.sides;
            let expected = self.expected(meeting);
            surplus[first] += meeting.count * (meeting.mean - expected);
            surplus[second] -= meeting.count * (meeting.mean - expected);
            let slope = meeting.count * SLOPE * expected * (1.0 - expected);
            slopes[first][first] += slope;
            slopes[second][second] += slope;
            slopes[first][second] -= slope;
            slopes[second][first] -= slope;
        }
        self.response = inverse(slopes);
        let steps = multiply(&self.response, &surplus);
        let longest = steps.iter().map(|step| step.abs()).fold(0.0, f64::max);
        let scale = LONGEST_STEP / longest.max(LONGEST_STEP);
        for (rating, step) in self.ratings.iter_mut().zip(steps) {
            *rating += scale * step;
        }
        longest
    }

    /// How far `player` is above the mean of the players in `core`.
    fn lead(&self, player: usize, core: &[usize]) -> Elo {
        let weight = |member: &usize| {
            f64::from(*member == player) - f64::from(core.contains(member)) / core.len() as f64
        };
        let weights: Vec<_> = self.members.iter().map(weight).collect();
        let influence = multiply(&self.response, &weights);
        let variance = self.meetings.iter().map(|meeting| {
            let [first, second] = meeting.sides;
            let scatter = meeting.variance + (meeting.mean - self.expected(meeting)).powi(2);
            meeting.count * scatter * (influence[first] - influence[second]).powi(2)
        });
        Elo::around(dot(&weights, &self.ratings), variance.sum::<f64>().sqrt())
    }
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn multiply(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| dot(row, vector)).collect()
}

/// Inverts a positive definite matrix in place, by Gauss-Jordan elimination.
fn inverse(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let divisor = std::mem::replace(&mut pivot_row[pivot], 1.0);
        pivot_row.iter_mut().for_each(|cell| *cell /= divisor);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(cell, known)| *cell -= factor * known);
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests;
