//! WTHOR, the binary database of the Fédération Française d'Othello, with its files of names.

use std::collections::HashMap;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use super::lines::{Input, decode_legacy};
use super::{Record, Verdict, next_move_number, replay};
use crate::error::{Result, bail, error};
use crate::files;
use crate::rules::{Position, Square};

pub(super) const HEADER_LEN: usize = 16;
const GAME_LEN: usize = 68;
const UNKNOWN: &str = "???";
/// The extension and entry length of the files of players and of tournaments.
const NAME_FILES: [(&str, usize); 2] = [("jou", 20), ("trn", 26)];

/// Text has no zero bytes, and the high byte of the count of games always is one.
pub(super) fn is_header(start: &[u8]) -> bool {
    start.len() >= 8
        && start[0] <= 21
        && start[2] <= 12
        && start[3] <= 31
        && start[7] == 0
        && start[..8] != [0; 8]
}

pub(super) struct Games {
    input: BufReader<Input>,
    left: u32,
    year: u16,
    solved_from: u8,
    names: [Vec<String>; 2],
}

impl Games {
    pub(super) fn new(source: Input, path: Option<&Path>) -> Result<Self> {
        let (mut input, mut header) = (BufReader::new(source), [0; HEADER_LEN]);
        input.read_exact(&mut header).map_err(|_| error!("the WTHOR header is cut short"))?;
        let left = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
        match header {
            [.., 1, _, _] => bail!("this is a WTHOR file of puzzles (.pzz), not of games"),
            [.., size, _, _, _] if size != 0 && size != 8 => {
                bail!("the {size}x{size} board is not supported, only 8x8")
            }
            _ if left == 0 && header[8..10] != [0, 0] => {
                bail!("this is a WTHOR file of names; give the .wtb file beside it")
            }
            _ => {}
        }
        let names = NAME_FILES.map(|(extension, len)| {
            path.and_then(|path| read_names(path, extension, len)).unwrap_or_default()
        });
        let solved_from = if header[14] == 0 { 22 } else { header[14] };
        Ok(Self {
            input,
            left,
            year: u16::from_le_bytes([header[10], header[11]]),
            solved_from,
            names,
        })
    }

    pub(super) fn next(&mut self) -> Result<Option<Result<Record>>> {
        let mut bytes = [0; GAME_LEN];
        if self.left == 0 {
            if self.input.read(&mut bytes)? > 0 {
                bail!("the file goes on after the last game that its WTHOR header counts");
            }
            return Ok(None);
        }
        if self.input.read_exact(&mut bytes).is_err() {
            bail!("the file is cut short: its WTHOR header counts {} more games", self.left);
        }
        self.left -= 1;
        Ok(Some(self.decode(&bytes)))
    }

    fn decode(&self, bytes: &[u8; GAME_LEN]) -> Result<Record> {
        let name = |list: usize, at: usize| {
            let name =
                self.names[list].get(usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]])));
            name.filter(|name| *name != UNKNOWN).cloned().unwrap_or_default()
        };
        let mut record = Record {
            event: name(1, 0),
            black: name(0, 2),
            white: name(0, 4),
            date: if self.year == 0 { String::new() } else { self.year.to_string() },
            verdict: (bytes[6] <= 64).then(|| Verdict::Margin(2.0 * f64::from(bytes[6]) - 64.0)),
            theory: (bytes[7] <= 64).then_some((self.solved_from, bytes[7])),
            ..Record::default()
        };
        for &code in bytes[8..].iter().take_while(|&&code| code != 0) {
            let Some(square) =
                Square::new((code % 10).wrapping_sub(1), (code / 10).wrapping_sub(1))
            else {
                bail!("move {}: the code {code} is not a square", next_move_number(&record.game));
            };
            replay(&mut record.game, None, square.into())?;
        }
        Ok(record)
    }
}

/// The names that belong to the games in `path`: from the file of the same name, or one named by
/// its start (`PLAYOK.JOU` for `PLAYOK_2023.wtb`), or the federation's own.
fn read_names(path: &Path, extension: &str, len: usize) -> Option<Vec<String>> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let (own, folder) = (stem(path), path.parent().filter(|folder| !folder.as_os_str().is_empty()));
    let files = std::fs::read_dir(folder.unwrap_or(Path::new(".")))
        .ok()?
        .flatten()
        .map(|entry| entry.path());
    let candidates = files
        .filter(|file| file.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)));
    let fitness = |file: &PathBuf| match stem(file) {
        name if name == own || own.starts_with(&format!("{name}_")) => 2 + name.len(),
        name => usize::from(name == "wthor" || name == "wth"),
    };
    let best = candidates
        .filter(|file| fitness(file) > 0)
        .max_by_key(|file| (fitness(file), file.clone()))?;
    let bytes = files::read_limited(&best, HEADER_LEN + (len << 16)).ok()?;
    let name = |entry: &[u8]| {
        decode_legacy(entry.split(|&byte| byte == 0).next().unwrap_or_default()).trim().to_owned()
    };
    Some(bytes.get(HEADER_LEN..)?.chunks_exact(len).map(name).collect())
}

