//! Writes records in a chosen format, and keeps count of what that format could not hold.

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::path::Path;

use super::notation::run_together;
use super::{Record, Verdict, ggf, json, pgn, sgf, wthor};
use crate::error::Result;
use crate::rules::{Position, Scoring};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Target {
    Transcript,
    Ggf,
    Pgn,
    Sgf,
    Wthor,
    Obf,
    Json,
}

impl Target {
    /// The format for one game that a file's extension asks for; GGF if it names none.
    pub(crate) fn for_game_in(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("sgf") => Self::Sgf,
            Some("pgn") => Self::Pgn,
            Some("json") => Self::Json,
            Some("txt") => Self::Transcript,
            _ => Self::Ggf,
        }
    }
}

pub(crate) struct Writer<W> {
    output: W,
    target: Target,
    /// WTHOR's header counts the games, so they wait in a temporary file.
    database: Option<(wthor::Encoder, std::io::BufWriter<std::fs::File>)>,
    /// What was lost, and from how many games.
    losses: BTreeMap<&'static str, u64>,
}

impl<W: Write> Writer<W> {
    pub(crate) fn new(output: W, target: Target) -> Result<Self> {
        let spool = (target == Target::Wthor).then(tempfile::tempfile).transpose()?;
        let database = spool.map(|file| (wthor::Encoder::default(), std::io::BufWriter::new(file)));
        Ok(Self { output, target, database, losses: BTreeMap::new() })
    }

    /// The outer error is the output's; the inner one says that the format cannot hold this game.
    pub(crate) fn write(&mut self, record: &Record) -> Result<Result<()>> {
        let mut lost = losses(record, self.target);
        if let Some((encoder, spool)) = &mut self.database {
            match encoder.encode(record, &mut |loss| lost.push(loss)) {
                Ok(bytes) => spool.write_all(&bytes)?,
                Err(cause) => return Ok(Err(cause)),
            }
        }
        let text = match self.target {
            Target::Transcript => transcript(record),
            Target::Ggf => ggf::write(record) + "\n",
            Target::Pgn => pgn::write(record),
            Target::Sgf => sgf::write(record),
            Target::Obf => problem(record),
            Target::Json => json::write(record),
            Target::Wthor => String::new(),
        };
        lost.sort_unstable();
        lost.dedup();
        lost.into_iter().for_each(|loss| *self.losses.entry(loss).or_default() += 1);
        Ok(Ok(self.output.write_all(text.as_bytes())?))
    }

    /// Ends the output, which is stored at `path` if anywhere, and returns the warnings.
    pub(crate) fn finish(mut self, path: Option<&Path>) -> Result<Vec<String>> {
        let count = |games: u64| format!("{games} game{}", if games == 1 { "" } else { "s" });
        let mut warnings: Vec<_> = self
            .losses
            .iter()
            .map(|(loss, &games)| format!("this format cannot hold {loss} ({})", count(games)))
            .collect();
        if let Some((encoder, mut spool)) = self.database {
            spool.rewind()?;
            self.output.write_all(&encoder.header())?;
            std::io::copy(spool.get_mut(), &mut self.output)?;
            match path {
                Some(path) => encoder.save_names(path)?,
                None if encoder.has_names() => {
                    warnings.push("WTHOR keeps names in files of their own: use --out".into())
                }
                None => {}
            }
        }
        self.output.flush()?;
        Ok(warnings)
    }
}

fn losses(record: &Record, target: Target) -> Vec<&'static str> {
    let texts = [&record.black, &record.white, &record.event, &record.date];
    let bare = matches!(target, Target::Transcript | Target::Obf);
    let counted = record
        .game
        .position()
        .result(Scoring::Japanese)
        .map(|margin| Verdict::Margin(margin.into()));
    let inexact = match (record.outcome(), target) {
        (outcome, _) if bare => outcome != counted,
        (Some(Verdict::Margin(margin)), Target::Pgn | Target::Wthor) => {
            margin % 2.0 != 0.0 || margin.abs() > 64.0
        }
        (Some(Verdict::Stopped(margin, reason)), Target::Sgf) => {
            margin.abs() != 64.0 || reason == 's'
        }
        (Some(Verdict::Stopped(..)), target) => target != Target::Ggf,
        (Some(Verdict::Winner(_)), target) => !matches!(target, Target::Pgn | Target::Sgf),
        _ => false,
    };
    let found = [
        (bare && texts.iter().any(|text| !text.is_empty()), "names and dates"),
        (inexact, "results other than a count of the discs"),
        (target == Target::Obf && !record.game.moves().is_empty(), "moves, only the last position"),
        (target != Target::Obf && !record.answers.is_empty(), "the answers to problems"),
        (
            target == Target::Ggf && texts.iter().any(|text| text.contains(['[', ']'])),
            "square brackets in names",
        ),
    ];
    found.into_iter().filter_map(|(lost, what)| lost.then_some(what)).collect()
}

/// A game from a set-up position, or with no moves, starts with its board.
fn transcript(record: &Record) -> String {
    let (start, moves) = (record.game.start(), record.game.transcript());
    match start == Position::START && !moves.is_empty() {
        true => moves + "\n",
        false => format!("{start} {moves}").to_lowercase().trim_end().to_owned() + "\n",
    }
}

fn problem(record: &Record) -> String {
    let answers = record.answers.iter().map(|&(played, score)| {
        format!(" {}:{score:+};", run_together(&[played]).to_uppercase().replace("PA", "PS"))
    });
    format!("{};{}\n", record.game.position(), answers.collect::<String>())
}
