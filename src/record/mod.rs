//! Games and positions as people store them: reading any format, and writing each.

mod ggf;
mod json;
mod lines;
pub(crate) mod notation;
mod pgn;
mod reader;
mod sgf;
mod transcript;
mod tree;
mod writer;
mod wthor;

pub(crate) use ggf::{clock as ggf_clock, read as read_ggf, write as write_ggf};
pub(crate) use reader::{Entry, Reader};
pub(crate) use writer::{Target, Writer};

use std::path::Path;

use crate::error::{Error, Result, error};
use crate::rules::{Color, Game, IllegalMove, Move, Scoring};

/// A game or a position, with what its source says about it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The start and the moves. A lone position is a game with no moves.
    pub game: Game,
    /// Black's name, or empty.
    pub black: String,
    /// White's name, or empty.
    pub white: String,
    /// The tournament or place, or empty.
    pub event: String,
    /// The date as it was written, or empty.
    pub date: String,
    pub(crate) verdict: Option<Verdict>,
    /// The scores that a problem file gives for moves, in discs.
    pub(crate) answers: Vec<(Move, i32)>,
    /// WTHOR's result under perfect play: from how many empties, and Black's discs.
    pub(crate) theory: Option<(u8, u8)>,
    /// Each side's clock at the start, as GGF writes it.
    pub(crate) clocks: [String; 2],
    /// The seconds that each side has used.
    pub(crate) seconds: [f64; 2],
}

/// A result as it was recorded, which need not be what the board shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// Black's margin.
    Margin(f64),
    /// Black's margin in a game that was resigned (`r`), lost on time (`t`) or agreed (`s`).
    Stopped(f64, char),
    /// A win by an unknown margin.
    Winner(Color),
}

impl Record {
    /// The recorded result, or else that of a finished game. A bare winner yields to the board.
    pub(crate) fn outcome(&self) -> Option<Verdict> {
        let counted = self.game.position().result(Scoring::Japanese);
        match (self.verdict, counted) {
            (Some(Verdict::Winner(winner)), Some(margin))
                if margin.signum() != winner.pick(1, -1) =>
            {
                self.verdict
            }
            (None | Some(Verdict::Winner(_)), Some(margin)) => Some(Verdict::Margin(margin.into())),
            (verdict, _) => verdict,
        }
    }

    pub(crate) fn name(&self, color: Color) -> &str {
        color.pick(&self.black, &self.white)
    }
}

impl From<Game> for Record {
    fn from(game: Game) -> Self {
        Self { game, ..Self::default() }
    }
}

impl Verdict {
    /// Black's margin; a bare winner counts as winning everything.
    pub(crate) fn margin(self) -> f64 {
        match self {
            Self::Margin(margin) | Self::Stopped(margin, _) => margin,
            Self::Winner(color) => color.pick(64.0, -64.0),
        }
    }

    /// Black's discs out of 64.
    fn black_discs(self) -> u8 {
        let margin = self.margin().clamp(-64.0, 64.0);
        (32.0 + margin.signum() * (margin.abs() / 2.0).ceil()) as u8
    }
}

/// Reads the games and positions of a file, telling its format and encoding from the content.
///
/// It knows transcripts, board strings, OBF, GGF, PGN, SGF, WTHOR and Outflank's JSON. A bad game
/// yields an error that names its place, and reading goes on.
pub fn read_file(path: impl AsRef<Path>) -> Result<impl Iterator<Item = Result<Record>>> {
    Ok(Reader::open(path.as_ref())?.map(|entry| entry.record))
}

/// Reads the games and positions in `text`, as [`read_file`] does.
pub fn read_text(text: &str) -> impl Iterator<Item = Result<Record>> + use<> {
    Reader::of_text(text).map(|entry| entry.record)
}

/// Plays a recorded move, of `color` if the record says whose it is.
fn replay(game: &mut Game, color: Option<Color>, played: Move) -> Result<()> {
    let position = game.position();
    let outcome = match color {
        // Some programs close a game with passes.
        _ if played == Move::Pass && position.is_over() => return Ok(()),
        Some(color) if color != position.side() && !position.must_pass() && !position.is_over() => {
            Err(error!("it is {}'s turn", position.side().title()))
        }
        Some(color) if color == position.side() && position.must_pass() && played != Move::Pass => {
            Err(error!("{} has no move and must pass", color.title()))
        }
        Some(color) if color != position.side() && played == Move::Pass => {
            Err(IllegalMove::NeedlessPass.into())
        }
        _ => game.play(played).map_err(Error::from),
    };
    outcome.map_err(|cause| cause.at(format_args!("move {} ({played})", next_move_number(game))))
}

/// Moves are numbered by the discs placed, as players do.
fn next_move_number(game: &Game) -> u32 {
    game.start().empties() - game.position().empties() + 1
}

/// `text` on one line, with nothing that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
