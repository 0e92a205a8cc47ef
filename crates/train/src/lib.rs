//! Makes weights: self-play, labelling, fitting, quantising and calibration.
//!
//! [`Trainer::run`] repeats these steps until it is stopped. With a seed, each step gives the same
//! result on any number of threads. A step that is killed resumes where it was.
//!
//! ```
//! # mod outflank { pub use {outflank_core::*, outflank_train as train}; }
//! use outflank::train::{Dimensions, Play, Schedule, Start, Trainer};
//! use outflank::{Engine, Options, Shard};
//!
//! let folder = tempfile::tempdir()?;
//! let [games, model, weights] = ["games", "model", "weights"].map(|name| folder.path().join(name));
//!
//! let trainer = Trainer::new(&Options::default())?.seed(7);
//! trainer.selfplay(50, Play::new(1, 6), Shard::WHOLE, &games)?;
//! trainer.fit(&[games], Start::Fresh(Dimensions::new(32, 1)?), Schedule::default(), &model)?;
//! trainer.quantise(&model, &weights)?;
//! let engine = Engine::new(&Options::default().weights(weights))?;
//! # Ok::<(), outflank::Error>(())
//! ```

mod calibrate;
mod dataset;
mod descent;
mod duel;
mod fit;
mod folder;
#[doc(hidden)]
pub mod fuzzing;
mod games;
mod generations;
mod head;
mod human;
mod journal;
mod label;
mod model;
mod ordering;
mod plan;
mod proofs;
mod quantise;
mod report;
mod scale;
mod selfplay;
mod starts;
mod trainer;
mod version1;
mod version2;

pub use fit::Schedule;
pub use folder::Generation;
pub use human::HumanPlan;
pub use outflank_core::eval::network::Dimensions;
pub use plan::Plan;
pub use selfplay::Play;
pub use trainer::{Progress, Start, Trainer};
