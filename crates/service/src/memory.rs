//! Storage without a disk, for the tests and the fuzzer.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

use outflank_core::error::{Result, error};
use outflank_core::sync::locked;

use crate::host::{Folder, Listed, Storage};

/// Keeps its files until it is dropped. It is for one writer only, because `lock` does nothing.
#[derive(Default)]
pub struct MemoryStorage(Mutex<BTreeMap<(Folder, String), Vec<u8>>>);

impl Storage for MemoryStorage {
    fn location(&self, _: Folder) -> Result<String> {
        Ok("memory".into())
    }

    fn place(&self, _: Folder, name: &str) -> String {
        name.into()
    }

    fn lock(&self) -> Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }

    fn list(&self, folder: Folder) -> Result<Vec<Listed>> {
        let files = locked(&self.0);
        let names = files.keys().filter(|(own, _)| *own == folder);
        Ok(names.map(|(_, name)| Listed { name: name.clone(), modified: Duration::ZERO }).collect())
    }

    fn contains(&self, folder: Folder, name: &str) -> bool {
        locked(&self.0).contains_key(&(folder, name.into()))
    }

    fn read(&self, folder: Folder, name: &str, _limit: usize) -> Result<Vec<u8>> {
        let bytes = locked(&self.0).get(&(folder, name.into())).cloned();
        bytes.ok_or_else(|| error!("there is no {name}"))
    }

    fn write(&self, folder: Folder, name: &str, bytes: &[u8]) -> Result<()> {
        locked(&self.0).insert((folder, name.into()), bytes.into());
        Ok(())
    }

    fn rename(&self, from: (Folder, &str), to: (Folder, &str)) -> Result<()> {
        let bytes = self.read(from.0, from.1, usize::MAX)?;
        locked(&self.0).remove(&(from.0, from.1.into()));
        self.write(to.0, to.1, &bytes)
    }
}
