//! Streams games from their files in a shuffled order, so that memory does not limit the data.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use outflank_core::binary::{self, BlockLead, Fields, Format};
use outflank_core::error::{At, Result, bail};
use outflank_core::statistics::rng_for;
use rayon::prelude::*;

use super::games::{self, GAMES_PER_BLOCK, Step};

/// Where a block of games lies: in which file, from which byte, and how long it is.
#[derive(Clone, Copy)]
struct Place {
    file: usize,
    start: u64,
    len: usize,
}

/// The blocks of some files of games. A block with the length and checksum of an earlier one is
/// left out, so a file that is given twice, or beside a copy of it, counts once.
pub(super) struct Dataset<'a> {
    paths: &'a [PathBuf],
    places: Vec<Place>,
    /// A checksum of all games, so that a resumed fit can tell that its data is the same.
    pub(super) checksum: u32,
}

impl<'a> Dataset<'a> {
    pub(super) fn open(paths: &'a [PathBuf]) -> Result<Self> {
        let mut places = Vec::new();
        let mut checksum = crc32fast::Hasher::new();
        let mut seen = HashSet::new();
        for (number, path) in paths.iter().enumerate() {
            let mut list = || -> Result<()> {
                let mut file = BufReader::new(File::open(path)?);
                let mut header = Vec::new();
                file.by_ref().take(Format::HEADER_LEN as u64).read_to_end(&mut header)?;
                if !games::FORMAT.begins(&header) {
                    bail!("not an Outflank training data file; `train label` makes one from games");
                }
                games::FORMAT.body(&header)?;
                let mut start = header.len() as u64;
                let end = file.get_ref().metadata()?.len();
                let mut lead = BlockLead::default();
                while start + lead.len() as u64 <= end {
                    file.read_exact(&mut lead)?;
                    let Some(len) = binary::whole_block_len(lead, end - start) else { break };
                    // The first block describes the job, and holds no games.
                    if start > header.len() as u64 && seen.insert(lead) {
                        places.push(Place { file: number, start, len });
                        checksum.update(&lead);
                    }
                    file.seek_relative((len - lead.len()) as i64)?;
                    start += len as u64;
                }
                Ok(())
            };
            list().at(path.display())?;
        }
        if places.is_empty() {
            bail!("the data holds no games");
        }
        Ok(Self { paths, places, checksum: checksum.finalize() })
    }

    pub(super) fn blocks(&self) -> usize {
        self.places.len()
    }

    /// The number of games, if every block is full.
    pub(super) fn games(&self) -> u64 {
        self.blocks() as u64 * GAMES_PER_BLOCK
    }

    /// An endless series of the numbers of all blocks, shuffled anew for each pass.
    pub(super) fn shuffled(&self, seed: u64) -> impl Iterator<Item = usize> {
        (0..).flat_map(move |pass| {
            let mut order: Vec<usize> = (0..self.blocks()).collect();
            rng_for(seed, pass).shuffle(&mut order);
            order
        })
    }

    /// Reads each of the `blocks`, and calls `digest` with its games.
    pub(super) fn read<T: Send>(
        &self,
        blocks: &[usize],
        digest: impl Fn(Vec<Vec<Step>>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let read = |&block: &usize| {
            let Place { file, start, len } = self.places[block];
            let games = || -> Result<_> {
                let mut file = File::open(&self.paths[file])?;
                let mut bytes = vec![0; len];
                file.seek(SeekFrom::Start(start))?;
                file.read_exact(&mut bytes)?;
                games::decode_all(Fields(&bytes).block()?)
            };
            let place = format_args!("{}: the block at byte {start}", self.paths[file].display());
            games().map(&digest).at(place)
        };
        blocks.par_iter().map(read).collect()
    }

    /// The first `most` games.
    pub(super) fn first_games(&self, most: usize) -> Result<Vec<Vec<Step>>> {
        let mut games = Vec::new();
        for block in 0..self.blocks() {
            if games.len() >= most {
                break;
            }
            games.extend(self.read(&[block], |games| games)?.into_iter().flatten());
        }
        games.truncate(most);
        if games.is_empty() {
            bail!("the data holds no games");
        }
        Ok(games)
    }
}
