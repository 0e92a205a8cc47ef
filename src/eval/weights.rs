//! The weights file, and the copy of one that is built into the program.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::errors::Errors;
use super::network::Network;
use super::ordering::Ordering;
use crate::error::{At, Result};
use crate::files::{self, Fields, Format};

const FORMAT: Format = Format { name: "weights", magic: b"OFWEIGHT", version: 1 };
const LARGEST_FILE: usize = 64 << 20;

pub(crate) struct Weights {
    pub(crate) network: Network,
    pub(crate) ordering: Box<Ordering>,
    pub(crate) errors: Box<Errors>,
}

impl Weights {
    /// Weights that know nothing: the start of training.
    pub(crate) fn unfitted() -> Result<Self> {
        Ok(Self {
            network: Network::zeroed()?,
            ordering: Ordering::unfitted(),
            errors: Errors::unfitted(),
        })
    }

    /// The weights in `path`, or the built-in ones.
    pub(crate) fn shared(path: Option<&Path>) -> Result<Arc<Self>> {
        static BUILT_IN: LazyLock<Result<Arc<Weights>>> =
            LazyLock::new(|| Weights::load(None).map(Arc::new));
        path.map_or_else(|| BUILT_IN.clone(), |path| Self::load(Some(path)).map(Arc::new))
    }

    /// A copy of the weights in `path`, or of the built-in ones.
    pub(crate) fn load(path: Option<&Path>) -> Result<Self> {
        match path {
            Some(path) => {
                Self::from_bytes(&files::read_limited(path, LARGEST_FILE)?).at(path.display())
            }
            None => {
                Self::from_bytes(include_bytes!("../../assets/weights.bin")).at("built-in weights")
            }
        }
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut fields = Fields(FORMAT.body(bytes)?);
        let weights = Self {
            network: Network::from_bytes(fields.block()?)?,
            ordering: table(fields.block()?)?,
            errors: table(fields.block()?)?,
        };
        fields.finish()?;
        Ok(weights)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let parts = [
            &self.network.to_bytes(),
            bytemuck::bytes_of(&*self.ordering),
            bytemuck::bytes_of(&*self.errors),
        ];
        [FORMAT.header(), parts.map(files::block).concat()].concat()
    }

    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        files::save(path, &self.to_bytes())
    }
}

fn table<T: bytemuck::Pod>(bytes: &[u8]) -> Result<Box<T>> {
    let (mut table, mut fields) = (bytemuck::zeroed_box::<T>(), Fields(bytes));
    fields.fill(std::slice::from_mut(&mut *table))?;
    fields.finish()?;
    Ok(table)
}
