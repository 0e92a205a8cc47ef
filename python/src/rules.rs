//! Positions, moves and games as they cross to Python, and the rules on them.

use outflank::{Color, Discs, Error, Game, Move, Position, Scoring, Square, Symmetry};
use pyo3::prelude::*;

use crate::failure::Result;

/// The mover's discs, the opponent's, and whether the mover is Black.
pub(crate) type Raw = (u64, u64, bool);
/// A start, and the actions from it.
pub(crate) type RawGame = (Raw, Vec<u8>);

const PASS: u8 = 64;
pub(crate) const ACTIONS: usize = 65;

fn checked((mover, opponent, is_black): Raw) -> std::result::Result<Position, Error> {
    let side = if is_black { Color::Black } else { Color::White };
    Position::from_bitboards(mover, opponent, side)
        .ok_or_else(|| Error::new("a square holds a disc of each side"))
}

pub(crate) fn position(raw: Raw) -> Result<Position> {
    Ok(checked(raw)?)
}

/// The rows of an N x 2 array.
pub(crate) fn positions(boards: &[u8]) -> Result<Vec<Position>> {
    let rows = boards.chunks_exact(16).map(bytemuck::pod_read_unaligned::<[u64; 2]>).enumerate();
    let check = |(row, [mover, opponent]): (usize, [u64; 2])| {
        Ok(checked((mover, opponent, true)).map_err(|cause| cause.at(format_args!("row {row}")))?)
    };
    rows.map(check).collect()
}

pub(crate) fn raw(position: Position) -> Raw {
    let [mover, opponent] = position.bitboards();
    (mover, opponent, position.side() == Color::Black)
}

pub(crate) fn action(played: Move) -> u8 {
    played.square().map_or(PASS, Square::index)
}

pub(crate) fn actions(moves: &[Move]) -> Vec<u8> {
    moves.iter().copied().map(action).collect()
}

pub(crate) fn move_of(action: u8) -> Move {
    Square::from_index(action).map_or(Move::Pass, Move::Place)
}

pub(crate) fn game((start, actions): RawGame) -> Result<Game> {
    let mut game = Game::new(position(start)?);
    actions.into_iter().try_for_each(|action| game.play(move_of(action))).map_err(Error::from)?;
    Ok(game)
}

/// With its last position, which spares Python a replay.
pub(crate) fn raw_game(game: &Game) -> (RawGame, Raw) {
    ((raw(game.start()), actions(game.moves())), raw(game.position()))
}

#[pyfunction]
pub(crate) fn parse_game(text: &str) -> Result<(RawGame, Raw)> {
    Ok(raw_game(&text.parse()?))
}

#[pyfunction]
pub(crate) fn parse_move(text: &str) -> Result<u8> {
    Ok(action(text.parse()?))
}

#[pyfunction]
pub(crate) fn replay(moves: RawGame) -> Result<Vec<Raw>> {
    Ok(game(moves)?.positions().map(raw).collect())
}

#[pyfunction]
pub(crate) fn play(before: Raw, action: u8) -> Result<Raw> {
    Ok(raw(position(before)?.play(move_of(action)).map_err(Error::from)?))
}

#[pyfunction]
pub(crate) fn legal_actions(board: Raw) -> Result<Vec<u8>> {
    Ok(position(board)?.legal_moves().map(action).collect())
}

/// A byte for each action of each board.
#[pyfunction]
pub(crate) fn legal_masks(boards: &[u8]) -> Result<Vec<u8>> {
    let mask = |position: Position| {
        let mut mask = [0; ACTIONS];
        position.legal_moves().for_each(|played| mask[usize::from(action(played))] = 1);
        mask
    };
    Ok(positions(boards)?.into_iter().flat_map(mask).collect())
}

#[pyfunction]
pub(crate) fn margin(board: Raw, is_european: bool) -> Result<Option<i32>> {
    let scoring = if is_european { Scoring::European } else { Scoring::Japanese };
    Ok(position(board)?.margin(scoring).map(Discs::get))
}

#[pyfunction]
pub(crate) fn transform(board: Raw, symmetry: u8) -> Result<Raw> {
    Ok(raw(position(board)?.transformed(Symmetry::numbered(symmetry))))
}

#[pyfunction]
pub(crate) fn transform_action(played: u8, symmetry: u8) -> u8 {
    action(Symmetry::numbered(symmetry).play(move_of(played)))
}

#[pyfunction]
pub(crate) fn canonical(board: Raw) -> Result<Raw> {
    Ok(raw(position(board)?.canonical().0))
}

#[pyfunction]
pub(crate) fn board_string(board: Raw) -> Result<String> {
    Ok(position(board)?.to_string())
}

#[pyfunction]
pub(crate) fn diagram(board: Raw) -> Result<String> {
    Ok(position(board)?.diagram())
}
