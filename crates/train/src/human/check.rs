//! Tests a model of human play: how often it predicts a move, and how much it gives up in play.

use std::ops::RangeInclusive;
use std::path::Path;

use outflank_core::batch;
use outflank_core::error::Result;
use outflank_core::rules::Board;
use outflank_core::search::{Limits, Searcher};
use outflank_core::statistics::{rng_for, weighted_choice};
use outflank_study::human::{self, HumanModel};
use outflank_study::review::Phase;

use super::people::{Choice, GAMES_OF_PLAYER, Player, usable};
use crate::trainer::Trainer;

/// The empties before moves 11 to 44. Earlier moves are learnt by heart, and later ones counted out.
const PREDICTED: RangeInclusive<u32> = 17..=50;
/// The people are divided by their strength into this many groups of equal size.
const GROUPS: usize = 5;

/// The discs given up in each [`Phase`].
type Losses = [f64; 3];

fn is_predicted(choice: &&Choice) -> bool {
    PREDICTED.contains(&choice.board.empties())
}

/// The index of the move that the model thinks likeliest.
fn prediction(model: &HumanModel, choice: &Choice) -> usize {
    let Choice { board, candidates, strength_elsewhere, .. } = choice;
    let chances = model.blend.chances(board.empties(), candidates, *strength_elsewhere);
    (0..chances.len()).max_by(|&a, &b| chances[a].total_cmp(&chances[b])).unwrap_or_default()
}

/// Plays a game between two strengths, and returns what each side gives up in it. Each turn counts
/// with its expected loss, which varies less than the loss of the move that is drawn.
fn play(
    model: &HumanModel,
    strengths: [f64; 2],
    searcher: &mut Searcher,
    seed: u64,
) -> [Losses; 2] {
    let mut rng = rng_for(seed, 0);
    let mut losses = [Losses::default(); 2];
    let mut board = Board::START;
    for side in [0, 1].into_iter().cycle() {
        let values = human::values(&searcher.run(board, &model.limits(board.empties())));
        let candidates = model.candidates(board, &values, |board| searcher.evaluate(board));
        let chances = model.blend.chances(board.empties(), &candidates, strengths[side]);
        let expected: f64 = candidates.iter().zip(&chances).map(|(it, p)| it.loss * p).sum();
        losses[side][Phase::at(board.empties()) as usize] += expected;
        let options = chances.iter().zip(&values).map(|(chance, it)| (chance.ln(), it.0));
        let Some(played) = weighted_choice(options, &mut rng) else { break };
        board = board.play_unchecked(played);
    }
    losses
}

/// What the people of a group give up in a game.
fn mean_losses(group: &[&Player]) -> Losses {
    let games = (group.len() * GAMES_OF_PLAYER) as f64;
    let mut losses = Losses::default();
    for choice in group.iter().flat_map(|player| &player.choices) {
        losses[Phase::at(choice.board.empties()) as usize] += choice.loss() / games;
    }
    losses
}

impl Trainer<'_> {
    /// A table of how often the model and the engine at each depth have the move that was played.
    pub(super) fn compare_moves(
        &self,
        model: &HumanModel,
        players: &[Player],
        deepest: u32,
        out: &Path,
    ) -> Result<String> {
        let depths: Vec<u32> = (1..=deepest).filter(|it| *it < 4 || it % 2 == 0).collect();
        let choices: Vec<_> =
            players.iter().flat_map(|it| &it.choices).filter(is_predicted).collect();
        let boards: Vec<_> = choices.iter().map(|it| [it.board.mover, it.board.opponent]).collect();
        let checksum = crc32fast::hash(bytemuck::cast_slice(&boards));
        let job = format!("best moves up to depth {deepest}, positions {checksum:08x}");
        let blocks = self.kept_blocks(out, ".best", &job, choices.len(), |searcher, number| {
            let board = choices[number].board;
            let index_of_best = |&depth: &u32| {
                let best = searcher.run(board, &Limits::default().depth(depth)).best_move();
                board.legal_moves().take_while(|&choice| Some(choice) != best).count() as u8
            };
            depths.iter().map(index_of_best).collect()
        })?;

        let row = |name: &str, guess: &dyn Fn(usize) -> usize| {
            let hits = (0..choices.len()).filter(|&at| guess(at) == choices[at].chosen).count();
            format!("{name:<22} {:>5.1}%\n", 100.0 * hits as f64 / choices.len().max(1) as f64)
        };
        let mut table = format!("Moves 11 to 44 in the test years: {} choices\n", choices.len());
        table += &row("the model", &|at| prediction(model, choices[at]));
        for (column, depth) in depths.iter().enumerate() {
            table += &row(&format!("best move at depth {depth}"), &|at| blocks[at][column].into());
        }
        Ok(table)
    }

    /// A table of what people of each strength give up in each phase, beside what the model does in
    /// `games` games. The losses depend on the opponent too. So in each game the model takes the
    /// strength of one of those people, and plays against the strength of that person's opponents.
    pub(super) fn compare_losses(
        &self,
        model: &HumanModel,
        players: &[Player],
        games: u64,
    ) -> Result<String> {
        let mut ranked: Vec<_> = players.iter().collect();
        ranked.sort_by(|a, b| a.strength.total_cmp(&b.strength));
        let mut table = String::from(
            "Discs given up a game\n\
             strength  games    opening       midgame       endgame\n\
             \x20                people model  people model  people model\n",
        );
        let progress = self.counter("playing");
        for (number, group) in (0..).zip(ranked.chunks(ranked.len().div_ceil(GROUPS))) {
            let play_game = |searcher: &mut Searcher, game: u64| {
                let player = group[(game * group.len() as u64 / games) as usize];
                let mut strengths = [player.strength, player.opponents_strength].map(usable);
                let side = (game % 2) as usize;
                strengths.rotate_left(side);
                play(model, strengths, searcher, number * games + game)[side]
            };
            let mut own = Losses::default();
            let mut done = number * games;
            batch::in_order(&self.setup, 0..games, play_game, |losses| {
                own.iter_mut().zip(losses).for_each(|(sum, loss)| *sum += loss / games as f64);
                done += 1;
                progress(done, GROUPS as u64 * games);
                Ok(())
            })?;
            let theirs = mean_losses(group);
            let strength: f64 = theirs.iter().sum();
            table += &format!("{strength:>8.0} {:>6}", group.len() * GAMES_OF_PLAYER);
            table.extend(theirs.iter().zip(own).map(|(a, b)| format!("  {a:>6.1} {b:>5.1}")));
            table += "\n";
        }
        Ok(table)
    }
}
