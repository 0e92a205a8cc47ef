//! The formats by name, and the choices that a reader leaves to its caller.

use std::fmt;
use std::path::Path;

use crate::rules::Color;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Format {
    Transcript,
    Ggf,
    Pgn,
    Sgf,
    Wthor,
    #[cfg_attr(feature = "cli", value(alias = "board"))]
    Obf,
    Json,
    #[cfg_attr(feature = "cli", value(alias = "table", alias = "tsv"))]
    Csv,
    Indices,
    OthelloGpt,
}

impl Format {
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

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Transcript => "transcripts",
            Self::Ggf => "GGF",
            Self::Pgn => "PGN",
            Self::Sgf => "SGF",
            Self::Wthor => "WTHOR",
            Self::Obf => "boards",
            Self::Json => "JSON",
            Self::Csv => "tabular data",
            Self::Indices => "square indices",
            Self::OthelloGpt => "Othello-GPT tokens",
        })
    }
}

/// How far a reader may look ahead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pace {
    /// As far as it likes: the input does not depend on our answers.
    #[default]
    Whole,
    /// Never beyond a line that can end a record, as the next may not come until it is answered.
    Prompt,
    /// Not at all, and every line yields a record or an error.
    LineByLine,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ReadOptions {
    /// The format, if it is not to be told from the content.
    pub(crate) format: Option<Format>,
    /// The side to move on boards that do not say.
    pub(crate) side: Option<Color>,
    pub(crate) pace: Pace,
    /// Whether to keep warnings out of the log.
    pub(crate) quiet: bool,
}
