//! The engine as an opponent: levels, the book and settings that can change while it runs.
//!
//! Every protocol and the terminal game drive one [`Player`].

mod effort;
mod settings;

use std::path::PathBuf;
use std::time::Duration;

pub(crate) use effort::{Effort, TOP_LEVEL};
pub(crate) use settings::Settings;

use crate::book::{self, Book};
use crate::engine::Engine;
use crate::error::{Result, error};
use crate::rules::{Board, Game, Position, Score};
use crate::search::{Bound, Clock, Limits, Line, Report, Searcher, Stop};
use crate::statistics::noise;

/// An opponent who has not moved by then has probably gone.
const LONGEST_PONDER: Duration = Duration::from_secs(60);
/// A book value nearer to zero than this is a draw, as far as contempt goes.
const DRAWN: i32 = Score::DISC / 2;

pub(crate) struct Player {
    pub(crate) engine: Engine,
    pub(crate) settings: Settings,
    book: Option<Book>,
    rng: fastrand::Rng,
}

/// Where games are saved and learnt from, unless the user says otherwise.
pub(crate) fn data_folder() -> Result<PathBuf> {
    let chosen =
        std::env::var_os("OUTFLANK_DATA").filter(|path| !path.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::data_dir()?.join("outflank")))
        .ok_or_else(|| error!("there is no data folder: set OUTFLANK_DATA"))
}

fn book_path(settings: &Settings) -> Result<PathBuf> {
    settings.book_file.clone().map_or_else(|| Ok(data_folder()?.join("learnt.book")), Ok)
}

fn open_book(settings: &Settings) -> Result<Option<Book>> {
    match (&settings.book_file, book_path(settings)) {
        _ if !settings.use_book => Ok(None),
        (Some(path), _) => Book::open(path).map(Some),
        (None, Ok(learnt)) if learnt.exists() => Book::open(&learnt).map(Some),
        (None, _) => Book::built_in().map(Some),
    }
}

fn generator(seed: Option<u64>) -> fastrand::Rng {
    seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed)
}

impl Player {
    pub(crate) fn new(settings: Settings) -> Result<Self> {
        Ok(Self {
            engine: Engine::new(&settings.options)?,
            book: open_book(&settings)?,
            rng: generator(settings.seed),
            settings,
        })
    }

