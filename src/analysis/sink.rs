//! Where rows go: standard output, or a file that a later run can carry on.

use std::fs::File;
use std::io::{BufRead, BufReader, IsTerminal, Seek, SeekFrom, Write};
use std::path::Path;

use crate::error::{At, Result, bail};
use crate::files;
use crate::record::printable;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Table,
    Json,
    Csv,
}

/// Users' text for a spreadsheet cell: never a formula.
pub(super) fn cell(text: &str) -> String {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

pub(super) fn csv_line(cells: impl IntoIterator<Item = String>) -> String {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(512).from_writer(Vec::new());
    // Writing to memory cannot fail.
    writer.write_record(cells).ok();
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

/// The last item in a file that is being resumed. It may be incomplete, so it is done again.
struct Tail {
    index: u64,
    offset: u64,
    text: String,
}

pub(crate) struct Sink {
    file: Option<(File, String)>,
    /// Not yet written.
    header: String,
    tail: Option<Tail>,
    on_screen: bool,
}

impl Sink {
    pub(crate) fn open(
        path: Option<&Path>,
        resume: bool,
        style: Style,
        header: String,
    ) -> Result<Self> {
        let Some(path) = path else {
            return Ok(Self {
                file: None,
                header,
                tail: None,
                on_screen: std::io::stdout().is_terminal(),
            });
        };
        let name = path.display().to_string();
        let file = files::open_log(path)?;
        if file.metadata()?.len() > 0 && !resume {
            bail!("{name}: the file exists; carry it on with --resume, or name another");
        }
        let tail = if resume { find_tail(&file, style, &header).at(&name)? } else { None };
        if resume && tail.is_none() {
            file.set_len(0)?;
            (&file).rewind()?;
        }
        Ok(Self {
            file: Some((file, name)),
            header: if tail.is_some() { String::new() } else { header },
            tail,
            on_screen: false,
        })
    }

    /// Whether the rows share a terminal with the progress bar.
    pub(crate) fn is_on_screen(&self) -> bool {
        self.on_screen
    }

    /// The index of the first item that is still to be done.
    pub(crate) fn first_index(&self) -> u64 {
        self.tail.as_ref().map_or(1, |tail| tail.index)
    }

    /// Writes the rows of an item. `identity` is text that any run of the same job puts in them.
    pub(crate) fn write(&mut self, index: u64, identity: &str, rows: &str) -> Result<()> {
        let text = std::mem::take(&mut self.header) + rows;
        let Some((file, name)) = &mut self.file else {
            return Ok(std::io::stdout().write_all(text.as_bytes())?);
        };
        if let Some(tail) = self.tail.take() {
            if tail.index != index || !tail.text.contains(identity) {
                bail!("{name}: its last row does not belong to this job, so it cannot be resumed");
            }
            file.set_len(tail.offset).and_then(|()| file.seek(SeekFrom::End(0))).at(&name)?;
        }
        file.write_all(text.as_bytes()).at(name)
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        if let (Some((_, name)), Some(_)) = (&self.file, &self.tail) {
            bail!("{name}: it has more rows than this job, so it cannot be resumed");
        }
        if let Some((file, name)) = self
            .file
            .as_mut()
            .filter(|(file, _)| file.metadata().is_ok_and(|metadata| metadata.is_file()))
        {
            file.write_all(self.header.as_bytes()).and_then(|()| file.sync_all()).at(name)?;
        }
        Ok(())
    }
}

fn find_tail(file: &File, style: Style, header: &str) -> Result<Option<Tail>> {
    const JSON_START: &str = "{\"index\":";
    let (mut input, mut line, mut offset, mut tail) =
        (BufReader::new(file), Vec::new(), 0, None::<Tail>);
    for number in 1u64.. {
        line.clear();
        std::io::Read::take(&mut input, 64 << 20).read_until(b'\n', &mut line)?;
        let text = String::from_utf8_lossy(&line);
        let row = if style == Style::Json {
            text.strip_prefix(JSON_START)
        } else {
            Some(text.trim_start())
        };
        let index = row.and_then(|row| row.split([',', ' ']).next()?.parse::<u64>().ok());
        let is_start = if header.is_empty() {
            JSON_START.starts_with(&*text) || index.is_some()
        } else {
            header.starts_with(&*text)
        };
        match (index, &mut tail) {
            _ if number == 1 && !is_start => {
                bail!("it is not the output of this command in this format")
            }
            // A kill may have cut the last line short.
            _ if !line.ends_with(b"\n") => break,
            (None, _) if number == 1 => {}
            (None, _) => bail!("line {number} is not a row of this command"),
            (Some(index), Some(tail)) if tail.index == index => tail.text += &text,
            (Some(index), _) => tail = Some(Tail { index, offset, text: text.to_string() }),
        }
        offset += line.len() as u64;
    }
    Ok(tail)
}
