//! Keeps the board's saved games, its reviews and the coach's progress in the data folder.

use std::any::Any;
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use outflank_core::error::{At, Result};
use outflank_records::files::{self, Destination};
use outflank_service::{Folder, Listed, Storage};

use crate::data_folder::{data_folder, reviews_path};
use crate::review::ReviewFolder;

pub(super) struct BoardFolder;

fn folder_path(folder: Folder) -> Result<PathBuf> {
    let data = data_folder()?;
    Ok(match folder {
        Folder::Saved => data.join("board"),
        Folder::Discarded => data.join("board").join("discarded"),
        Folder::Reviews => reviews_path()?,
        Folder::Coach => data.join("coach"),
    })
}

fn create_folder(folder: Folder) -> Result<PathBuf> {
    let path = folder_path(folder)?;
    fs::create_dir_all(&path).at(path.display())?;
    Ok(path)
}

fn path(folder: Folder, name: &str) -> Result<PathBuf> {
    Ok(match folder {
        // The prefix keeps a name such as `con` from being taken for a device on Windows.
        Folder::Saved | Folder::Discarded => folder_path(folder)?.join(format!("game-{name}.json")),
        Folder::Reviews => ReviewFolder::new(reviews_path()?).path(name),
        Folder::Coach => folder_path(folder)?.join(format!("{name}.json")),
    })
}

impl Storage for BoardFolder {
    fn location(&self, folder: Folder) -> Result<String> {
        Ok(folder_path(folder)?.display().to_string())
    }

    fn place(&self, folder: Folder, name: &str) -> String {
        path(folder, name).map_or(name.into(), |path| path.display().to_string())
    }

    fn lock(&self) -> Result<Box<dyn Any>> {
        let folder = create_folder(Folder::Saved)?;
        let file = File::create(folder.join(".lock")).at(folder.display())?;
        // On a file system without locks, games are saved all the same.
        file.lock().ok();
        Ok(Box::new(file))
    }

    fn list(&self, folder: Folder) -> Result<Vec<Listed>> {
        let describe = |entry: fs::DirEntry| {
            let file_name = entry.file_name().into_string().ok()?;
            let name = file_name.strip_prefix("game-")?.strip_suffix(".json")?.to_owned();
            let time = entry.metadata().ok()?.modified().ok()?;
            Some(Listed { name, modified: time.duration_since(UNIX_EPOCH).unwrap_or_default() })
        };
        // The folder does not exist until a game has been put in it.
        let Ok(entries) = fs::read_dir(folder_path(folder)?) else { return Ok(Vec::new()) };
        Ok(entries.flatten().filter_map(describe).collect())
    }

    fn contains(&self, folder: Folder, name: &str) -> bool {
        path(folder, name).is_ok_and(|path| path.exists())
    }

    fn read(&self, folder: Folder, name: &str, limit: usize) -> Result<Vec<u8>> {
        files::read_limited(&path(folder, name)?, limit)
    }

    fn write(&self, folder: Folder, name: &str, bytes: &[u8]) -> Result<()> {
        create_folder(folder)?;
        Destination::new(path(folder, name)?).force(true).save(bytes)
    }

    fn rename(&self, from: (Folder, &str), to: (Folder, &str)) -> Result<()> {
        create_folder(to.0)?;
        let source = path(from.0, from.1)?;
        fs::rename(&source, path(to.0, to.1)?).at(source.display())
    }
}