    /// Changes one setting. On an error nothing changes.
    pub(crate) fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let mut settings = self.settings.clone();
        settings.set(name, value)?;
        match name {
            "threads" | "hash" | "kernel" | "weights" => {
                self.engine = Engine::new(&settings.options)?
            }
            "book" | "book-file" => self.book = open_book(&settings)?,
            "seed" => self.rng = generator(settings.seed),
            _ => {}
        }
        self.settings = settings;
        Ok(())
    }

    /// Picks the move to play: the first line of the report.
    pub(crate) fn choose(
        &mut self,
        position: &Position,
        clock: Option<Clock>,
        stop: &Stop,
    ) -> Report {
        let handicap = self.settings.effort.handicap();
        let plies = Position::START.empties().saturating_sub(position.empties());
        if handicap.is_none_or(|level| plies < level.book_plies)
            && let Some(report) = self.book_move(position)
        {
            return report;
        }
        let limits = self.settings.effort.limits(position.empties(), clock);
        let spread = handicap.map_or(0.0, |level| level.noise);
        if spread == 0.0 {
            return self.engine.search_with(position, &limits, stop, |_| {});
        }
        // A weak level must not borrow the deeper scores that hints have left in the table.
        self.engine.clear();
        let mut report = self.engine.search_with(position, &limits.lines(usize::MAX), stop, |_| {});
        if !report.is_exact() {
            let perceived =
                report.lines.iter().map(|line| line.score.discs() + spread * noise(&mut self.rng));
            let chosen =
                perceived.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(at, _)| at);
            report.lines.swap(0, chosen);
        }
        report
    }

    /// The book's moves, best first, with draws valued by the contempt.
    fn book_moves(&self, position: &Position) -> Vec<book::Choice> {
        let found = self.book.as_ref().map(|book| book.choices(position.board)).transpose();
        let mut choices =
            found.inspect_err(|cause| log::warn!("{cause}")).ok().flatten().unwrap_or_default();
        for choice in choices.iter_mut().filter(|choice| choice.score.0.abs() < DRAWN) {
            choice.score.0 += position.side().pick(1, -1) * self.settings.contempt.0;
        }
        choices.sort_by_key(|choice| -choice.score);
        choices
    }

    /// One of the moves within the margin that stay in the book. For a move out of it, a search
    /// with this player's own limits may know better.
    fn book_move(&mut self, position: &Position) -> Option<Report> {
        let choices = self.book_moves(position);
        let floor = choices.first()?.score - self.settings.book_margin;
        let sound: Vec<_> =
            choices.iter().filter(|choice| choice.linked && choice.score >= floor).collect();
        let chosen = self.rng.choice(sound)?;
        Some(Report {
            lines: vec![book_line(chosen)],
            depth: chosen.depth.into(),
            ..Report::blank()
        })
    }

    /// Values the best `count` moves, by the book where it has them and by search otherwise.
    pub(crate) fn hints(
        &mut self,
        position: &Position,
        limits: Limits,
        stop: &Stop,
        mut observe: impl FnMut(&Report),
    ) -> Report {
        let choices = self.book_moves(position);
        with_book(&mut self.engine.searcher, position.board, &choices, limits, stop, &mut observe)
    }

    /// The limits for hints and analysis, which have no clock.
    pub(crate) fn limits(&self, position: &Position) -> Limits {
        self.settings.effort.limits(position.empties(), None)
    }

    /// Fills the table on the opponent's time.
    pub(crate) fn ponder(&mut self, position: &Position, stop: &Stop) {
        if self.settings.ponder && self.settings.effort.handicap().is_none() && !stop.is_stopped() {
            let limits = Limits {
                depth: self.settings.effort.depth.map(|depth| depth + 1),
                ..Limits::default()
            };
            self.engine.search_with(position, &limits.time(LONGEST_PONDER), stop, |_| {});
        }
    }

    /// Adds the opening of a game to the book's file. If stopped, it leaves the file as it was.
    pub(crate) fn learn(&mut self, game: &Game, stop: &Stop) -> Result<()> {
        let path = book_path(&self.settings)?;
        if let Some(folder) = path.parent().filter(|_| self.settings.book_file.is_none()) {
            std::fs::create_dir_all(folder)?;
        }
        let mut editor = book::Editor::open(&path, Book::built_in)?;
        editor.add_game(game, book::LEARNT_PLIES);
        let depth = self
            .settings
            .effort
            .depth
            .unwrap_or(book::DEFAULT_DEPTH)
            .clamp(10, book::DEFAULT_DEPTH);
        if editor.complete(&self.settings.options.setup()?, depth, stop, &|| {})? {
            editor.save()?;
            self.book = open_book(&self.settings)?;
        }
        Ok(())
    }
}

/// Takes the best lines from the book's `choices`, and searches for as many more as are wanted.
pub(crate) fn with_book(
    searcher: &mut Searcher,
    board: Board,
    choices: &[book::Choice],
    limits: Limits,
    stop: &Stop,
    observe: &mut dyn FnMut(&Report),
) -> Report {
    if choices.is_empty() {
        return searcher.search(board, &limits, stop, observe);
    }
    let known: Vec<_> = choices.iter().take(limits.lines).map(book_line).collect();
    let covered: u64 =
        choices.iter().filter_map(|choice| choice.played.square()).map(|square| square.bit()).sum();
    if known.len() == limits.lines || board.moves() & !covered == 0 {
        let report = Report { lines: known, depth: choices[0].depth.into(), ..Report::blank() };
        observe(&report);
        return report;
    }
    let merged = |report: &Report| {
        let mut lines = [known.as_slice(), &report.lines].concat();
        lines.sort_by_key(|line| -line.score);
        Report { lines, confidence: None, ..*report }
    };
    let rest = Limits { among: !covered, lines: limits.lines - known.len(), ..limits };
    merged(&searcher.search(board, &rest, stop, &mut |report| observe(&merged(report))))
}

fn book_line(choice: &book::Choice) -> Line {
    Line { moves: vec![choice.played], score: choice.score, bound: Bound::Equal, from_book: true }
}
