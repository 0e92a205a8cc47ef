//! Combines the book's values with those of a search in one report.

use outflank_core::engine::Engine;
use outflank_core::rules::Position;
use outflank_core::search::{Limits, Line, Report, Stop};

use super::file::Book;
use super::node::Choice;

impl Choice {
    fn line(&self) -> Line {
        let mut line = Line::of_book(self.played, self.score);
        line.firm = self.firm;
        line
    }

    pub(crate) fn report(&self) -> Report {
        let mut report = Report::blank();
        report.lines.push(self.line());
        report.depth = self.depth;
        report
    }
}

impl Book {
    /// The line that starts with `choice` and then follows the book's best moves.
    pub(crate) fn line(&self, position: &Position, choice: &Choice) -> Line {
        let mut line = choice.line();
        let mut reached = position.play(choice.played);
        while let Ok(position) = reached
            && let Some(best) = choices_or_none(Some(self), &position).first()
        {
            line.moves.push(best.played);
            reached = position.play(best.played);
        }
        line
    }
}

/// The book's moves, or none if there is no book. Damage is only logged, so that a game can go on.
pub(crate) fn choices_or_none(book: Option<&Book>, position: &Position) -> Vec<Choice> {
    let choices = book.map_or(Ok(Vec::new()), |book| book.choices(position));
    choices.inspect_err(|cause| log::warn!("{cause}")).unwrap_or_default()
}

/// Like [`Engine::search_with`], but moves that the book knows get their lines from the book. If
/// the book is damaged, that is logged and all lines are searched.
pub fn search(
    book: Option<&Book>,
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    stop: &Stop,
    observe: impl FnMut(&Report),
) -> Report {
    search_beside(book, &choices_or_none(book, position), engine, position, limits, stop, observe)
}

/// Takes the best lines from the book's `choices`, and searches for as many more as are wanted.
pub(crate) fn search_beside(
    book: Option<&Book>,
    choices: &[Choice],
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    stop: &Stop,
    mut observe: impl FnMut(&Report),
) -> Report {
    let legal = position.legal_squares();
    let requested = legal & limits.allowed_squares();
    let allowed = if requested == 0 { legal } else { requested };
    let bit = |choice: &Choice| choice.played.square().map_or(0, |square| square.bit());
    let choices: Vec<_> = choices.iter().filter(|choice| bit(choice) & !allowed == 0).collect();
    let Some((book, best)) = book.zip(choices.first()) else {
        return engine.search_with(position, limits, stop, observe);
    };
    let known: Vec<_> =
        choices.iter().take(limits.max_lines()).map(|choice| book.line(position, choice)).collect();
    let others = choices.iter().fold(allowed, |others, choice| others & !bit(choice));
    if known.len() == limits.max_lines() || others == 0 {
        let mut report = best.report();
        report.lines = known;
        observe(&report);
        return report;
    }
    let merged = |report: &Report| {
        let mut merged = report.clone();
        merged.lines = [known.as_slice(), &report.lines].concat();
        merged.lines.sort_by_key(|line| -line.score);
        merged.confidence = None;
        merged
    };
    let rest = limits.among_squares(others).lines(limits.max_lines() - known.len());
    merged(&engine.search_with(position, &rest, stop, |report| observe(&merged(report))))
}
