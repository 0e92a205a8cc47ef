//! The memory that holds a network's rows. They are read at random, so it is on huge pages.

use std::sync::{Mutex, OnceLock};

use crate::cpu::Bytes;
use crate::error::Result;
use crate::platform::Pages;
use crate::sync::locked;

/// All rows of a network, ordered by set, then by block, then by index.
#[derive(Default)]
pub struct Store {
    pages: OnceLock<Pages>,
    /// The rows that are built into the program, and the memory to which they will be copied. That
    /// is reserved at once, since a search cannot report a lack of it.
    built_in: Option<(&'static [u8], Mutex<Option<Pages>>)>,
}

impl Store {
    /// Room for `len` rows, of which the first are `rows` and the others zero.
    pub fn of(rows: impl Iterator<Item = Bytes>, len: usize) -> Result<Self> {
        let mut pages = Pages::zeroed(len * size_of::<Bytes>(), "the weights")?;
        let places = bytemuck::cast_slice_mut(pages.bytes_mut());
        places.iter_mut().zip(rows).for_each(|(place, row)| *place = row);
        Ok(Self { pages: pages.into(), built_in: None })
    }

    /// The built-in rows are copied only when a search needs them, so that the start is quick.
    #[cfg(feature = "built-in-weights")]
    pub(super) fn built_in(rows: &'static [Bytes]) -> Result<Self> {
        let reserved = Mutex::new(Some(Pages::zeroed(size_of_val(rows), "the weights")?));
        Ok(Self { pages: OnceLock::new(), built_in: Some((bytemuck::cast_slice(rows), reserved)) })
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn in_pages(pages: Pages) -> Self {
        Self { pages: pages.into(), built_in: None }
    }

    #[cold]
    fn copy_built_in(&self) -> Pages {
        let (rows, reserved) = self.built_in.as_ref().expect("other rows are there from the start");
        let mut pages = locked(reserved).take().expect("the rows are copied only once");
        pages.bytes_mut().copy_from_slice(rows);
        pages
    }

    #[inline(always)]
    pub fn rows(&self) -> &[Bytes] {
        bytemuck::cast_slice(self.pages.get_or_init(|| self.copy_built_in()).bytes())
    }
}
