//! The positions that `solve` and `analyze` take from a record, and the row printed for each.

use std::cmp::Ordering;
use std::sync::Arc;

use outflank_core::error::{At, Result, error};
use outflank_core::{Bound, Discs, Line, Move, Position, Report, Score};
use outflank_records::files::cells::csv_line;
use serde_json::{Value, json};

use super::source::Source;
use super::values::{Style, flatten, names, number, spaced};
use super::windows;

/// Which positions of a game to take.
#[derive(Clone, Copy)]
pub enum Pick {
    Last,
    Empties(u32),
    Every,
}

/// A position to search, and the record that it was taken from.
pub struct Problem {
    pub source: Arc<Source>,
    pub position: Position,
    /// How many moves were played before it, with passes.
    pub ply: usize,
    /// The scores between which `solve` is to look.
    pub window: Option<(Discs, Discs)>,
}

pub fn problems(source: Source, pick: Pick) -> Vec<Result<Problem>> {
    let source = Arc::new(source);
    let mut all = source.record.game.positions().enumerate().map(|(ply, position)| Problem {
        source: source.clone(),
        position,
        ply,
        window: None,
    });
    match pick {
        Pick::Every => all.map(Ok).collect(),
        Pick::Last => all.last().map(Ok).into_iter().collect(),
        Pick::Empties(empties) => {
            let found = all.find(|problem| problem.position.empties() == empties);
            vec![found.ok_or_else(|| {
                error!("{}: it has no position with {empties} empties", source.place())
            })]
        }
    }
}

impl Problem {
    /// The same problem with the window that its record names, if it names one.
    pub fn with_window(self) -> Result<Self> {
        let tag = self.source.record.tag(windows::TAG);
        let window = tag.map(windows::parse).transpose().at(self.source.place())?;
        Ok(Self { window, ..self })
    }

    /// Checks a proven result against the answers that the input gives. It returns `None` if there
    /// is nothing to check, and an error for a mismatch.
    pub fn check(&self, report: &Report) -> Option<Result<()>> {
        let record = &self.source.record;
        let top = record.answers.iter().map(|&(_, score)| score).max()?;
        if !report.is_proven() || self.ply != record.game.moves().len() {
            return None;
        }
        let contradicts = |line: &Line, expected: Discs| match line.bound {
            Bound::Equal => line.score.whole() != expected,
            Bound::AtLeast => line.score.whole() > expected,
            Bound::AtMost => line.score.whole() < expected,
        };
        let listed = |line: &Line| {
            record
                .answers
                .iter()
                .find(|(played, _)| line.moves.first() == Some(played))
                .map(|&(_, score)| (line.clone(), score))
        };
        let mut claims = [(report.lines[0].clone(), top)]
            .into_iter()
            .chain(report.lines.iter().filter_map(listed));
        Some(match claims.find(|(line, expected)| contradicts(line, *expected)) {
            None => Ok(()),
            Some((line, expected)) => Err(error!(
                "{}: mismatch: found {} {}, but the input says {expected}",
                self.source.place(),
                spaced(&line.moves[..line.moves.len().min(1)]),
                score_text(&line)
            )),
        })
    }

    /// The board as a row shows it. CSV has `.` for an empty square, because a spreadsheet would take
    /// a leading `-` for a formula.
    pub fn board(&self, style: Style) -> String {
        match style {
            Style::Table => String::new(),
            Style::Json => self.position.squares_text(['X', 'O', '-']),
            Style::Csv => self.position.squares_text(['X', 'O', '.']),
        }
    }
}

/// What is written before a score that is only a bound.
fn relation(bound: Bound) -> &'static str {
    match bound {
        Bound::Equal => "",
        Bound::AtLeast => ">=",
        Bound::AtMost => "<=",
    }
}

fn score_text(line: &Line) -> String {
    format!("{}{}", relation(line.bound), line.score)
}

/// How the rows of one command look.
#[derive(Clone, Copy)]
pub struct Layout {
    pub style: Style,
    /// Whether several moves are scored.
    pub several: bool,
    pub win_loss_draw: bool,
}

