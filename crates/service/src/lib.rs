//! The JSON dialect of the Outflank engine for Othello (Reversi): requests in, answers out.
//!
//! It starts no thread, reads no clock and saves no file by itself. The program that hosts it makes
//! one [`Service`] from a [`Host`], and for each client a [`Session`] with a [`Runner`]. The
//! dialect is described in Outflank's `protocol.md`. This crate's Rust interface may change in any
//! release.

mod actions;
mod board;
mod host;
mod memory;
mod records;
mod request;
#[doc(hidden)]
pub mod rows;
mod saved_file;
mod service;
mod session;
#[cfg(test)]
mod tests;
mod worker;

#[doc(hidden)]
pub use actions::vocabulary;
pub use actions::{Queue, ReviewPart, Size, open_archive_files};
pub use host::{Folder, Host, Listed, LoadedArchive, Storage};
#[doc(hidden)]
pub use memory::MemoryStorage;
pub use records::Games;
pub use request::{LONGEST_REQUEST, Outlet};
pub use service::Service;
pub use session::{Job, Runner, Session, refusal};
pub use worker::Worker;