/// Encodes games, and gathers their names and the header as it goes.
#[derive(Default)]
pub(super) struct Encoder {
    count: u32,
    year: Option<u16>,
    solved_from: Option<u8>,
    names: [HashMap<Vec<u8>, u16>; 2],
}

impl Encoder {
    pub(super) fn encode(
        &mut self,
        record: &Record,
        lose: &mut impl FnMut(&'static str),
    ) -> Result<[u8; GAME_LEN]> {
        if record.game.start() != Position::START {
            bail!("WTHOR cannot hold a game from a set-up position");
        }
        let mut bytes = [0; GAME_LEN];
        for (at, list, name) in
            [(0, 1, &record.event), (2, 0, &record.black), (4, 0, &record.white)]
        {
            bytes[at..at + 2].copy_from_slice(&self.index(list, name, lose).to_le_bytes());
        }
        let year = record
            .date
            .get(..4)
            .and_then(|year| year.parse().ok())
            .filter(|_| !record.date[4..].starts_with(|c: char| c.is_ascii_digit()));
        let kept = *self.year.get_or_insert(year.unwrap_or(0));
        if !record.date.is_empty() && record.date != kept.to_string() {
            lose("dates, beyond one year for the whole file");
        }
        // A count beyond 64 says that there is none.
        bytes[6] = record.outcome().map_or(u8::MAX, Verdict::black_discs);
        let theory = record
            .theory
            .filter(|&(empties, _)| *self.solved_from.get_or_insert(empties) == empties);
        if theory != record.theory {
            lose("theoretical scores taken at another number of empties than the first");
        }
        bytes[7] = theory.map_or(u8::MAX, |(_, discs)| discs);
        for (code, square) in bytes[8..]
            .iter_mut()
            .zip(record.game.moves().iter().filter_map(|played| played.square()))
        {
            *code = 10 * (square.row() + 1) + square.column() + 1;
        }
        self.count += 1;
        Ok(bytes)
    }

    fn index(&mut self, list: usize, name: &str, lose: &mut impl FnMut(&'static str)) -> u16 {
        let latin_1 = |c: char| u8::try_from(c).ok().filter(|_| !c.is_control());
        let stored: Vec<u8> =
            name.chars().take(NAME_FILES[list].1 - 1).map(|c| latin_1(c).unwrap_or(b'?')).collect();
        if !stored.iter().map(|&byte| char::from(byte)).eq(name.chars()) {
            lose("long names, and letters outside Latin-1");
        }
        let names = &mut self.names[list];
        match u16::try_from(names.len() + 1) {
            _ if stored.is_empty() => 0,
            Ok(next) if next < u16::MAX => *names.entry(stored).or_insert(next),
            _ => names.get(&stored).copied().unwrap_or_else(|| {
                lose("names beyond the first 65,534");
                0
            }),
        }
    }

    pub(super) fn header(&self) -> [u8; HEADER_LEN] {
        let mut header =
            [20, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 8, 0, self.solved_from.unwrap_or(22), 0];
        header[4..8].copy_from_slice(&self.count.to_le_bytes());
        header[10..12].copy_from_slice(&self.year.unwrap_or(0).to_le_bytes());
        header
    }

    pub(super) fn has_names(&self) -> bool {
        self.names.iter().any(|names| !names.is_empty())
    }

    /// Writes the files of names that go with the games in `path`.
    pub(super) fn save_names(&self, path: &Path) -> Result<()> {
        for (names, (extension, len)) in self.names.iter().zip(NAME_FILES) {
            let mut bytes = vec![0; HEADER_LEN + len * (names.len() + 1)];
            bytes[..4].copy_from_slice(&self.header()[..4]);
            bytes[8..10].copy_from_slice(&(names.len() as u16 + 1).to_le_bytes());
            for (name, index) in names
                .iter()
                .map(|(name, &index)| (name.as_slice(), index))
                .chain([(UNKNOWN.as_bytes(), 0)])
            {
                bytes[HEADER_LEN + len * usize::from(index)..][..name.len()].copy_from_slice(name);
            }
            files::save(&path.with_extension(extension), &bytes)?;
        }
        Ok(())
    }
}
