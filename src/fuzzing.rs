//! What the targets in `.fuzz/` do with their bytes. Each panics only on a fault of ours.
//!
//! A checksum would reject nearly every input at once, so the weights are also tried with their
//! checksums made right.

use std::sync::{Arc, LazyLock};

use outflank_core::binary::{self, Fields, Format};
use outflank_core::cpu::AnyKernel;
use outflank_core::eval::Weights;
use outflank_core::rules::{Board, Color};
use outflank_core::search::{Limits, Searcher, Setup};
pub use outflank_records::fuzzing::records;
pub use outflank_study::book::fuzzing::book;
pub use outflank_train::fuzzing::training;

use crate::protocol::{LineReader, cassio, gtp, nboard};
use crate::record::{self, Record};

/// Splits the bytes into lines, and parses each in every dialect.
pub fn protocols(bytes: &[u8]) {
    let mut lines = LineReader::new(bytes);
    while let Ok(Some((line, _))) = lines.next() {
        _ = gtp::parse::parse(&gtp::parse::clean(&line));
        _ = cassio::parse::parse(&line);
        outflank_service::inspect(&line);
        _ = outflank_service::rows::windows::answer(&line, &[]);
        _ = record::named::line(&line);
        if let Some(nboard::parse::Command::SetGame(text)) = nboard::parse::parse(&line)
            && let Ok(game) = Record::from_ggf(text)
        {
            _ = Color::BOTH.map(|color| game.clock(color));
        }
    }
}

/// Reads the bytes as weights, then uses them as changes to the built-in ones. Whatever the
/// weights, a proof must come out right.
pub fn weights(bytes: &[u8]) {
    static BUILT_IN: LazyLock<Arc<Weights>> = LazyLock::new(|| Weights::built_in().unwrap());
    static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| BUILT_IN.to_bytes());
    _ = Weights::from_bytes(bytes);

    let (header, body) = FILE.split_at(Format::HEADER_LEN);
    let mut fields = Fields(body);
    let mut blocks = [(); 3].map(|()| fields.block().unwrap().to_vec());
    for &[which, value, len, a, b, c] in bytes.as_chunks().0 {
        let block = &mut blocks[usize::from(which) % 3];
        // Counted from the end, where the few numbers lie that every search uses.
        let back = u32::from_le_bytes([a, b, c, 0]) as usize % (block.len() + 1);
        let start = block.len() - back;
        match len {
            0 => block.truncate(start),
            _ => block[start..][..back.min(usize::from(len).pow(2))].fill(value),
        }
    }
    let changed = [header.to_vec(), blocks.map(|block| binary::block(&block)).concat()].concat();
    let Ok(changed) = Weights::from_bytes(&changed) else { return };
    let board = Board::START.random_walk(13, &mut fastrand::Rng::with_seed(bytes.len() as u64));
    let [expected, found] = [Arc::clone(&BUILT_IN), Arc::new(changed)].map(|weights| {
        let setup = Setup {
            threads: 1,
            hash_bytes: 1 << 16,
            kernel: AnyKernel::fastest(),
            weights,
            tuning: Default::default(),
        };
        let mut searcher = Searcher::new(&setup).unwrap();
        searcher.run(Board::START, &Limits::default().depth(5));
        searcher.run(board, &Limits::default()).score()
    });
    assert_eq!(found, expected);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `tests/fuzz/TARGET/` holds the fuzzer's seeds, and each input that once showed a fault.
    #[test]
    fn seeds_and_findings_pass() {
        type Check = fn(&[u8]);
        let targets: [(&str, Check); 5] = [
            ("protocols", protocols),
            ("records", records),
            ("book", book),
            ("weights", weights),
            ("training", training),
        ];
        for (name, check) in targets {
            let folder = format!("{}/tests/fuzz/{name}", env!("CARGO_MANIFEST_DIR"));
            for file in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                println!("{}", file.display());
                check(&std::fs::read(file).unwrap());
            }
        }
    }
}
