//! The opening book: positions with values backed up by negamax.
//!
//! A position is stored once, as the smallest of its eight forms, so transpositions and symmetries
//! meet. Its moves are those that lead to another stored position (links), and the best of the
//! others by a search (the leaf). A position whose mover must pass is stored like any other.

pub(crate) mod edax;
mod editor;
mod file;
mod graph;
mod lesson;
mod node;

pub(crate) use editor::Editor;
pub(crate) use file::Book;
pub(crate) use graph::Graph;
pub(crate) use lesson::{Lesson, Lessons};
pub(crate) use node::Choice;

/// The depth of the search that finds a leaf.
pub(crate) const DEFAULT_DEPTH: u32 = 16;
/// How much of a game is learnt, in moves.
pub(crate) const LEARNT_PLIES: usize = 24;
