//! Drives the built program and the library as their users do.

mod analysis;
mod annotations;
mod archives;
mod book;
mod clients;
mod coach;
mod command_line;
mod explorer;
mod json;
mod library;
mod long_jobs;
mod long_proofs;
mod match_files;
mod matches;
mod pasted;
mod pitfalls;
mod play;
mod protocols;
mod records;
mod release_0_2_0;
mod review;
mod saving;
mod scripted;
mod seeds;
mod server;
mod shared_data;
mod stored_files;
mod support;
mod training;
mod warnings;
#[cfg(windows)]
mod windows;
mod writing;
