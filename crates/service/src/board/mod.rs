//! A game as the board in the browser works on it.
//!
//! A [`Document`] keeps what was played apart from the variations and notes around it. It changes
//! only by an [`Edit`], which names its place by the moves that lead there. So the edits of several
//! clients can be applied in any order, and none overwrites another.

mod branch;
mod comment;
mod document;
mod edit;
mod play;
mod stored;
mod view;

pub(crate) use document::{Document, with_notes};
pub(crate) use edit::{Context, Edit};
pub(crate) use play::check_margin;
pub(crate) use stored::{load, state};
pub(crate) use view::view;
