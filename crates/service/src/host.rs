//! What the program that hosts the service has to hand it: storage and a clock.

use std::any::Any;
use std::time::Duration;

use outflank_core::error::Result;
use outflank_study::archive::Archive;

/// The parts of a system that the service uses, apart from a [`Runner`](crate::Runner).
pub struct Host {
    /// Where the saved games are kept.
    pub storage: Box<dyn Storage>,
    /// Returns the time since the start of 1970.
    pub clock: fn() -> Duration,
    /// Reads the explorer's archive, if there is one. It is called at most once.
    pub read_archive: Option<Box<dyn Fn() -> LoadedArchive + Send + Sync>>,
}

/// The games for the explorer.
#[derive(Default)]
pub struct LoadedArchive {
    /// The games that could be read.
    pub games: Archive,
    /// Why the others could not.
    pub faults: Vec<String>,
}

/// A saved game, as [`Storage::list`] describes it.
pub struct Listed {
    /// What it was saved under.
    pub name: String,
    /// When it was last written, as the time since the start of 1970.
    pub modified: Duration,
}

/// The places in which files are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Folder {
    /// The user's games.
    Saved,
    /// The games that the user has discarded, which can still be restored.
    Discarded,
    /// The reviews that are kept for the coach. Any of them can be made again.
    Reviews,
    /// The coach's progress.
    Coach,
}

/// Keeps the bytes of each game, review or progress under a name of small letters, digits and hyphens.
pub trait Storage: Send + Sync {
    /// Where a folder's games are, in words for the user.
    fn location(&self, folder: Folder) -> Result<String>;

    /// Where one game is, for the start of an error message.
    fn place(&self, folder: Folder, name: &str) -> String;

    /// Keeps every other writer waiting until the returned guard is dropped.
    fn lock(&self) -> Result<Box<dyn Any>>;

    /// All games of a folder, in any order.
    fn list(&self, folder: Folder) -> Result<Vec<Listed>>;

    /// Whether a game in the folder has this name.
    fn contains(&self, folder: Folder, name: &str) -> bool;

    /// The bytes of a game. Fails if there are more than `limit`.
    fn read(&self, folder: Folder, name: &str, limit: usize) -> Result<Vec<u8>>;

    /// Saves a game whole, or leaves what was there.
    fn write(&self, folder: Folder, name: &str, bytes: &[u8]) -> Result<()>;

    /// Moves a game from one folder and name to another, which no game has.
    fn rename(&self, from: (Folder, &str), to: (Folder, &str)) -> Result<()>;
}
