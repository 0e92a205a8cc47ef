//! The opening book that is built into the Outflank engine for Othello (Reversi).
//!
//! It has a crate of its own so that it is compiled once, and can be left out.

/// The content of a packed book's file.
pub static BYTES: &[u8] = include_bytes!("../book.bin");
