//! Zeroed memory on huge pages, for tables that are read at random.

use std::io;

use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// Bytes aligned to a huge page. The system supplies each page when it is first touched.
pub(crate) struct Pages {
    map: MmapMut,
    start: usize,
    len: usize,
}

impl Pages {
    pub(crate) fn zeroed(len: usize) -> io::Result<Self> {
        let padded = len.checked_add(2 * HUGE_PAGE).ok_or(io::ErrorKind::OutOfMemory)?;
        let map = MmapMut::map_anon(padded)?;
        #[cfg(target_os = "linux")]
        if let Err(error) = map.advise(memmap2::Advice::HugePage) {
            log::debug!("no huge pages: {error}");
        }
        let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        Ok(Self { map, start, len })
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.map[self.start..][..self.len]
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.map[self.start..][..self.len]
    }
}
