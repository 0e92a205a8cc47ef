//! What a repertoire lacks: common replies, sound moves, and being followed in real games.

use std::cmp::Reverse;
use std::collections::HashMap;

use outflank_core::engine::Engine;
use outflank_core::rules::{Game, Move, Position};
use outflank_core::search::Stop;

use super::mistakes::{LEAST_WRONG, canonical_move};
use super::repertoire::Repertoire;
use super::season::Season;
use crate::human::OpeningCounts;
use crate::review::{Judgement, Reviewer};

/// A reply that people play, and to which a repertoire has no answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The moves from the start, of which the reply is the last.
    pub line: Game,
    /// The share of all games with this colour in which the player can expect it.
    pub share: f64,
}

/// A move by which some of the player's games left their repertoire.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Departure {
    /// The indices of the games in [`Season::games`]. The other fields are about the last one.
    pub games: Vec<usize>,
    /// The move's index in the game.
    pub ply: usize,
    /// The position before the move. Its side to move tells who left.
    pub position: Position,
    /// The move.
    pub played: Move,
    /// The repertoire's moves there.
    pub expected: Vec<Move>,
}

/// The moves that people play in a position, each with its share. Of moves that mirror each other,
/// one has the share of all.
fn shares(counts: &OpeningCounts, position: &Position) -> Vec<(Move, f64)> {
    let counted = counts.of(position);
    let all: f64 = counted.iter().map(|&(_, games)| games).sum();
    let mut shares: Vec<(Move, f64)> = Vec::new();
    for (played, games) in counted {
        match shares.iter_mut().find(|(other, _)| position.are_alike(played, *other)) {
            Some((_, share)) => *share += games / all,
            None => shares.push((played, games / all)),
        }
    }
    shares
}

impl Repertoire {
    /// The replies that it does not answer, the commonest first.
    pub fn gaps(&self, counts: &OpeningCounts) -> Vec<Gap> {
        let mut lines = vec![Game::default()];
        lines.extend(self.steps().into_iter().map(|step| step.line));
        // A position is taken up only after all those that lead to it.
        lines
            .sort_by_key(|line| (Reverse(line.position().empties()), !line.position().must_pass()));
        let mut reach = HashMap::from([(Position::START.canonical().0, 1.0)]);
        let mut gaps = Vec::<Gap>::new();
        for line in lines {
            let position = line.position();
            let Some(chance) = reach.remove(&position.canonical().0) else { continue };
            let is_own_turn = position.side() == self.color();
            let own = self.distinct_moves(&position);
            let moves = if is_own_turn {
                own.iter().map(|&played| (played, 1.0 / own.len() as f64)).collect()
            } else {
                shares(counts, &position)
            };
            for (played, share) in moves {
                let [_, after] = canonical_move(&position, played);
                let mut line = line.clone();
                if is_own_turn || !self.moves(&after).is_empty() {
                    *reach.entry(after).or_default() += chance * share;
                } else if line.play(played).is_ok() {
                    gaps.push(Gap { line, share: chance * share });
                }
            }
        }
        gaps.sort_by(|a, b| b.share.total_cmp(&a.share));
        gaps
    }

    /// The player's moves that give up two discs or more, each with a line that ends in it. The
    /// costliest come first. After a stop, it returns those that it has found.
    pub fn unsound_moves(
        &self,
        reviewer: Reviewer,
        engine: &mut Engine,
        stop: &Stop,
    ) -> Vec<(Game, Judgement)> {
        let mut found = Vec::new();
        for step in self.steps().into_iter().filter(|step| step.position.side() == self.color()) {
            let last_only = reviewer.skip(step.line.moves().len() - 1);
            let judged = last_only.review(engine, &step.line, stop, |_| {}).moves.pop();
            if let Some(judged) = judged.filter(|judged| judged.loss() >= LEAST_WRONG) {
                found.push((step.line, judged));
            }
        }
        found.sort_by_key(|(_, judged)| Reverse(judged.loss()));
        found
    }

    /// Where the games of a season with its colour left it for good, the commonest moves first.
    pub fn departures(&self, season: &Season) -> Vec<Departure> {
        let mut found = Vec::<Departure>::new();
        for (index, own) in season.games.iter().enumerate() {
            if own.color != self.color() || own.record.given_plies() > 0 {
                continue;
            }
            // A game may leave the repertoire and transpose back, so its last known position counts.
            let turns = own.record.game.turns().enumerate();
            let last_known = turns.filter(|(_, (position, _))| !self.moves(position).is_empty());
            let Some((ply, (position, played))) = last_known.last() else { continue };
            if self.moves(&position).contains(&played) {
                continue;
            }
            let key = canonical_move(&position, played);
            let earlier =
                found.iter().position(|it| canonical_move(&it.position, it.played) == key);
            let mut games = earlier.map_or(Vec::new(), |at| found.remove(at).games);
            games.push(index);
            let expected = self.distinct_moves(&position);
            found.push(Departure { games, ply, position, played, expected });
        }
        found.sort_by_key(|departure| Reverse(departure.games.len()));
        found
    }
}
