//! The results of searches, reviews and explorations as JSON, CSV and tables.
//!
//! The service answers with the same objects that the command line prints.

pub mod explorer;
pub mod html;
pub mod positions;
pub mod review;
pub mod season;
mod source;
pub mod summary;
mod values;
pub mod windows;

pub use source::Source;
pub use values::{Style, flatten, names, number};
pub(crate) use values::{joined, results};
