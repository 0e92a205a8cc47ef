//! Where output rows go: standard output, or a file that a later run can resume.

use std::fs::File;
use std::io::{IsTerminal, Seek, SeekFrom, Write};
use std::iter::Peekable;
use std::path::{Path, PathBuf};

use outflank_core::error::{At, Result, bail};
use outflank_records::files::{self, stream};
use outflank_service::rows::Style;

use super::earlier::{Earlier, Found};
use super::job_record::{self, JobRecord};
use crate::Error;

/// What to do with a file that has content.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Existing {
    Refuse,
    Resume,
    Replace,
}

struct Output {
    file: File,
    path: PathBuf,
    /// What remains to be done before the first write. It is `None` for a stream, and after that
    /// write.
    preparation: Option<Preparation>,
}

/// What has to be done to a file before its first new row. It is put off until there is such a
/// row, so that a run that produces nothing changes nothing.
struct Preparation {
    /// The file is cut to this length.
    kept_bytes: u64,
    /// The job's record, to be saved beside the file.
    record: JobRecord,
}

pub(crate) struct Sink {
    output: Option<Output>,
    style: Style,
    /// The text that goes before the next row: at first, the header.
    unwritten: String,
    is_resuming: bool,
    /// Whether the file still has old content, which the first row will replace.
    has_old_content: bool,
}

impl Sink {
    pub(crate) fn standard(style: Style, header: String) -> Self {
        Self { output: None, style, unwritten: header, is_resuming: false, has_old_content: false }
    }

    pub(crate) fn with_file(
        self,
        path: &Path,
        existing: Existing,
        record: JobRecord,
    ) -> Result<Self> {
        let name = path.display();
        if stream::is_stream(path) {
            let file = stream::open(path).at(name)?;
            let output = Output { file, path: path.into(), preparation: None };
            return Ok(Self { output: Some(output), ..self });
        }
        let file = files::open_log(path)?;
        let has_content = file.metadata()?.len() > 0;
        if has_content && existing == Existing::Refuse {
            let resume = if self.style != Style::Table && !record.is_summary() {
                "carry it on with --resume, "
            } else {
                ""
            };
            bail!("{name}: the file exists; {resume}name another, or replace it with --force");
        }
        if has_content && existing == Existing::Resume && self.style == Style::Table {
            bail!("--resume needs --json or --csv, whose rows say which job they belong to");
        }
        job_record::destination_beside(path).check()?;
        let preparation = Some(Preparation { kept_bytes: 0, record });
        let output = Output { file, path: path.into(), preparation };
        Ok(Self {
            output: Some(output),
            is_resuming: existing == Existing::Resume,
            has_old_content: has_content && existing == Existing::Replace,
            ..self
        })
    }

    /// Whether the rows share a terminal with the progress bar.
    pub(crate) fn is_on_screen(&self) -> bool {
        self.output.is_none() && std::io::stdout().is_terminal()
    }

    /// Skips the `items` that a resumed file has rows for, and checks each with `agrees`. Returns
    /// the errors of the bad records that were skipped.
    pub(crate) fn skip_done<T>(
        &mut self,
        items: &mut Peekable<impl Iterator<Item = (u64, Result<T>)>>,
        agrees: impl Fn(Found, &T) -> Result<bool>,
    ) -> Result<Vec<Error>> {
        let Some(Output { file, path, preparation: Some(preparation) }) =
            self.output.as_mut().filter(|_| self.is_resuming)
        else {
            return Ok(Vec::new());
        };
        let place = format!("{}: it cannot be resumed", path.display());
        let earlier = Earlier::new(file, self.style, &self.unwritten).at(&place)?;
        if earlier.next_index().is_none() {
            return Ok(Vec::new());
        }
        JobRecord::beside(path).and_then(|old| preparation.record.expect(&old)).at(&place)?;
        let done = earlier.compare(items, agrees).at(&place)?;
        preparation.kept_bytes = done.bytes;
        self.unwritten.clear();
        Ok(done.bad_records)
    }

    /// Writes the row for a bad record. Error rows alone must not replace a file's old content, so
    /// they are held back until the first real result.
    pub(crate) fn write_error_row(&mut self, row: &str) -> Result<()> {
        if self.has_old_content {
            self.unwritten += row;
            return Ok(());
        }
        self.write(row)
    }

    pub(crate) fn write(&mut self, rows: &str) -> Result<()> {
        if rows.is_empty() && self.has_old_content {
            return Ok(());
        }
        self.has_old_content = false;
        let text = std::mem::take(&mut self.unwritten) + rows;
        let Some(Output { file, path, preparation }) = &mut self.output else {
            return Ok(std::io::stdout().write_all(text.as_bytes())?);
        };
        if let Some(Preparation { kept_bytes, record }) = preparation.take() {
            file.set_len(kept_bytes).at(path.display())?;
            file.seek(SeekFrom::End(0)).at(path.display())?;
            record.save_beside(path)?;
        }
        file.write_all(text.as_bytes()).at(path.display())
    }

    /// Syncs the file to disk. If all input was good, even a job without rows gets its header and
    /// its record, since a shard can be legitimately empty.
    pub(crate) fn finish(mut self, all_input_was_good: bool) -> Result<()> {
        if let Some(Output { path, .. }) = self.output.as_ref().filter(|_| self.has_old_content) {
            bail!(Refused: "{}: no game or position gave a row, so the file is kept", path.display());
        }
        if all_input_was_good && self.output.is_some() {
            self.write("")?;
        }
        self.sync()
    }

    /// Waits until the rows so far are on the disk.
    pub(crate) fn sync(&self) -> Result<()> {
        match &self.output {
            Some(Output { file, path, .. }) if !stream::is_stream(path) => {
                file.sync_all().at(path.display())
            }
            _ => Ok(()),
        }
    }
}
