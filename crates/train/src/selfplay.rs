//! Plays the training games, and labels them.

use fastrand::Rng;
use outflank_core::rules::{Board, Move, Score, Square, Squares};
use outflank_core::search::{Limits, Report, Searcher, Selectivity};
use outflank_core::statistics::noise;

use super::games::Step;

/// Self-play prunes more than analysis does, because more games help more than more accurate
/// scores.
const SELECTIVITY: Selectivity = Selectivity::sigmas(1.2);

/// How hard each position of a game is searched.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Play {
    /// How many moves are looked ahead.
    pub depth: u32,
    /// The empties from which positions are solved.
    pub exact: u32,
}

impl Play {
    /// Looks `depth` moves ahead, and solves from `exact` empties.
    pub const fn new(depth: u32, exact: u32) -> Self {
        Self { depth, exact }
    }

    fn limits(self, board: Board) -> Limits {
        let empties = board.empties();
        let depth = if empties <= self.exact { self.exact } else { self.depth.min(empties - 1) };
        Limits::default().depth(depth).midgame_selectivity(SELECTIVITY)
    }
}

/// The move that looks best when each evaluation is off by about `spread` discs.
pub(crate) fn noisy_move(
    searcher: &mut Searcher,
    board: Board,
    spread: f64,
    rng: &mut Rng,
) -> Option<Square> {
    let rated = Squares(board.moves()).map(|square| {
        (square, spread * noise(rng) - searcher.evaluate(board.play_unchecked(square)).discs())
    });
    rated.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(square, _)| square)
}

/// How one game departs from the best moves.
///
/// Searches repeat themselves, so games with short openings would often be the same game. And most
/// positions that a search evaluates follow a move that only looks good, so games need those too.
struct Variety {
    /// This many moves are chosen for variety, whatever a search would play.
    opening: usize,
    /// This many of those are random, and the others are noisy.
    random_moves: usize,
    /// The noise in discs.
    spread: f64,
    /// Whether the opening is scored too. Few games need that, since early positions recur.
    scores_opening: bool,
    /// Whether only the side that is ahead errs on purpose. That keeps the game about level, as
    /// the games that matter most are.
    stays_level: bool,
}

impl Variety {
    /// The share of moves after the opening that are random.
    const RANDOM_SHARE: f64 = 0.04;
    /// The share of moves after the opening that are noisy.
    const NOISY_SHARE: f64 = 0.2;
    /// The noise, in discs, in the opening moves of a side that may not err on purpose.
    const LEAST_SPREAD: f64 = 1.5;

    fn random(rng: &mut Rng) -> Self {
        let lengths = if rng.u32(..5) == 0 { 20..44 } else { 10..22 };
        let opening = rng.usize(lengths);
        let stays_level = rng.u32(..4) > 0;
        let is_all_random = !stays_level && rng.u32(..3) == 0;
        Self {
            opening,
            random_moves: if is_all_random { opening } else { rng.usize(1..9) },
            spread: 2.0 + 5.0 * rng.f64(),
            scores_opening: rng.u32(..8) == 0,
            stays_level,
        }
    }

    fn may_err(&self, score: Score) -> bool {
        !self.stays_level || score > Score::ZERO
    }

    fn opening_move(&self, searcher: &mut Searcher, board: Board, rng: &mut Rng) -> Option<Square> {
        let moves_played = (Board::START.empties() - board.empties()) as usize;
        if moves_played < self.random_moves {
            return Squares(board.moves()).choose(rng);
        }
        let spread =
            if self.may_err(searcher.evaluate(board)) { self.spread } else { Self::LEAST_SPREAD };
        noisy_move(searcher, board, spread, rng)
    }

