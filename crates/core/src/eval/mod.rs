//! Everything that is fitted: the evaluation, the solver's move ordering and the ProbCut errors.
//!
//! Training borrows the definitions from here, so playing and learning cannot drift apart.

mod access;
pub mod errors;
pub mod network;
pub mod ordering;
pub mod patterns;
pub mod rows;
mod store;
pub mod version1;
pub mod version2;
mod weights;

pub use patterns::Features;
pub use store::Store;
pub use weights::{Estimate, Evaluation, FORMAT, Weights};
