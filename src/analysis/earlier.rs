//! Reads back the rows of a file that is to be resumed, and compares them with the inputs.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::iter::Peekable;

use outflank_core::error::{At, Error, Result, bail, error, excerpt};
use outflank_service::rows::{Style, flatten};
use serde_json::Value;

const JSON_START: &str = "{\"index\":";
const LONGEST_LINE: u64 = 64 << 20;

/// The fields of a row. Values from JSON are flattened to the text that CSV would have for them.
#[derive(Clone, Default)]
pub(crate) struct Row(HashMap<String, String>);

impl Row {
    pub(super) fn get(&self, field: &str) -> Option<&str> {
        self.0.get(field).map(String::as_str)
    }

    pub(super) fn expect(&self, field: &str, value: impl Into<Value>) -> Result<()> {
        let expected = flatten(&value.into());
        match self.get(field) {
            Some(found) if found == expected => Ok(()),
            Some(found) => {
                bail!("its {field} is {}, but this run has {}", excerpt(found), excerpt(&expected))
            }
            None => bail!("it has no {field}, so it is from another command"),
        }
    }

    fn with(mut self, object: &Value) -> Self {
        let fields = object.as_object().into_iter().flatten();
        self.0.extend(fields.map(|(name, value)| (name.clone(), flatten(value))));
        self
    }
}

/// The rows that a file has for one item of the job.
pub(crate) struct Found<'a> {
    pub(super) rows: &'a [Row],
    /// Whether these rows end the file, in which case some of them may be missing.
    pub(super) is_last: bool,
}

/// The part of a job that an earlier run has done.
pub(super) struct Done {
    /// The length of the file up to the end of the last item that has all its rows.
    pub(super) bytes: u64,
    pub(super) bad_records: Vec<Error>,
}

/// The rows of one index.
struct Group {
    index: u64,
    /// Where the last row ends in the file.
    end: u64,
    rows: Vec<Row>,
}

/// A reader of the rows that an earlier run wrote.
pub(super) struct Earlier<'a> {
    input: BufReader<&'a File>,
    style: Style,
    header: &'a str,
    lines: u64,
    offset: u64,
    /// The next line, read ahead.
    ahead: Option<Group>,
}

impl<'a> Earlier<'a> {
    pub(super) fn new(file: &'a File, style: Style, header: &'a str) -> Result<Self> {
        let mut earlier =
            Self { input: BufReader::new(file), style, header, lines: 0, offset: 0, ahead: None };
        earlier.ahead = earlier.read_line()?;
        Ok(earlier)
    }

    pub(super) fn next_index(&self) -> Option<u64> {
        self.ahead.as_ref().map(|line| line.index)
    }

    /// Advances `items` past those that the file has rows for, and checks each with `agrees`. A
    /// last item that lacks some of its rows is not skipped.
    pub(super) fn compare<T>(
        mut self,
        items: &mut Peekable<impl Iterator<Item = (u64, Result<T>)>>,
        agrees: impl Fn(Found, &T) -> Result<bool>,
    ) -> Result<Done> {
        let mut done = Done { bytes: self.header.len() as u64, bad_records: Vec::new() };
        while let Some(next) = self.next_index() {
            let Some((index, item)) = items.peek().filter(|(index, _)| *index <= next) else {
                bail!("row {next} is not one of this run's, which has other inputs");
            };
            let group = if *index == next { self.next_group()? } else { None };
            let rows = group.as_ref().map_or(&[][..], |group| &group.rows);
            let is_last = self.next_index().is_none();
            let place = format!("row {index}");
            match item {
                Ok(item) if !agrees(Found { rows, is_last }, item).at(&place)? => break,
                Ok(_) => {}
                Err(cause) if group.is_some() => return Err(cause.clone().at(place)),
                Err(cause) => done.bad_records.push(cause.clone()),
            }
            done.bytes = group.map_or(done.bytes, |group| group.end);
            items.next();
        }
        Ok(done)
    }

    fn next_group(&mut self) -> Result<Option<Group>> {
        let Some(mut group) = self.ahead.take() else { return Ok(None) };
        loop {
            match self.read_line()? {
                Some(line) if line.index == group.index && self.style == Style::Csv => {
                    group.end = line.end;
                    group.rows.extend(line.rows)
                }
                other => {
                    self.ahead = other;
                    return Ok(Some(group));
                }
            }
        }
    }

    fn read_line(&mut self) -> Result<Option<Group>> {
        let mut line = Vec::new();
        self.offset += self.input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
        self.lines += 1;
        let start = if self.style == Style::Json { JSON_START } else { self.header }.as_bytes();
        if self.lines == 1 && !line.starts_with(start) && !start.starts_with(&line) {
            bail!("it is not the output of this command in this format");
        }
        // A kill may have cut the last line short.
        if !line.ends_with(b"\n") {
            return Ok(None);
        }
        if self.lines == 1 && self.style == Style::Csv {
            return self.read_line();
        }
        let rows = if self.style == Style::Json { json_rows(&line) } else { self.csv_row(&line) };
        let group = rows.and_then(|rows| {
            Some(Group { index: rows.first()?.get("index")?.parse().ok()?, end: self.offset, rows })
        });
        group.map(Some).ok_or_else(|| error!("line {} is not a row of this command", self.lines))
    }

    fn csv_row(&self, line: &[u8]) -> Option<Vec<Row>> {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line);
        let cells = reader.records().next()?.ok()?;
        let columns = self.header.trim_end().split(',');
        (cells.len() == columns.clone().count()).then(|| {
            vec![Row(columns.map(String::from).zip(cells.iter().map(String::from)).collect())]
        })
    }
}

/// The rows in a line of JSON. A game's review yields a row for each move, as it does in CSV.
fn json_rows(line: &[u8]) -> Option<Vec<Row>> {
    let mut object: Value = serde_json::from_slice(line).ok()?;
    let is_review = object.get("transcript").is_some();
    let moves = object.get_mut("moves").filter(|_| is_review).map(Value::take);
    let row = Row::default().with(&object);
    Some(match moves.as_ref().and_then(Value::as_array).filter(|moves| !moves.is_empty()) {
        Some(moves) => moves.iter().map(|judged| row.clone().with(judged)).collect(),
        None => vec![row],
    })
}
