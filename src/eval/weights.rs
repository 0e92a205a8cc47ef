//! The weights file, and the copy of one that is built into the program.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::errors::Errors;
use super::network::{Dimensions, Network};
use super::ordering::Ordering;
use super::{Features, version1};
use crate::cpu::{Bytes, Kernel};
use crate::error::{At, Result};
use crate::files::{self, Fields, Format};
use crate::rules::{Board, Score};

pub(crate) const FORMAT: Format = Format { name: "weights", magic: b"OFWEIGHT", version: 2 };
const VERSION_1: Format = Format { version: 1, ..FORMAT };
const LARGEST_FILE: usize = 512 << 20;
/// An estimate stays short of a wipe-out, so that a real one is preferred.
const LARGEST_ESTIMATE: i32 = 64 * Score::DISC - 1;

/// What the evaluation makes of a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Estimate {
    /// The mover's expected margin.
    pub(crate) score: Score,
    /// The expected error, as the logarithm of its ratio to the usual one, in [`Self::E_FOLD`]s.
    pub(crate) spread: i8,
}

impl Estimate {
    pub(crate) const E_FOLD: i32 = 64;
}

/// The network of either version of the file.
pub(crate) enum Evaluation {
    Current(Network),
    Version1(Box<version1::Network>),
}

impl Evaluation {
    /// `moves` are the mover's and the opponent's.
    #[inline(always)]
    pub(crate) fn of(
        &self,
        kernel: impl Kernel,
        board: Board,
        features: &Features,
        moves: [u64; 2],
    ) -> Estimate {
        let [score, spread] = match self {
            Self::Current(network) => network.evaluate(kernel, board, features.indices(), moves),
            Self::Version1(network) => [network.evaluate(board, moves), 0],
        };
        Estimate {
            score: Score(score.clamp(-LARGEST_ESTIMATE, LARGEST_ESTIMATE)),
            spread: spread.clamp(-127, 127) as i8,
        }
    }
}

pub(crate) struct Weights {
    pub(crate) evaluation: Evaluation,
    pub(crate) ordering: Box<Ordering>,
    pub(crate) errors: Box<Errors>,
}

impl Weights {
    /// Weights that know nothing: the start of training.
    pub(crate) fn unfitted() -> Self {
        Self {
            evaluation: Evaluation::Current(Network::zeroed(Dimensions::DEFAULT)),
            ordering: Ordering::unfitted(),
            errors: Errors::unfitted(),
        }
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
            None => Self::parse(include_bytes!("../../assets/weights.bin"), Cow::Borrowed)
                .at("built-in weights"),
        }
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::parse(bytes, |rows| rows.to_vec().into())
    }

    fn parse<'a>(
        bytes: &'a [u8],
        keep: impl FnOnce(&'a [Bytes]) -> Cow<'static, [Bytes]>,
    ) -> Result<Self> {
        let is_version_1 = bytes.starts_with(&VERSION_1.header());
        let mut fields = Fields(if is_version_1 { VERSION_1 } else { FORMAT }.body(bytes)?);
        let evaluation = match is_version_1 {
            true => Evaluation::Version1(table(fields.block()?)?),
            false => Evaluation::Current(Network::from_bytes(fields.block()?, keep)?),
        };
        let (ordering, mut errors) = (table(fields.block()?)?, fields.block()?.to_vec());
        if is_version_1 {
            errors.resize(errors.len() + size_of::<Errors>() - Errors::VERSION_1_LEN, 0);
        }
        let weights = Self { evaluation, ordering, errors: table(&errors)? };
        fields.finish()?;
        Ok(weights)
    }

    /// The file, in the version that the network belongs to.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        use bytemuck::bytes_of;
        let errors = bytes_of(&*self.errors);
        let (format, network, errors) = match &self.evaluation {
            Evaluation::Current(network) => (FORMAT, network.to_bytes(), errors),
            Evaluation::Version1(network) => {
                (VERSION_1, bytes_of(&**network).to_vec(), &errors[..Errors::VERSION_1_LEN])
            }
        };
        let parts = [&network, bytes_of(&*self.ordering), errors];
        [format.header(), parts.map(files::block).concat()].concat()
    }

    pub(crate) fn prepare(&self) {
        if let Evaluation::Current(network) = &self.evaluation {
            network.prepare();
        }
    }

    /// Tells these weights from others.
    pub(crate) fn checksum(&self) -> u32 {
        crc32fast::hash(&self.to_bytes()[Format::HEADER_LEN + 8..])
    }
}

fn table<T: bytemuck::Pod>(bytes: &[u8]) -> Result<Box<T>> {
    let (mut table, mut fields) = (bytemuck::zeroed_box::<T>(), Fields(bytes));
    fields.fill(std::slice::from_mut(&mut *table))?;
    fields.finish()?;
    Ok(table)
}
