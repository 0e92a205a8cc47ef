//! Zeroed memory on huge pages, for tables that are read at random.

use std::io;

use crate::error::{Result, error};

/// The web has no huge pages, and there all that is reserved is in use. So a cache line must do.
const HUGE_PAGE: usize = if cfg!(target_family = "wasm") { 128 } else { 2 << 20 };
/// The memory that must be left after a large allocation. It covers the small ones that follow,
/// which cannot report a failure. On the web it is less, since memory there is never given back.
const SPARE_BYTES: usize = if cfg!(target_family = "wasm") { 1 << 20 } else { 16 << 20 };

/// Fails unless `wanted` bytes could be had now, with some to spare.
pub(super) fn check_spare_memory(wanted: usize) -> io::Result<()> {
    reserve(wanted.saturating_add(SPARE_BYTES)).map(drop)
}

#[cfg(not(target_family = "wasm"))]
type Memory = memmap2::MmapMut;
#[cfg(target_family = "wasm")]
type Memory = Vec<u8>;

/// Bytes aligned to a huge page. The system supplies each page when it is first touched.
pub struct Pages {
    memory: Memory,
    start: usize,
    len: usize,
}

#[cfg(not(target_family = "wasm"))]
fn reserve(len: usize) -> io::Result<Memory> {
    let map = Memory::map_anon(len)?;
    #[cfg(target_os = "linux")]
    if let Err(error) = map.advise(memmap2::Advice::HugePage) {
        log::debug!("no huge pages: {error}");
    }
    Ok(map)
}

#[cfg(target_family = "wasm")]
fn reserve(len: usize) -> io::Result<Memory> {
    bytemuck::allocation::try_zeroed_vec(len).map_err(|()| io::ErrorKind::OutOfMemory.into())
}

impl Pages {
    /// Reserves `len` bytes. If that fails, the error names their `purpose`.
    pub fn zeroed(len: usize, purpose: &str) -> Result<Self> {
        let memory = reserve(len.saturating_add(2 * HUGE_PAGE))
            .and_then(|memory| check_spare_memory(0).map(|()| memory))
            .map_err(|cause| {
                error!(Resources: "cannot get {} MB for {purpose}: {cause}", len >> 20)
                    .with_source(cause)
            })?;
        let start = memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        Ok(Self { memory, start, len })
    }

    /// Takes over `memory` to hold its bytes at `range`, which are moved there to align them.
    #[cfg(target_family = "wasm")]
    pub fn within(mut memory: Vec<u8>, range: std::ops::Range<usize>) -> Self {
        let len = range.len();
        memory.resize(memory.len().max(len + HUGE_PAGE), 0);
        let start = memory.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        memory.copy_within(range, start);
        Self { memory, start, len }
    }

    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.memory[self.start..][..self.len]
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.memory[self.start..][..self.len]
    }
}
