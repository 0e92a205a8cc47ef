//! The rules of Othello, and the basic types: squares, boards, games and scores.

mod board;
mod game;
mod perft;
mod position;
mod score;
mod square;
pub(crate) mod stability;
mod symmetry;
mod units;

pub use board::Board;
pub use game::Game;
pub(crate) use perft::perft;
pub use position::{Color, IllegalMove, Position};
pub use score::{Discs, Score, Scoring};
pub use square::around;
pub use square::{Move, Square, Squares};
pub use symmetry::Symmetry;

pub use crate::cpu::CORNERS;