const CSV_COLUMNS: [&str; 16] = [
    "index",
    "empties",
    "move",
    "score",
    "exact",
    "pv",
    "nodes",
    "seconds",
    "depth",
    "confidence",
    "board",
    "side",
    "file",
    "game",
    "ply",
    "book",
];

impl Layout {
    pub fn header(self) -> String {
        match self.style {
            Style::Json => String::new(),
            Style::Csv => csv_line(self.columns().map(String::from)),
            Style::Table => format!(
                "{:>5} {:>7} {:>5} {:>7} {:>7} {:>14} {:>9}  line\n",
                "#", "empties", "move", "score", "depth", "nodes", "seconds"
            ),
        }
    }

    fn columns(self) -> impl Iterator<Item = &'static str> {
        CSV_COLUMNS
            .into_iter()
            .chain(self.win_loss_draw.then_some("wld"))
            .chain(self.several.then_some("moves"))
    }

    pub fn rows(self, index: u64, problem: &Problem, report: &Report) -> String {
        match self.style {
            Style::Table => table_rows(index, problem, report),
            Style::Json => format!("{}\n", self.object(index, problem, report)),
            Style::Csv => {
                let mut object = self.object(index, problem, report);
                // The columns are the same for every input, so a bound is marked in the score.
                let best = &report.lines[0];
                if problem.window.is_some() && best.bound != Bound::Equal {
                    object["score"] =
                        format!("{}{}", relation(best.bound), best.score.whole().get()).into();
                }
                csv_line(self.columns().map(|column| flatten(&object[column])))
            }
        }
    }

    pub fn object(self, index: u64, problem: &Problem, report: &Report) -> Value {
        let best = &report.lines[0];
        let mut object = json!({
            "index": index,
            "empties": problem.position.empties(),
            "move": report.best_move().map(|played| played.to_string()),
            "score": number(best.score),
            "exact": report.is_exact(),
            "pv": names(&best.moves),
            "nodes": report.nodes,
            "seconds": report.elapsed.as_micros() as f64 / 1e6,
            "depth": report.depth,
            "confidence": report.confidence,
            "board": problem.board(self.style),
            "side": problem.position.side().to_string(),
            "file": problem.source.file_name(),
            "game": problem.source.game,
            "ply": problem.ply,
            "book": best.from_book,
        });
        if self.win_loss_draw {
            let verdict = match best.score.cmp(&Score::ZERO) {
                Ordering::Less => "loss",
                Ordering::Equal => "draw",
                Ordering::Greater => "win",
            };
            object["wld"] = verdict.into();
        }
        if let Some(window) = problem.window {
            windows::add_fields(&mut object, window, best.bound);
        }
        if self.several {
            let scored = |line: &Line| {
                let played = line.moves.first()?.to_string();
                Some(json!({
                    "move": played,
                    "score": number(line.score),
                    "book": line.from_book,
                    "firm": line.firm,
                }))
            };
            object["moves"] = report.lines.iter().filter_map(scored).collect();
        }
        object
    }
}

pub fn book_move(choice: &outflank_study::book::Choice) -> Value {
    json!({
        "move": choice.played.to_string(),
        "score": number(choice.score),
        "depth": choice.depth,
        "games": choice.games,
        "in_book": choice.linked,
        "firm": choice.firm,
    })
}

fn table_rows(index: u64, problem: &Problem, report: &Report) -> String {
    let row = |(rank, line): (usize, &Line)| {
        let depth = match report.confidence {
            _ if line.from_book => "book".into(),
            Some(100) if line.bound == Bound::Equal => "exact".into(),
            Some(100) => "proven".into(),
            Some(percent) => format!("{percent}%"),
            None => report.depth.to_string(),
        };
        let cost = if rank == 0 {
            format!("{:>14} {:>9.3}", report.nodes, report.elapsed.as_secs_f64())
        } else {
            String::new()
        };
        let first = line.moves.first().map_or("-".into(), Move::to_string);
        let moves = if line.moves.is_empty() { "(game over)".into() } else { spaced(&line.moves) };
        format!(
            "{index:>5} {:>7} {first:>5} {:>7} {depth:>7} {cost:>24}  {moves}\n",
            problem.position.empties(),
            score_text(line)
        )
    };
    report.lines.iter().enumerate().map(row).collect()
}
