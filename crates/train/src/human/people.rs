//! Picks people from an archive, searches their moves, and measures their strength.

use std::collections::BTreeMap;
use std::path::Path;

use fastrand::Rng;
use outflank_core::binary::Fields;
use outflank_core::error::{Result, error};
use outflank_core::rules::{Board, Color, Move, Position, Score};
use outflank_core::search::Searcher;
use outflank_records::Record;
use outflank_study::Effort;
use outflank_study::human::blend::Candidate;
use outflank_study::human::{self, HumanModel, STRENGTHS};

use crate::trainer::Trainer;

/// A player's strength in one year is measured on this many games.
pub(super) const GAMES_OF_PLAYER: usize = 6;

/// One person's part in one game.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub(super) record: &'a Record,
    color: Color,
    pub(super) year: Option<u16>,
}

impl Side<'_> {
    /// The person's margin at the end of a whole game.
    fn margin(&self) -> f64 {
        let end = self.record.game.position();
        let margin = f64::from(end.board.final_margin().get());
        if end.side() == self.color { margin } else { -margin }
    }

    /// The moves that the person has chosen among several.
    pub(super) fn turns(&self) -> impl Iterator<Item = (Position, Move)> {
        let is_choice = |(position, _): &(Position, Move)| {
            position.side() == self.color && position.legal_squares().count_ones() > 1
        };
        self.record.game.turns().skip(self.record.given_plies()).filter(is_choice)
    }
}

/// The sides that people have played. WTHOR puts the author of a program in brackets after its name.
pub(super) fn sides(games: &[Record]) -> impl Iterator<Item = Side<'_>> {
    let both = |record| Color::BOTH.map(|color| Side { record, color, year: record.year() });
    games.iter().flat_map(both).filter(|side| !side.record.name(side.color).contains('('))
}

/// Draws up to `count` players, each with [`GAMES_OF_PLAYER`] whole games of one year.
pub(super) fn draw<'a>(sides: &[Side<'a>], count: usize, rng: &mut Rng) -> Vec<Vec<Side<'a>>> {
    let mut by_player = BTreeMap::<_, Vec<_>>::new();
    for &side in sides {
        let name = side.record.name(side.color);
        if !name.is_empty() && side.record.game.position().is_over() {
            by_player.entry((name, side.year)).or_default().push(side);
        }
    }
    let mut players: Vec<_> = by_player.into_values().collect();
    players.retain(|sides| sides.len() >= GAMES_OF_PLAYER);
    rng.shuffle(&mut players);
    players.truncate(count);
    for sides in &mut players {
        rng.shuffle(sides);
        sides.truncate(GAMES_OF_PLAYER);
    }
    players
}

/// A move that a person has chosen.
pub(super) struct Choice {
    pub(super) board: Board,
    /// The legal moves, in the order of [`Board::legal_moves`].
    pub(super) candidates: Vec<Candidate>,
    /// The index of the move that was played.
    pub(super) chosen: usize,
    /// The discs that the player has given up a game.
    pub(super) strength: f64,
    /// The same without this game, which is all that may be known when its moves are predicted.
    pub(super) strength_elsewhere: f64,
}

impl Choice {
    pub(super) fn loss(&self) -> f64 {
        self.candidates[self.chosen].loss
    }
}

pub(super) struct Player {
    /// The discs given up a game.
    pub(super) strength: f64,
    /// The same for the player's opponents.
    pub(super) opponents_strength: f64,
    pub(super) choices: Vec<Choice>,
}

impl Trainer<'_> {
    /// Returns a block for each player, which has the score of each legal move at each turn.
    pub(super) fn search_players(
        &self,
        players: &[Vec<Side>],
        effort: Effort,
        out: &Path,
    ) -> Result<Vec<Vec<u8>>> {
        let turns = players.iter().flatten().flat_map(Side::turns);
        let boards: Vec<_> = turns.map(|(position, _)| position.bitboards()).collect();
        let job = format!(
            "values of all moves at depth {}, exact {}, positions {:08x}",
            effort.depth.unwrap_or_default(),
            effort.exact,
            crc32fast::hash(bytemuck::cast_slice(&boards))
        );
        self.kept_blocks(out, ".values", &job, players.len(), |searcher, number| {
            let mut bytes = Vec::new();
            for (position, _) in players[number].iter().flat_map(Side::turns) {
                let limits = effort.limits(position.empties(), None).lines(usize::MAX);
                let mut values = human::values(&searcher.run(position.board, &limits));
                values.sort_unstable();
                bytes.extend(values.iter().flat_map(|(_, score)| (score.0 as i16).to_le_bytes()));
            }
            bytes
        })
    }
}

/// The nearest strength that the model can play at.
pub(super) fn usable(strength: f64) -> f64 {
    strength.clamp((*STRENGTHS.start()).into(), (*STRENGTHS.end()).into())
}

/// Puts a player's games together with their block from [`Trainer::search_players`].
pub(super) fn judge(
    sides: &[Side],
    block: &[u8],
    model: &HumanModel,
    searcher: &mut Searcher,
) -> Result<Player> {
    let mut scores = Fields(block);
    let mut games = Vec::new();
    for side in sides {
        let mut choices = Vec::new();
        for (Position { board, .. }, played) in side.turns() {
            let valued = |choice| Ok((choice, Score(scores.take::<i16>()?.into())));
            let values: Vec<_> = board.legal_moves().map(valued).collect::<Result<_>>()?;
            let chosen = values.iter().position(|&(choice, _)| choice == played);
            choices.push(Choice {
                board,
                candidates: model.candidates(board, &values, |board| searcher.evaluate(board)),
                chosen: chosen.ok_or_else(|| error!("{played} is not a legal move"))?,
                strength: 0.0,
                strength_elsewhere: 0.0,
            });
        }
        games.push(choices);
    }
    let loss = |choices: &[Choice]| choices.iter().map(Choice::loss).sum::<f64>();
    let total: f64 = games.iter().map(|choices| loss(choices)).sum();
    let strength = total / games.len() as f64;
    for choices in &mut games {
        let elsewhere = (total - loss(choices)) / (sides.len() - 1) as f64;
        for choice in choices {
            choice.strength = usable(strength);
            choice.strength_elsewhere = usable(elsewhere);
        }
    }
    // A game starts level, so its margin is what the opponent gave up less what the player did.
    let margin = sides.iter().map(Side::margin).sum::<f64>() / sides.len() as f64;
    Ok(Player {
        strength,
        opponents_strength: strength + margin,
        choices: games.into_iter().flatten().collect(),
    })
}
