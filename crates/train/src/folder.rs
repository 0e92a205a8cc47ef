//! The folder of a run, and the history that it keeps.
//!
//! | File | Holds |
//! |---|---|
//! | `history` | The result of each finished generation: the only record of the run's progress |
//! | `N.weights` | Generation N's network, kept or not. By default the next fit starts from it |
//! | `best.weights` | A copy of the latest network that won its test, which plays the games |
//! | `N.games`, `N-H.games` | Games for generation N, and those that helper H added |

use std::fs;
use std::path::{Path, PathBuf};

use outflank_core::binary::Format;
use outflank_core::error::{At, Error, Result};
use serde::{Deserialize, Serialize};

use super::journal;

pub(super) const HISTORY: Format =
    Format { name: "training history", magic: b"OFTRAIN\0", version: 1 };

/// The endings of the files that a generation needs only until it is finished.
pub(super) const SCRATCH: [&str; 6] =
    [".broad-model", ".broad-network", ".model", ".network", ".candidate", ".match"];

/// How a generation did in its test against the best weights before it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Generation {
    /// The generation's number, from 1.
    pub number: u64,
    /// How many games its network was fitted to.
    pub games: u64,
    /// Its share of the points.
    pub score: f64,
    /// The difference in strength that the score suggests.
    pub elo: f64,
    /// The ends of the 95% interval of `elo`. Histories of release 0.2.0 have none.
    #[serde(default)]
    pub elo_interval: Option<[f64; 2]>,
    /// Its mean margin.
    pub discs: f64,
    /// Whether its network became the new best.
    pub kept: bool,
}

impl Generation {
    /// JSON has no infinity, so an unbounded Elo is given as this, with its sign.
    pub const LARGEST_ELO: f64 = 9999.0;
}

pub(super) struct Folder<'a>(pub(super) &'a Path);

impl Folder<'_> {
    pub(super) fn file(&self, number: u64, suffix: &str) -> PathBuf {
        self.0.join(format!("{number}{suffix}"))
    }

    pub(super) fn history_file(&self) -> PathBuf {
        self.0.join("history")
    }

    pub(super) fn copy_of_best(&self) -> PathBuf {
        self.0.join("best.weights")
    }

    pub(super) fn history(&self) -> Result<Vec<Generation>> {
        let path = self.history_file();
        let read = || -> Result<_> {
            let bytes = fs::read(&path)?;
            let blocks = journal::blocks(&HISTORY, &bytes)?.into_iter().skip(1);
            blocks.map(|block| serde_json::from_slice(block).map_err(Error::new)).collect()
        };
        read().at(path.display())
    }

    /// The weights of the last generation that was kept.
    pub(super) fn best(&self, history: &[Generation]) -> PathBuf {
        let best = history.iter().rfind(|generation| generation.kept);
        self.file(best.map_or(0, |generation| generation.number), ".weights")
    }

    /// The files that are there already, and that a run would replace or delete.
    pub(super) fn files_at_risk(&self) -> Result<Vec<PathBuf>> {
        let is_at_risk = |name: &str| {
            let suffix = name.trim_start_matches(|c: char| c.is_ascii_digit());
            let is_numbered = suffix.len() < name.len();
            let is_written = SCRATCH.contains(&suffix) || suffix == ".weights";
            name == "best.weights" || is_numbered && is_written && name != "0.weights"
        };
        self.files_named(is_at_risk)
    }

    /// The files of games for the `window` generations up to `last`.
    pub(super) fn games(&self, last: u64, window: u64) -> Result<Vec<PathBuf>> {
        let age = |name: &str| {
            let number: u64 = name.strip_suffix(".games")?.split('-').next()?.parse().ok()?;
            last.checked_sub(number)
        };
        self.files_named(|name| age(name).is_some_and(|age| age < window))
    }

    /// The files in the folder whose names pass `is_wanted`, sorted. Empty files are left out, such
    /// as one that a helper has only just created.
    fn files_named(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for entry in fs::read_dir(self.0).at(self.0.display())? {
            let entry = entry?;
            if entry.file_name().to_str().is_some_and(&is_wanted) && entry.metadata()?.len() > 0 {
                paths.push(entry.path());
            }
        }
        paths.sort();
        Ok(paths)
    }
}
