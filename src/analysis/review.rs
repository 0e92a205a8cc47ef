//! The review of a game as a table, as JSON and as CSV.

use outflank::review::Judgement;
use outflank::{Color, Discs, Scoring};
use serde_json::{Value, json};

use super::input::Source;
use super::positions::flatten;
use super::sink::{Style, csv_line};
use super::{hundredths, number, printed};
use crate::error::printable;

pub(crate) struct Sheet<'a> {
    pub(crate) index: u64,
    pub(crate) source: &'a Source,
    /// The number of moves left out at the start.
    pub(crate) skipped: usize,
    pub(crate) moves: &'a [Judgement],
    /// The endgame begins at this many empties.
    pub(crate) endgame: u32,
}

const GAME_COLUMNS: [&str; 6] = ["index", "file", "game", "black", "white", "transcript"];
const MOVE_COLUMNS: [&str; 10] =
    ["ply", "color", "move", "score", "best", "best_score", "loss", "exact", "empties", "book"];

pub(crate) fn header(style: Style) -> String {
    if style == Style::Csv {
        csv_line(GAME_COLUMNS.into_iter().chain(MOVE_COLUMNS).map(String::from))
    } else {
        String::new()
    }
}

/// In hundredths of a disc, so that the printed losses add up.
fn printed_loss(judged: &Judgement) -> i64 {
    hundredths(judged.best_score) - hundredths(judged.score)
}

impl Sheet<'_> {
    fn total_loss(&self, color: Color, most_empties: u32) -> Value {
        let own = self.moves.iter().filter(|judged| {
            judged.position.side() == color && judged.position.empties() <= most_empties
        });
        printed(own.map(printed_loss).sum())
    }

    pub(super) fn object(&self) -> Value {
        let record = &self.source.record;
        let describe = |judged: &Judgement| {
            json!({
                "ply": judged.ply + 1,
                "color": judged.position.side().to_string(),
                "move": judged.played.to_string(),
                "score": number(judged.score),
                "best": judged.best.to_string(),
                "best_score": number(judged.best_score),
                "loss": printed(printed_loss(judged)),
                "exact": judged.exact,
                "empties": judged.position.empties(),
                "book": judged.from_book,
            })
        };
        json!({
            "index": self.index,
            "file": self.source.file_name(),
            "game": self.source.game,
            "black": record.black,
            "white": record.white,
            "event": record.event,
            "date": record.date,
            "transcript": record.game.transcript(),
            "result": record.game.position().margin(Scoring::Japanese).map(Discs::get),
            "black_loss": self.total_loss(Color::Black, 64),
            "white_loss": self.total_loss(Color::White, 64),
            "black_endgame_loss": self.total_loss(Color::Black, self.endgame),
            "white_endgame_loss": self.total_loss(Color::White, self.endgame),
            "moves": self.moves.iter().map(describe).collect::<Value>(),
        })
    }

    pub(crate) fn rows(&self, style: Style) -> String {
        match style {
            Style::Table => self.table(),
            Style::Json => format!("{}\n", self.object()),
            Style::Csv => {
                let game = self.object();
                let row = |judged: &Value| {
                    csv_line(
                        GAME_COLUMNS
                            .map(|column| flatten(&game[column]))
                            .into_iter()
                            .chain(MOVE_COLUMNS.map(|column| flatten(&judged[column]))),
                    )
                };
                game["moves"].as_array().into_iter().flatten().map(row).collect()
            }
        }
    }

    fn table(&self) -> String {
        let record = &self.source.record;
        let title = |color: Color| match record.name(color) {
            "" => color.title().to_owned(),
            name => format!("{} ({color})", printable(name)),
        };
        let mut text = format!(
            "Game {}: {} against {}\n",
            self.index,
            title(Color::Black),
            title(Color::White)
        );
        text += " ply color move   score best   score   loss\n";
        for (ply, judged) in (self.skipped + 1..).zip(self.moves) {
            let loss = judged.loss().discs();
            let better = if loss > 0.0 {
                format!("{:<4} {:>7} {loss:>6.2}", judged.best, judged.best_score)
            } else {
                String::new()
            };
            let mark = ["", "?", "??"]
                [usize::from(judged.is_mistake()) + usize::from(judged.is_blunder())];
            let kind = if judged.from_book {
                "book"
            } else if judged.exact {
                "exact"
            } else {
                ""
            };
            text += format!(
                "{ply:>4} {:<5} {:<4} {:>7} {better:<19} {mark:<2} {kind}",
                judged.position.side(),
                judged.played,
                judged.score
            )
            .trim_end();
            text.push('\n');
        }
        if let Some(result) = record.game.position().announcement(Scoring::Japanese) {
            text += &format!("{result}\n");
        }
        for color in Color::BOTH {
            let (all, late) = (self.total_loss(color, 64), self.total_loss(color, self.endgame));
            text += &format!(
                "{} lost {all} discs, {late} of them from {} empties on.\n",
                title(color),
                self.endgame
            );
        }
        text + "\n"
    }
}
