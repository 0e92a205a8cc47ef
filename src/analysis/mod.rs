//! The inputs of `solve`, `analyze`, `review` and `explore`, and the files that hold their rows.

pub(crate) mod agreement;
pub(crate) mod earlier;
pub(crate) mod input;
pub(crate) mod job_record;
pub(crate) mod piped;
pub(crate) mod proof_folder;
pub(crate) mod sink;
mod timed_input;
