//! The memory of a table that all threads of a search read and write.

use std::ptr::NonNull;

use bytemuck::Zeroable;

use crate::error::Result;
use crate::platform::Pages;

/// A slice of zeroed values on huge pages. Only atomics can be written through it.
pub(super) struct Slots<T> {
    values: NonNull<[T]>,
    _memory: Pages,
}

// SAFETY: the pointer leads into memory that this owns, and only shared references are given out.
unsafe impl<T: Send> Send for Slots<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Slots<T> {}

impl<T: Zeroable> Slots<T> {
    /// Reserves `len` values. If that fails, the error names their `purpose`.
    pub(super) fn zeroed(len: usize, purpose: &str) -> Result<Self> {
        let mut memory = Pages::zeroed(len * size_of::<T>(), purpose)?;
        let first = NonNull::from(memory.bytes_mut()).cast::<T>();
        assert!(first.is_aligned());
        Ok(Self { values: NonNull::slice_from_raw_parts(first, len), _memory: memory })
    }

    #[inline(always)]
    pub(super) fn all(&self) -> &[T] {
        // SAFETY: the memory is aligned, is long enough and lives as long as `self`. It began as
        // zeroed bytes, which are valid values of `T`.
        unsafe { self.values.as_ref() }
    }
}
