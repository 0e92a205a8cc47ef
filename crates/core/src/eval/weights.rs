//! The weights file, and the copy of one that is built into the program.

use std::sync::Arc;

use super::errors::Errors;
use super::network::{Dimensions, Network};
use super::ordering::Ordering;
use super::{Features, Store, version1, version2};
use crate::binary::{self, Fields, Format};
use crate::cpu::{Bytes, Kernel};
use crate::error::Result;
use crate::rules::{Board, Score};

pub const FORMAT: Format = Format { name: "weights", magic: b"OFWEIGHT", version: 3 };
const VERSION_2: Format = Format { version: 2, ..FORMAT };
const VERSION_1: Format = Format { version: 1, ..FORMAT };
/// An estimate stays short of a wipe-out, so that a real one is preferred.
const LARGEST_ESTIMATE: i32 = 64 * Score::DISC - 1;

/// What the evaluation makes of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Estimate {
    /// The mover's expected margin.
    pub score: Score,
    /// How uncertain the score is: the logarithm of its expected error over the usual one. A factor
    /// of e counts as [`Self::E_FOLD`].
    pub spread: i8,
}

impl Estimate {
    pub const E_FOLD: i32 = 64;
}

/// The network of any version of the file.
pub enum Evaluation {
    Current(Network),
    Version2(version2::Network),
    Version1(version1::Network),
}

impl Evaluation {
    /// `moves` are the mover's and the opponent's.
    #[inline(always)]
    pub fn of(
        &self,
        kernel: impl Kernel,
        board: Board,
        features: &Features,
        moves: [u64; 2],
    ) -> Estimate {
        let [score, spread] = match self {
            Self::Current(network) => network.evaluate(kernel, board, features, moves),
            Self::Version2(network) => network.evaluate(board, moves),
            Self::Version1(network) => [network.evaluate(board, moves), 0],
        };
        Estimate {
            score: Score(score.clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE)),
            spread: spread.clamp(-127, 127) as i8,
        }
    }
}

pub struct Weights {
    pub evaluation: Evaluation,
    pub ordering: Box<Ordering>,
    pub errors: Box<Errors>,
}

impl Weights {
    /// Weights that know nothing: the start of training.
    pub fn unfitted() -> Result<Self> {
        Ok(Self {
            evaluation: Evaluation::Current(Network::zeroed(Dimensions::DEFAULT)?),
            ordering: Ordering::unfitted(),
            errors: Errors::unfitted(),
        })
    }

    /// The built-in weights. They are parsed once, and all engines share them.
    #[cfg(feature = "built-in-weights")]
    pub fn built_in() -> Result<Arc<Self>> {
        static BUILT_IN: std::sync::OnceLock<Arc<Weights>> = std::sync::OnceLock::new();
        if let Some(weights) = BUILT_IN.get() {
            return Ok(Arc::clone(weights));
        }
        // A lack of memory is not remembered, so that a later call can succeed.
        let weights = Self::parse(outflank_built_in_weights::BYTES, Store::built_in)?;
        Ok(Arc::clone(BUILT_IN.get_or_init(|| Arc::new(weights))))
    }

    /// Always fails, since this build has no built-in weights.
    #[cfg(not(feature = "built-in-weights"))]
    pub fn built_in() -> Result<Arc<Self>> {
        Err(crate::Error::new("no weights are built in: give some to `Options::loaded_weights`"))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::parse(bytes, |rows| Store::of(rows.iter().copied(), rows.len()))
    }

    /// Like [`Self::from_bytes`], but the rows stay in the memory of `file`. A browser never gets
    /// memory back, so a copy would double what each of its workers needs.
    #[cfg(target_family = "wasm")]
    pub fn within(file: Vec<u8>) -> Result<Self> {
        let mut range = 0..0;
        let mut weights = Self::parse(&file, |rows| {
            let start = rows.as_ptr().addr() - file.as_ptr().addr();
            range = start..start + size_of_val(rows);
            Ok(Store::default())
        })?;
        if let Evaluation::Current(Network { store, .. })
        | Evaluation::Version2(version2::Network { store, .. }) = &mut weights.evaluation
        {
            *store = Store::in_pages(crate::platform::Pages::within(file, range));
        }
        Ok(weights)
    }

    fn parse<'a>(bytes: &'a [u8], keep: impl FnOnce(&'a [Bytes]) -> Result<Store>) -> Result<Self> {
        let is_its_format = |format: &Format| bytes.starts_with(&format.header());
        let format = [VERSION_1, VERSION_2].into_iter().find(is_its_format).unwrap_or(FORMAT);
        let mut fields = Fields(format.body(bytes)?);
        let network = fields.block()?;
        let evaluation = match format.version {
            1 => Evaluation::Version1(version1::Network::from_bytes(network)?),
            2 => Evaluation::Version2(version2::Network::from_bytes(network, keep)?),
            _ => Evaluation::Current(Network::from_bytes(network, keep)?),
        };
        let ordering = Ordering::from_bytes(fields.block()?)?;
        let mut errors = fields.block()?.to_vec();
        if format.version == 1 {
            errors.resize(errors.len() + Errors::OPTIMISM_LEN, 0);
        }
        let mut errors_fields = Fields(&errors);
        let errors = Box::new(Errors::read(&mut errors_fields)?);
        errors_fields.finish()?;
        fields.finish()?;
        Ok(Self { evaluation, ordering, errors })
    }

    /// The file, in the version that the network belongs to.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut errors = Vec::new();
        self.errors.write(&mut errors);
        let (format, network) = match &self.evaluation {
            Evaluation::Current(network) => (FORMAT, network.to_bytes()),
            Evaluation::Version2(network) => (VERSION_2, network.to_bytes()),
            Evaluation::Version1(network) => {
                errors.truncate(errors.len() - Errors::OPTIMISM_LEN);
                (VERSION_1, network.to_bytes())
            }
        };
        let blocks = [network, self.ordering.to_bytes(), errors].map(|part| binary::block(&part));
        [format.header(), blocks.concat()].concat()
    }

    /// Puts the rows in place now, so that no search waits for them.
    pub fn prepare(&self) {
        if let Evaluation::Current(network) = &self.evaluation {
            network.store.rows();
        }
    }

    /// A checksum by which a job can tell these weights from others.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(&self.to_bytes()[Format::HEADER_LEN + 8..])
    }
}
