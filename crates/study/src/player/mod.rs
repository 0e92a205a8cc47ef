//! The engine as an opponent: levels, the book and settings that can change while it runs.
//!
//! Every protocol and the terminal game drive one [`Player`].

mod settings;
mod time_control;
mod variety;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use outflank_core::engine::Engine;
use outflank_core::error::{At, Result, bail};
use outflank_core::rules::{Game, Move, Position, Score};
use outflank_core::search::{Clock, Limits, Report, Stop};
use outflank_core::statistics::{noise, weighted_choice};
pub use settings::{Setting, Settings};
pub use time_control::TimeControl;

use crate::book::{self, Book, EditOptions, Editor};
use crate::effort::Effort;
use crate::human::{self, Habits, HumanModel};

/// Pondering ends after this long, since the opponent has probably left.
const LONGEST_PONDER: Duration = Duration::from_secs(60);
/// Contempt applies to book values that are nearer to zero than this.
const DRAWN: i32 = Score::DISC / 2;
/// A move that is played by habit is searched to this depth, only to give it a score.
const HABIT_DEPTH: u32 = 6;
/// A game is learnt at least this deeply, even by a player that searches less.
const LEAST_LEARNING_DEPTH: u32 = 10;

/// The engine as an opponent: it has a level, a book, and settings that can change while it runs.
///
/// ```
/// # mod outflank { pub use {outflank_core::*, outflank_records::*, outflank_study::*}; }
/// use outflank::{Effort, Game, Player, Settings, Stop};
///
/// let mut settings = Settings::default();
/// settings.effort = Effort::at_level(2);
/// settings.seed = Some(1);
/// let mut player = Player::new(settings)?;
/// let mut game = Game::default();
/// while let Some(played) = player.choose(&game.position(), None, &Stop::new()).best_move() {
///     game.play(played)?;
/// }
/// assert!(game.position().is_over());
/// # Ok::<(), outflank::Error>(())
/// ```
pub struct Player {
    engine: Engine,
    settings: Settings,
    book: Option<Book>,
    /// The model of human play. It is there whenever the settings ask for a human opponent.
    human_model: Option<Arc<HumanModel>>,
    habits: Option<Habits>,
    rng: fastrand::Rng,
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("settings", &self.settings).finish_non_exhaustive()
    }
}

fn generator(seed: Option<u64>) -> fastrand::Rng {
    seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed)
}

