//! A file that grows by checksummed blocks, so that a killed job resumes at its last whole one.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

use outflank_core::batch;
use outflank_core::binary::{self, BlockLead, Fields, Format};
use outflank_core::error::{At, Result, bail};
use outflank_core::eval::Weights;
use outflank_core::search::{Searcher, Setup};
use outflank_records::files;

/// The whole blocks of a journal. The first describes the job.
pub(crate) fn blocks<'a>(format: &Format, bytes: &'a [u8]) -> Result<Vec<&'a [u8]>> {
    let mut fields = Fields(format.body(bytes)?);
    let mut blocks = Vec::new();
    while let Some(&lead) = fields.0.first_chunk()
        && binary::whole_block_len(lead, fields.0.len() as u64).is_some()
    {
        blocks.push(fields.block().at(format_args!("block {}", blocks.len()))?);
    }
    if blocks.is_empty() {
        bail!("the file is cut short: it ends before its first block");
    }
    Ok(blocks)
}

/// The job that the journal at `path` was started for, if there is such a journal.
pub(super) fn job_of(path: &Path, format: &Format) -> Option<String> {
    /// Enough bytes for the header and the description of any job.
    const START_LEN: usize = 1024;
    let start = path.is_file().then(|| files::head(path, START_LEN))?;
    let job = Fields(format.body(&start).ok()?).block().ok()?;
    String::from_utf8(job.to_vec()).ok()
}

/// The text that identifies the weights in a job's description.
pub(super) fn name_of_weights(checksum: u32) -> String {
    format!("weights {checksum:08x}")
}

/// Whether `stored` describes the same job as `job`, but with the built-in weights of an earlier
/// release.
fn was_begun_by_earlier_release(stored: &[u8], job: &str) -> Result<bool> {
    const CHECKSUMS: [(&str, u32); 2] = [("0.1.0", 0x95d3_d662), ("0.2.0", 0x22c7_5014)];
    let now = name_of_weights(Weights::built_in()?.checksum());
    let is_its_job = |(_, checksum): &(_, u32)| {
        job.replace(&now, &name_of_weights(*checksum)).as_bytes() == stored
    };
    let Some((release, _)) = CHECKSUMS.into_iter().find(is_its_job) else { return Ok(false) };
    log::warn!("release {release} began this job; it goes on with the weights of this release");
    Ok(true)
}

pub(crate) struct Journal {
    file: File,
    /// Blocks of results written so far.
    done: u64,
}

impl Journal {
    /// Starts a journal, or reopens one that was started for the same `job`.
    pub(crate) fn open(path: &Path, format: &Format, job: &str) -> Result<Self> {
        let mut file = files::open_log(path)?;
        let mut resume = || -> Result<u64> {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            if bytes.is_empty() {
                file.write_all(&format.seal(&[job.as_bytes()]))?;
                return Ok(0);
            }
            let blocks = blocks(format, &bytes)?;
            if blocks[0] != job.as_bytes() && !was_begun_by_earlier_release(blocks[0], job)? {
                bail!(
                    "it was made with other settings ({}); name a new file",
                    blocks[0].escape_ascii()
                );
            }
            let lens = blocks.iter().map(|block| size_of::<BlockLead>() + block.len());
            let whole = Format::HEADER_LEN + lens.sum::<usize>();
            file.set_len(whole as u64)?;
            file.seek(SeekFrom::End(0))?;
            Ok(blocks.len() as u64 - 1)
        };
        let done = resume().at(path.display())?;
        Ok(Self { file, done })
    }

    pub(crate) fn append(&mut self, block: &[u8]) -> Result<()> {
        self.done += 1;
        Ok(self.file.write_all(&binary::block(block))?)
    }

    /// Computes and appends the missing blocks, until there are `total`.
    pub(crate) fn complete(
        self,
        total: u64,
        setup: &Setup,
        observe: impl Fn(u64, u64) + Sync,
        block: impl Fn(&mut Searcher, u64) -> Vec<u8> + Sync,
    ) -> Result<()> {
        self.complete_while(
            || true,
            total,
            setup,
            observe,
            |searcher, number| Ok(block(searcher, number)),
        )
    }

    /// Like [`Self::complete`], but it ends early once `is_wanted` is false or a block fails.
    pub(crate) fn complete_while(
        mut self,
        is_wanted: impl Fn() -> bool + Sync,
        total: u64,
        setup: &Setup,
        observe: impl Fn(u64, u64) + Sync,
        block: impl Fn(&mut Searcher, u64) -> Result<Vec<u8>> + Sync,
    ) -> Result<()> {
        observe(self.done.min(total), total);
        batch::in_order(setup, (self.done..total).take_while(|_| is_wanted()), block, |bytes| {
            observe(self.done + 1, total);
            self.append(&bytes?)
        })?;
        Ok(self.file.sync_all()?)
    }
}

pub(super) const MEASUREMENTS: Format =
    Format { name: "measurements", magic: b"OFSAMPLE", version: 1 };

/// The first `count` blocks of results in a journal of [`MEASUREMENTS`].
pub(super) fn measurements(path: &Path, count: u64) -> Result<Vec<Vec<u8>>> {
    let bytes = std::fs::read(path).at(path.display())?;
    let results = blocks(&MEASUREMENTS, &bytes)?.into_iter().skip(1);
    Ok(results.take(count as usize).map(<[u8]>::to_vec).collect())
}
