//! The network of [`outflank_core::eval::network`] as it is fitted, and its file.

use std::path::Path;

use bytemuck::{bytes_of, cast_slice, cast_slice_mut};
use outflank_core::binary::Format;
use outflank_core::cpu::Words;
use outflank_core::error::{At, Result};
use outflank_core::eval::network::{Dimensions, HEADS};
use outflank_core::platform::Pages;
use outflank_records::files;

use super::head::Head;

pub(super) const FORMAT: Format = Format { name: "model", magic: b"OFMODEL\0", version: 3 };
const LARGEST_FILE: usize = 1 << 30;

/// The integer that stands for 1.0 in a row. 16-bit rows need half the memory traffic of floats.
pub(super) const ROW_SCALE: f32 = 8192.0;

/// One set of rows, with the heads that use it. Each set is trained independently.
pub(super) struct Set {
    rows: Pages,
    pub(super) first_head: usize,
    pub(super) heads: Vec<Head>,
    /// A running mean of the squared gradient of a lane.
    pub(super) square: f32,
}

impl Set {
    /// The rows, ordered by block and then by index.
    pub(super) fn rows(&self) -> &[Words] {
        cast_slice(self.rows.bytes())
    }

    pub(super) fn parts_mut(&mut self) -> (&mut [Words], &mut [Head]) {
        (cast_slice_mut(self.rows.bytes_mut()), &mut self.heads)
    }
}

/// The weights and all that the optimiser needs to carry on.
pub(crate) struct Model {
    pub(super) dimensions: Dimensions,
    /// Identifies the data and settings, so that only the same job is resumed.
    pub(super) job: u32,
    pub(super) rounds_done: u64,
    pub(super) sets: Vec<Set>,
}

impl Model {
    /// A model whose rows are zero, so that a pattern which is never seen has no effect.
    pub(super) fn new(dimensions: Dimensions, head: impl Fn(usize) -> Head) -> Result<Self> {
        let set = |set| {
            let own = || (0..HEADS).filter(move |&head| dimensions.set_of(head) == set);
            Ok(Set {
                rows: Pages::zeroed(dimensions.set_len() * size_of::<Words>(), "the model")?,
                first_head: own().next().unwrap_or_default(),
                heads: own().map(&head).collect(),
                square: 0.0,
            })
        };
        let sets = (0..dimensions.sets()).map(set).collect::<Result<_>>()?;
        Ok(Self { dimensions, job: 0, rounds_done: 0, sets })
    }

    /// A model with random heads. They all start alike, so that they pull the shared rows the same
    /// way. It has the width of `dimensions`, but only one set of rows until it is [split](Self::split).
    pub(crate) fn random(dimensions: Dimensions, seed: u64) -> Result<Self> {
        let one_set = Dimensions::new(dimensions.width(), 1)?;
        Self::new(one_set, |_| Head::random(dimensions.inlets(), seed))
    }

    /// A model with the same heads, in which each set is a copy of this one's only set.
    pub(super) fn split(&self, dimensions: Dimensions) -> Result<Self> {
        let common = &self.sets[0];
        let mut sets = Self::new(dimensions, |head| common.heads[head].clone())?.sets;
        for set in &mut sets {
            set.parts_mut().0.copy_from_slice(common.rows());
        }
        Ok(Self { dimensions, sets, ..*self })
    }

    pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
        files::read_limited(path, LARGEST_FILE)
    }

    pub(super) fn load(path: &Path) -> Result<Self> {
        Self::from_bytes(&Self::read(path)?).at(path.display())
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut fields = FORMAT.unseal(bytes)?;
        let dimensions = Dimensions::read(&mut fields)?;
        let mut model = Self::new(dimensions, |_| Head::zeroed(dimensions.inlets()))?;
        model.job = fields.take()?;
        model.rounds_done = fields.take()?;
        for set in &mut model.sets {
            set.square = fields.take()?;
            fields.fill(set.rows.bytes_mut())?;
            for head in &mut set.heads {
                head.seen = fields.take()?;
                head.usual_error = fields.take()?;
                for part in head.inlets.iter_mut().flat_map(|inlet| inlet.parts_mut()) {
                    *part = fields.take()?;
                }
                for part in head.outlet.parts_mut() {
                    *part = fields.take()?;
                }
            }
        }
        fields.finish()?;
        Ok(model)
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let dimensions = self.dimensions.to_bytes();
        let mut parts = vec![&dimensions[..], bytes_of(&self.job), bytes_of(&self.rounds_done)];
        for set in &self.sets {
            parts.extend([bytes_of(&set.square), set.rows.bytes()]);
            for head in &set.heads {
                parts.extend([bytes_of(&head.seen), bytes_of(&head.usual_error)]);
                parts.extend(head.inlets.iter().flat_map(|inlet| inlet.parts()).map(bytes_of));
                parts.extend(head.outlet.parts().map(bytes_of));
            }
        }
        FORMAT.seal(&parts)
    }
}
