//! Where the program saves games and what it has learnt.

use std::path::PathBuf;

use outflank_core::error::{Result, error};

/// The folder that `OUTFLANK_DATA` names, or else ours in the system's folder for users' data.
pub fn data_folder() -> Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("OUTFLANK_DATA").filter(|path| !path.is_empty()) {
        return Ok(chosen.into());
    }
    let system =
        dirs::data_dir().ok_or_else(|| error!("there is no data folder: set OUTFLANK_DATA"))?;
    Ok(system.join("outflank"))
}

/// The folder of the reviews that the command line, the board and Python keep for a season.
pub fn reviews_path() -> Result<PathBuf> {
    Ok(data_folder()?.join("reviews"))
}
