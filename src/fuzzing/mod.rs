//! What the targets in `.fuzz/` do with their bytes. Each panics only on a fault of ours.
//!
//! A checksum would reject nearly every input at once, so files are also tried with their checksums
//! made right.

mod json;
mod kept;
mod models;

pub use json::json;
pub use kept::{checkpoint, review, shared_proof};
pub use models::{human, weights};
use outflank_core::binary::{self, BlockLead, Format};
use outflank_core::rules::Color;
use outflank_core::{Engine, Options};
pub use outflank_records::fuzzing::records;
pub use outflank_train::fuzzing::training;

use crate::protocol::{LineReader, cassio, gtp, nboard};
use crate::record::{self, Record};

/// Where the content starts in a file that has one block.
const CONTENT_START: usize = Format::HEADER_LEN + size_of::<BlockLead>();

/// A file that has one block, with the block's length and checksum made right.
fn resealed(file: &[u8]) -> Vec<u8> {
    match file.get(CONTENT_START..) {
        Some(content) => [&file[..Format::HEADER_LEN], &binary::block(content)].concat(),
        None => file.into(),
    }
}

fn small_options() -> Options {
    Options::default().threads(1).hash_mb(1)
}

fn small_engine() -> Engine {
    Engine::new(&small_options()).unwrap()
}

/// Splits the bytes into lines, and parses each in every dialect but JSON.
pub fn protocols(bytes: &[u8]) {
    let mut lines = LineReader::new(bytes);
    while let Ok(Some((line, _))) = lines.next() {
        _ = gtp::parse::parse(&gtp::parse::clean(&line));
        _ = cassio::parse::parse(&line);
        _ = outflank_service::rows::windows::answer(&line, &[]);
        _ = record::named::line(&line);
        if let Some(nboard::parse::Command::SetGame(text)) = nboard::parse::parse(&line)
            && let Ok(game) = Record::from_ggf(text)
        {
            _ = Color::BOTH.map(|color| game.clock(color));
        }
    }
}

/// Reads the bytes as a book in each format. A packed book is also read with a correct checksum,
/// so that the fuzzer reaches the code behind that check.
pub fn book(bytes: &[u8]) {
    outflank_study::book::fuzzing::book(bytes);
    if outflank_study::book::fuzzing::is_packed(bytes) {
        outflank_study::book::fuzzing::book(&resealed(bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `tests/fuzz/TARGET/` holds the fuzzer's seeds, and each input that once showed a fault.
    #[test]
    fn seeds_and_findings_pass() {
        type Check = fn(&[u8]);
        let targets: [(&str, Check); _] = [
            ("book", book),
            ("checkpoint", checkpoint),
            ("human", human),
            ("json", json),
            ("protocols", protocols),
            ("records", records),
            ("review", review),
            ("shared_proof", shared_proof),
            ("training", training),
            ("weights", weights),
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