    /// Now and then, a move to play in place of the best one, which has `score`.
    fn error(
        &self,
        searcher: &mut Searcher,
        board: Board,
        score: Score,
        rng: &mut Rng,
    ) -> Option<Square> {
        let draw = rng.f64();
        if !self.may_err(score) || draw >= Self::RANDOM_SHARE + Self::NOISY_SHARE {
            None
        } else if draw < Self::RANDOM_SHARE {
            Squares(board.moves()).choose(rng)
        } else {
            noisy_move(searcher, board, self.spread / 2.0, rng)
        }
    }
}

/// Plays one game: an opening, searched moves, and then the line of a proof.
pub(crate) fn play(searcher: &mut Searcher, play: Play, rng: &mut Rng) -> Vec<Step> {
    let variety = Variety::random(rng);
    let mut board = Board::START;
    let mut game = Vec::new();
    let mut proof: Vec<Move> = Vec::new();
    let mut proven_score: Option<Score> = None;
    while !board.is_over() {
        let Some(square) = Squares(board.moves()).next() else {
            board = board.passed();
            proof.pop();
            proven_score = proven_score.map(|score| -score);
            continue;
        };
        let mut step = Step { board, square, score: proven_score, exact: true, explores: false };
        if let Some(Move::Place(square)) = proof.pop() {
            step.square = square;
        } else {
            let is_opening = game.len() < variety.opening;
            let report = (!is_opening || variety.scores_opening)
                .then(|| searcher.run(board, &play.limits(board)));
            let best = report.as_ref().and_then(|report| report.best_move()?.square());
            step.score = report.as_ref().map(Report::score);
            step.exact = report.as_ref().is_some_and(Report::is_exact);
            let other = match report {
                Some(report) if step.exact => {
                    proof = report.lines[0].moves[1..].iter().rev().copied().collect();
                    proven_score = step.score;
                    None
                }
                Some(report) if !is_opening => variety.error(searcher, board, report.score(), rng),
                _ => variety.opening_move(searcher, board, rng),
            };
            step.square = other.or(best).unwrap_or(square);
            step.explores = Some(step.square) != best;
        }
        game.push(step);
        board = board.play_unchecked(step.square);
        proven_score = proven_score.map(|score| -score);
    }
    game
}

/// Scores a game's positions again: exactly from `exact_from` empties, and before that by a search
/// to `depth`, if one is given.
pub(crate) fn relabel(
    searcher: &mut Searcher,
    game: &mut [Step],
    depth: Option<u32>,
    exact_from: u32,
) {
    // Backwards, so that each search finds the one after it in the table.
    for step in game.iter_mut().rev().filter(|step| step.score.is_some() && !step.exact) {
        if let Some(depth) = (step.board.empties() <= exact_from).then_some(exact_from).or(depth) {
            score(searcher, step, depth);
        }
    }
}

/// Scores all positions of a game: exactly from `exact` empties, and before that to `depth`.
pub(crate) fn label(searcher: &mut Searcher, game: &mut [Step], Play { depth, exact }: Play) {
    for step in game.iter_mut().rev() {
        let depth = if step.board.empties() <= exact { exact } else { depth };
        score(searcher, step, depth);
    }
}

fn score(searcher: &mut Searcher, step: &mut Step, depth: u32) {
    let report = searcher.run(step.board, &Limits::default().depth(depth));
    step.score = Some(report.score());
    step.exact = report.is_exact();
    step.explores = report.best_move() != Some(step.square.into());
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use outflank_core::Options;
    use outflank_core::rules::Symmetry;

    use super::*;

    #[test]
    fn games_do_not_repeat_each_other() {
        let setup = Options::default().threads(1).hash_mb(1).setup().unwrap();
        let mut searcher = Searcher::new(&setup).unwrap();
        let mut rng = Rng::with_seed(1);
        let mut seen = HashSet::new();
        for _ in 0..1000 {
            let game = play(&mut searcher, Play::new(1, 1), &mut rng);
            if let Some(step) = game.get(24) {
                assert!(seen.insert(Symmetry::canonical(step.board).0), "{:?}", step.board);
            }
        }
        assert!(seen.len() > 990);
    }
}
