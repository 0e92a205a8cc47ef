//! Turns bytes into numbered lines, whatever their encoding and line ends.

use std::io::{BufRead, BufReader, Read};

use encoding_rs::{Encoding, SHIFT_JIS, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Result, bail};

/// The longest line, and the longest record, in bytes.
pub(super) const LONGEST: usize = 16 << 20;

pub(super) type Input = Box<dyn Read + Send>;

pub(super) struct Lines {
    input: BufReader<Input>,
    /// The number of the line returned last.
    pub(super) number: u64,
    returned: Option<String>,
    after_cr: bool,
}

/// The byte order of UTF-16 text, told from its mark or from where the zero bytes lie.
pub(super) fn utf_16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [9..=126, 0, 9..=126, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 9..=126, 0, 9..=126, ..] => Some(UTF_16BE),
        _ => None,
    }
}

impl Lines {
    pub(super) fn new(input: Input, utf_16: Option<&'static Encoding>) -> Self {
        let input = match utf_16 {
            None => input,
            encoding => Box::new(
                encoding_rs_io::DecodeReaderBytesBuilder::new().encoding(encoding).build(input),
            ),
        };
        Self {
            input: BufReader::with_capacity(1 << 16, input),
            number: 0,
            returned: None,
            after_cr: false,
        }
    }

    pub(super) fn next(&mut self) -> Result<Option<String>> {
        self.number += 1;
        if let Some(line) = self.returned.take() {
            return Ok(Some(line));
        }
        let mut bytes = Vec::new();
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!bytes.is_empty()).then(|| decode(bytes)));
            }
            if std::mem::take(&mut self.after_cr) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            bytes.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            self.after_cr = end.is_some_and(|end| buffer[end] == b'\r');
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.input.consume(used);
            if bytes.len() > LONGEST {
                bail!("the line is longer than the limit of {} MB", LONGEST >> 20);
            }
            if end.is_some() {
                return Ok(Some(decode(bytes)));
            }
        }
    }

    /// Makes `line` the next line again.
    pub(super) fn put_back(&mut self, line: String) {
        self.number -= 1;
        self.returned = Some(line);
    }
}

/// UTF-8, or else Shift-JIS or Latin-1. Marks that editors leave at either end of a file go.
fn decode(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes).unwrap_or_else(|error| decode_legacy(error.as_bytes()));
    let marks = ['\u{feff}', '\u{1a}'];
    if text.starts_with(marks) || text.ends_with(marks) {
        text.trim_matches(marks).to_owned()
    } else {
        text
    }
}

pub(super) fn decode_legacy(bytes: &[u8]) -> String {
    // An accented letter and its neighbour can pass for one kanji, but then it sits inside a word.
    let looks_japanese = |text: &str| {
        let letters: Vec<char> = [' '].into_iter().chain(text.chars()).chain([' ']).collect();
        let wide = |c: char| c >= '\u{3000}' && !('\u{ff61}'..='\u{ff9f}').contains(&c);
        let apart =
            |around: &[char]| !around[0].is_ascii_alphabetic() && !around[2].is_ascii_alphabetic();
        bytes.iter().any(|byte| (0x81..=0x9f).contains(byte))
            && letters.windows(3).any(|around| {
                wide(around[1])
                    && (apart(around)
                        || wide(around[0])
                        || around[1] == '\u{3000}'
                        || around[1] >= '\u{ff00}')
            })
    };
    let japanese = SHIFT_JIS
        .decode_without_bom_handling_and_without_replacement(bytes)
        .filter(|text| looks_japanese(text));
    japanese.unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0).into_owned()
}
