//! Makes the weights from nothing: self-play, labelling, fitting, quantising and calibration.
//!
//! Every step is seeded, and gives the same result on any number of threads.

pub(crate) mod calibrate;
pub(crate) mod fit;
pub(crate) mod games;
pub(crate) mod journal;
pub(crate) mod model;
pub(crate) mod ordering;
pub(crate) mod proofs;
pub(crate) mod quantise;
pub(crate) mod report;
pub(crate) mod selfplay;
pub(crate) mod starts;
