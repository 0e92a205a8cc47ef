//! Keeps the games of a sitting in a file, and never writes over one that holds anything else.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::error::{At, Result, bail};
use crate::files;
use crate::player::data_folder;
use crate::record::{self, Record, Target, Writer};

/// In the data folder: names the file that was saved last.
const POINTER: &str = "last-game";

pub(crate) struct Archive {
    pub(super) path: PathBuf,
    /// Whether the name is ours to choose.
    automatic: bool,
    announced: bool,
}

fn fresh_path() -> Result<PathBuf> {
    let folder = data_folder()?.join("games");
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    Ok(folder.join(format!("{}-{}.ggf", now.as_millis(), std::process::id())))
}

fn read(path: &Path) -> Result<Vec<Record>> {
    record::read_file(path)?.collect()
}

impl Archive {
    /// The place to save to, and the games to carry on from it. `opened` is a game from a file.
    pub(crate) fn open(
        save: Option<PathBuf>,
        resume: bool,
        opened: Option<&Record>,
    ) -> Result<(Self, Vec<Record>)> {
        let automatic = save.is_none();
        let path = match save {
            Some(path) => path,
            None if resume => match std::fs::read_to_string(data_folder()?.join(POINTER)) {
                Ok(path) => path.into(),
                Err(_) => bail!("there is no saved game to resume"),
            },
            None => fresh_path()?,
        };
        let occupied = std::fs::metadata(&path).is_ok_and(|metadata| metadata.len() > 0);
        // The game that was opened may be saved where it came from, if nothing else is there.
        let holds_opened = || {
            opened
                .is_some_and(|opened| read(&path).is_ok_and(|records| records == [opened.clone()]))
        };
        let earlier = if resume { read(&path)? } else { Vec::new() };
        if occupied && !resume && !holds_opened() {
            bail!(
                "{}: the file exists; carry it on with --resume, or name another",
                path.display()
            );
        }
        if earlier.len() > 1
            && earlier.iter().any(|record| super::Plan::of_record(record).is_none())
        {
            bail!(
                "{}: it holds games that `outflank play` did not save; open it without --resume",
                path.display()
            );
        }
        Ok((Self { path, automatic, announced: false }, earlier))
    }

    pub(super) fn is_automatic(&self) -> bool {
        self.automatic
    }

    pub(super) fn save(&mut self, records: &[Record]) -> Result<()> {
        if let Some(folder) = self.path.parent().filter(|_| self.automatic) {
            std::fs::create_dir_all(folder).at(folder.display())?;
        }
        files::write_atomically(&self.path, |output| {
            let mut writer = Writer::new(output, Target::for_game_in(&self.path))?;
            records.iter().try_for_each(|record| writer.write(record)?)
        })?;
        if !std::mem::replace(&mut self.announced, true)
            && let Err(cause) = self.announce()
        {
            log::warn!("--resume will not find this game: {cause}");
        }
        Ok(())
    }

    fn announce(&self) -> Result<()> {
        let folder = data_folder()?;
        std::fs::create_dir_all(&folder)?;
        files::save(
            &folder.join(POINTER),
            std::path::absolute(&self.path)?.to_string_lossy().as_bytes(),
        )
    }
}
