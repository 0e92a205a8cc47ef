//! The mistakes of a season that are worth a second look.

use std::cmp::Reverse;
use std::collections::HashMap;

use outflank_core::rules::{Move, Position, Score, Symmetry};

use super::season::Season;
use crate::review::Judgement;

/// A move that is played again and again is wrong if it gives up this much on average. That is less
/// than a single mistake, since a habit costs its discs in every game.
pub(super) const LEAST_WRONG: Score = Score::of(2);
/// A puzzle's answer is better than any other move by this much, if their values are proven.
const PROVEN_GAP: Score = Score::of(2);
/// Estimates can be wrong, so they need a wider gap.
const ESTIMATED_GAP: Score = Score::of(3);

/// One of the player's moves in a [`Season`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Spot<'a> {
    /// The index of its game in [`Season::games`].
    pub game: usize,
    /// What the review says of it.
    pub judged: &'a Judgement,
}

/// The same wrong move in the same position, in any symmetry and by any order of moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RecurringMistake<'a> {
    /// Where it was played. The game in which it gave up the most is first, and the others follow in
    /// their order.
    pub spots: Vec<Spot<'a>>,
    /// The mean of the discs that it gave up.
    pub loss: f64,
}

/// A position in which the player has made a mistake, and that has one clearly best move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The position.
    pub position: Position,
    /// The mistake.
    pub played: Move,
    /// The answer, and the play expected after it.
    pub line: Vec<Move>,
}

impl Puzzle {
    /// The same puzzle on a turned board.
    pub(super) fn transformed(&self, symmetry: Symmetry) -> Self {
        Self {
            position: self.position.transformed(symmetry),
            played: symmetry.play(self.played),
            line: self.line.iter().map(|&played| symmetry.play(played)).collect(),
        }
    }
}

/// What a move has in common with its mirror images: the canonical positions before and after it.
pub(super) fn canonical_move(position: &Position, played: Move) -> [Position; 2] {
    let after = Position { board: position.board.play_unchecked(played), side: !position.side() };
    [position.canonical().0, after.canonical().0]
}

fn has_clear_answer(judged: &Judgement) -> bool {
    let gap = if judged.exact { PROVEN_GAP } else { ESTIMATED_GAP };
    let is_other = |choice: Move| !judged.position.are_alike(choice, judged.best);
    let mut others = judged.choices.iter().filter(|&&(choice, _)| is_other(choice));
    others.all(|&(_, score)| judged.best_score - score >= gap)
}

impl Season {
    fn spots(&self) -> impl Iterator<Item = Spot<'_>> {
        let games = self.games.iter().enumerate();
        games.flat_map(|(game, own)| own.own_moves().map(move |judged| Spot { game, judged }))
    }

    /// The wrong moves that the player has made in several games, the costliest in all first.
    pub fn recurring_mistakes<'a>(&'a self) -> Vec<RecurringMistake<'a>> {
        let mut by_move = HashMap::<_, Vec<Spot>>::new();
        for spot in self.spots() {
            let key = canonical_move(&spot.judged.position, spot.judged.played);
            by_move.entry(key).or_default().push(spot);
        }
        let total = |spots: &[Spot]| spots.iter().map(|spot| spot.judged.loss().0).sum::<i32>();
        let recurs = |spots: &Vec<Spot>| {
            spots.len() > 1 && total(spots) >= LEAST_WRONG.0 * spots.len() as i32
        };
        let mut found: Vec<_> = by_move.into_values().filter(recurs).collect();
        found.sort_by_key(|spots| (Reverse(total(spots)), spots[0].game, spots[0].judged.ply));
        let with_loss = |mut spots: Vec<Spot<'a>>| {
            let costliest = (0..spots.len()).rev().max_by_key(|&at| spots[at].judged.loss());
            spots[..=costliest.unwrap_or_default()].rotate_right(1);
            let loss = Score(total(&spots)).discs() / spots.len() as f64;
            RecurringMistake { spots, loss }
        };
        found.into_iter().map(with_loss).collect()
    }

    /// For each game that the player did not win although a proof says they could have, the last
    /// move that gave the win away.
    pub fn thrown_endgames(&self) -> Vec<Spot<'_>> {
        let loses_the_win = |judged: &&Judgement| {
            judged.exact && judged.best_score > Score::ZERO && judged.score <= Score::ZERO
        };
        let games = self.games.iter().enumerate();
        let not_won = games.filter(|(_, own)| own.margin().is_none_or(|margin| margin <= 0.0));
        not_won
            .filter_map(|(game, own)| {
                Some(Spot { game, judged: own.own_moves().rfind(loses_the_win)? })
            })
            .collect()
    }

    /// The player's mistakes that have a clearly best answer, each position once. Those that cost
    /// the most in all come first.
    pub fn puzzles(&self) -> Vec<Puzzle> {
        let is_puzzle = |it: &&Judgement| !it.choices.is_empty() && has_clear_answer(it);
        let mut by_position = HashMap::new();
        for (order, judged) in self.spots().map(|spot| spot.judged).filter(is_puzzle).enumerate() {
            let first = (order, judged, Score::ZERO);
            let (_, _, cost) = by_position.entry(judged.position.canonical().0).or_insert(first);
            *cost = *cost + judged.loss();
        }
        let mut found: Vec<_> = by_position.into_values().collect();
        found.sort_by_key(|&(order, _, cost)| (Reverse(cost), order));
        let puzzle = |(_, judged, _): (_, &Judgement, _)| Puzzle {
            position: judged.position,
            played: judged.played,
            line: judged.line.clone(),
        };
        found.into_iter().map(puzzle).collect()
    }
}
