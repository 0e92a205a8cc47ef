//! Everything that is fitted: the evaluation, the solver's move ordering and the ProbCut errors.
//!
//! Training borrows the definitions from here, so playing and learning cannot drift apart.

pub(crate) mod errors;
pub(crate) mod network;
pub(crate) mod ordering;
pub(crate) mod patterns;
pub(crate) mod rows;
pub(crate) mod version1;
mod weights;

pub(crate) use patterns::Features;
pub(crate) use weights::{Estimate, Evaluation, FORMAT, Weights};