impl Player {
    /// Fails for a level or a strength that does not exist, or if the engine cannot start or a
    /// file cannot be opened.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.effort.check()?;
        let mut player = Self {
            engine: Engine::new(&settings.options)?,
            book: settings.open_book()?,
            human_model: None,
            habits: None,
            rng: generator(settings.seed),
            settings,
        };
        player.set_human(player.settings.human)?;
        Ok(player)
    }

    /// The settings as they are now.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The player's engine, for searches at full strength and without the book.
    pub fn engine(&mut self) -> &mut Engine {
        &mut self.engine
    }

    /// Changes how hard the player thinks. Fails for a level that does not exist.
    pub fn set_effort(&mut self, effort: Effort) -> Result<()> {
        effort.check()?;
        self.settings.effort = effort;
        Ok(())
    }

    /// Plays like a person who gives up so many discs a game, or with `None` at its level again.
    /// Fails for a number outside the [`STRENGTHS`](human::STRENGTHS).
    pub fn set_human(&mut self, strength: Option<u8>) -> Result<()> {
        if let Some(strength) = strength {
            human::check_strength(strength)?;
            if self.human_model.is_none() {
                self.human_model = Some(self.settings.open_human_model()?.into());
            }
        }
        self.settings.human = strength;
        Ok(())
    }

    /// Sets the model of human play, in place of the one that the settings name.
    pub fn set_human_model(&mut self, model: Arc<HumanModel>) {
        self.human_model = Some(model);
    }

    /// Opens as one player of an archive does, for as long as that player has had the position.
    pub fn set_habits(&mut self, habits: Option<Habits>) {
        self.habits = habits;
    }

    /// Changes what a drawn book line is worth to Black.
    pub fn set_contempt(&mut self, contempt: Score) {
        self.settings.contempt = contempt;
    }

    /// Sets the book. It is used until the player learns a game, or a setting names another book.
    pub fn set_book(&mut self, book: Book) {
        self.book = Some(book);
        self.settings.use_book = true;
    }

    /// Changes one setting, by the name that [`Settings::list`] gives. On an error nothing changes.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let mut settings = self.settings.clone();
        settings.set(name, value)?;
        match name {
            "threads" | "hash" | "kernel" | "weights" => {
                self.engine = Engine::new(&settings.options)?
            }
            "book" | "book-file" => self.book = settings.open_book()?,
            "seed" => self.rng = generator(settings.seed),
            "human" => self.set_human(settings.human)?,
            _ => {}
        }
        self.settings = settings;
        Ok(())
    }

    /// Picks the move to play, which starts the first line of the report.
    pub fn choose(&mut self, position: &Position, clock: Option<Clock>, stop: &Stop) -> Report {
        if let Some(played) = self.habits.as_ref().and_then(|it| it.draw(position, &mut self.rng)) {
            let limits = Limits::default().depth(HABIT_DEPTH).among([played]);
            return self.engine.search_with(position, &limits, stop, |_| {});
        }
        if let Some((strength, model)) = self.settings.human.zip(self.human_model.clone()) {
            return self.choose_like_a_person(&model, strength, position, clock, stop);
        }
        let handicap = self.settings.effort.handicap();
        let plies = Position::START.empties().saturating_sub(position.empties());
        if handicap.is_none_or(|level| plies < level.book_plies)
            && let Some(report) = self.book_move(position, plies)
        {
            return report;
        }
        let limits = self.settings.effort.limits(position.empties(), clock);
        let spread = handicap.map_or(0.0, |level| level.noise);
        let is_proof = limits.max_depth().is_some_and(|depth| depth >= position.empties());
        // Noise is never added to a proof, so only the best move needs a score then.
        if spread == 0.0 || is_proof {
            return self.engine.search_with(position, &limits, stop, |_| {});
        }
        // Clear the table, so that a weak level cannot use deeper scores left there by hints.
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

    /// Each legal move with the chance that it is played in the human style, the likeliest first.
    /// It is `None` unless that style is set.
    pub fn chances(&mut self, position: &Position, stop: &Stop) -> Option<Vec<(Move, f64)>> {
        let (strength, model) = self.settings.human.zip(self.human_model.as_ref())?;
        self.engine.clear();
        Some(model.chances(&mut self.engine, position, strength, stop))
    }

    fn choose_like_a_person(
        &mut self,
        model: &HumanModel,
        strength: u8,
        position: &Position,
        clock: Option<Clock>,
        stop: &Stop,
    ) -> Report {
        let mut limits = model.limits(position.empties());
        if let Some(clock) = clock {
            limits = limits.clock(clock);
        }
        if let Some(time) = self.settings.effort.move_time {
            limits = limits.time(time);
        }
        // The table is cleared, so that a seeded game does not depend on earlier hints.
        self.engine.clear();
        let mut report = self.engine.search_with(position, &limits, stop, |_| {});
        let chances = model.chances_of_lines(&mut self.engine, position, &report, strength);
        let options = chances.iter().enumerate().map(|(at, chance)| (chance.ln(), at));
        if let Some(chosen) = weighted_choice(options, &mut self.rng) {
            report.lines.swap(0, chosen);
        }
        report
    }

    /// The book's moves, best first, with draws valued by the contempt.
    fn book_moves(&self, position: &Position) -> Vec<book::Choice> {
        let mut choices = book::choices_or_none(self.book.as_ref(), position);
        for choice in choices.iter_mut().filter(|choice| choice.score.0.abs() < DRAWN) {
            choice.score.0 += position.side().pick(1, -1) * self.settings.contempt.0;
        }
        choices.sort_by_key(|choice| -choice.score);
        choices
    }

    fn book_move(&mut self, position: &Position, plies: u32) -> Option<Report> {
        let choices = self.book_moves(position);
        let margin = self.settings.margin_in_play();
        variety::pick(&choices, margin, plies, &mut self.rng).map(book::Choice::report)
    }

    /// Values as many moves as `limits` asks for. The book gives the values that it has, and a
    /// search finds the others.
    pub fn hints(
        &mut self,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        observe: impl FnMut(&Report),
    ) -> Report {
        let choices = self.book_moves(position);
        book::search_beside(
            self.book.as_ref(),
            &choices,
            &mut self.engine,
            position,
            limits,
            stop,
            observe,
        )
    }

    /// The limits for hints and analysis, which have no clock.
    pub fn limits(&self, position: &Position) -> Limits {
        self.settings.effort.limits(position.empties(), None)
    }

    /// Fills the table on the opponent's time, if the settings say so, until `stop` is set.
    pub fn ponder(&mut self, position: &Position, stop: &Stop) {
        let is_at_full_strength =
            self.settings.effort.handicap().is_none() && self.settings.human.is_none();
        if self.settings.ponder && is_at_full_strength && !stop.is_stopped() {
            let mut limits = Limits::default().time(LONGEST_PONDER).pondering();
            if let Some(depth) = self.settings.effort.depth {
                limits = limits.depth(depth.saturating_add(1));
            }
            self.engine.search_with(position, &limits, stop, |_| {});
        }
    }

    /// Adds the opening of a game to the book's file. A game that is learnt twice counts once. If
    /// it is stopped, it leaves the file as it was.
    pub fn learn(&mut self, game: &Game, stop: &Stop) -> Result<()> {
        let Settings { book_file, learnt_book, options, effort, .. } = &self.settings;
        let depth = effort.depth.unwrap_or(book::DEFAULT_DEPTH);
        let depth = depth.clamp(LEAST_LEARNING_DEPTH, book::DEFAULT_DEPTH);
        let options = EditOptions::default().engine(options.clone()).depth(depth);
        let mut editor = match (book_file, learnt_book) {
            (Some(path), _) => Editor::open(path, &options)?,
            (None, Some(path)) => {
                if let Some(folder) = path.parent() {
                    std::fs::create_dir_all(folder).at(folder.display())?;
                }
                Editor::open_learnt(path, &options)?
            }
            (None, None) => bail!("there is no file to learn into: name a book"),
        };
        if editor.learn(game, book::LEARNT_PLIES, stop)? {
            self.book = self.settings.open_book()?;
        }
        Ok(())
    }
}
