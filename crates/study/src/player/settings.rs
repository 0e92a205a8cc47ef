//! Every setting of a player, by the name of its command-line option.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use outflank_core::engine::Options;
use outflank_core::error::{At, Result, bail, error, excerpt};
use outflank_core::rules::{Score, Scoring};
use outflank_records::files;

use crate::book::{self, Book};
use crate::effort::{Effort, LEVELS};
use crate::human::{HumanModel, STRENGTHS};

/// The longest time for a move, in seconds. A `Duration` can hold it with room to spare.
const LONGEST_MOVE_TIME: f64 = 1e9;
/// The default book margin below full strength, where variety matters more than a disc or two.
const WIDE_MARGIN: Score = Score::of(2);

/// What a [`Player`](super::Player) is made with. By default it plays at full strength, from the
/// built-in book.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The options of the player's engine.
    pub options: Options,
    /// How hard the player thinks.
    pub effort: Effort,
    /// Makes the player choose its moves like a person who gives up so many discs a game. The
    /// level, the depth and the book then count only for hints.
    pub human: Option<u8>,
    /// A model of human play in place of the built-in one.
    pub human_model: Option<PathBuf>,
    /// How a client is to count a finished game. Search scores are always Japanese.
    pub scoring: Scoring,
    /// Whether the player thinks on the opponent's time.
    pub ponder: bool,
    /// Makes the player's random choices repeatable.
    pub seed: Option<u64>,
    /// Whether the player uses an opening book.
    pub use_book: bool,
    /// A book in place of the built-in one. It also learns into this file.
    pub book_file: Option<PathBuf>,
    /// The file for learnt games if there is no `book_file`. Its games are added to the built-in
    /// book.
    pub learnt_book: Option<PathBuf>,
    /// How much a book move may give up for variety. After move 7, it is a tenth of this. By
    /// default it is [`Self::MARGIN_BY_LEVEL`].
    pub book_margin: Score,
    /// What a drawn book line is worth to Black.
    pub contempt: Score,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            options: Options::default(),
            effort: Effort::default(),
            human: None,
            human_model: None,
            scoring: Scoring::default(),
            ponder: false,
            seed: None,
            use_book: true,
            book_file: None,
            learnt_book: None,
            book_margin: Self::MARGIN_BY_LEVEL,
            contempt: Score::default(),
        }
    }
}

/// One setting as text, for a protocol or a dialog.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setting {
    /// Its name, which is that of the command-line option.
    pub name: &'static str,
    /// Its value, or `none`.
    pub value: String,
    /// Whether the value is `1` or `0`.
    pub is_switch: bool,
}

fn number<T: FromStr + PartialOrd + Display>(text: &str, range: RangeInclusive<T>) -> Result<T> {
    let value = text.parse().ok().filter(|value| range.contains(value));
    value.ok_or_else(|| {
        error!("{} is not a number from {} to {}", excerpt(text), range.start(), range.end())
    })
}

fn switch(text: &str) -> Result<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "on" | "true" | "yes" => Ok(true),
        "0" | "off" | "false" | "no" => Ok(false),
        _ => bail!("{} is not 1 or 0", excerpt(text)),
    }
}

fn optional<T>(text: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
    (!text.eq_ignore_ascii_case("none")).then(|| parse(text)).transpose()
}

fn show(value: Option<impl Display>) -> String {
    value.map_or("none".into(), |value| value.to_string())
}

impl Settings {
    /// A value for `book_margin` that lets the level decide: the book's
    /// [`TOLERANCE`](book::TOLERANCE) at full strength, and 2 discs at lower levels.
    pub const MARGIN_BY_LEVEL: Score = Score(i32::MIN);

    /// The book's margin, unless that is left to the level.
    fn explicit_margin(&self) -> Option<Score> {
        (self.book_margin != Self::MARGIN_BY_LEVEL).then_some(self.book_margin)
    }

    /// How much a book move may give up at the level that is set now.
    pub(super) fn margin_in_play(&self) -> Score {
        let by_level = if self.effort.handicap().is_some() { WIDE_MARGIN } else { book::TOLERANCE };
        self.explicit_margin().unwrap_or(by_level)
    }

    /// The book that a player with these settings plays from. If the file of learnt games cannot
    /// be read, that is logged, and the built-in book serves alone.
    pub fn open_book(&self) -> Result<Option<Book>> {
        if !self.use_book {
            return Ok(None);
        }
        if let Some(path) = &self.book_file {
            return Book::open(path).map(Some);
        }
        let mut book = Book::built_in()?;
        if let Some(path) = self.learnt_book.as_ref().filter(|path| files::has_content(path))
            && let Err(cause) = book.add_learnt(path)
        {
            log::warn!("{cause}; the learnt games are not used");
        }
        Ok(Some(book))
    }

    /// The model of human play that these settings name.
    pub fn open_human_model(&self) -> Result<HumanModel> {
        self.human_model.as_ref().map_or_else(HumanModel::built_in, HumanModel::open)
    }

    /// Every setting that [`Player::set`](super::Player::set) can change.
    pub fn list(&self) -> Vec<Setting> {
        let Self { options, effort, .. } = self;
        let text = |name, value| Setting { name, value, is_switch: false };
        let switch = |name, is_on: bool| Setting {
            name,
            value: u8::from(is_on).to_string(),
            is_switch: true,
        };
        vec![
            text("threads", options.threads.to_string()),
            text("hash", options.hash_mb.to_string()),
            text("kernel", options.kernel.to_string()),
            text("weights", show(options.weights.as_ref().map(|path| path.display()))),
            text("level", show(effort.level)),
            text("depth", show(effort.depth)),
            text("nodes", show(effort.nodes)),
            text("move-time", show(effort.move_time.map(|time| time.as_secs_f64()))),
            text("scoring", self.scoring.name().into()),
            switch("ponder", self.ponder),
            text("seed", show(self.seed)),
            switch("book", self.use_book),
            text("book-file", show(self.book_file.as_ref().map(|path| path.display()))),
            text("book-margin", show(self.explicit_margin().map(Score::discs))),
            text("contempt", self.contempt.discs().to_string()),
            text("human", show(self.human)),
        ]
    }

    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.assign(name, value).at(excerpt(name))
    }

    fn assign(&mut self, name: &str, value: &str) -> Result<()> {
        let Self { options, effort, .. } = self;
        let path = |text: &str| Ok(PathBuf::from(text.trim_matches('"')));
        match name {
            "threads" => options.threads = number(value, 1..=Options::MAX_THREADS)?,
            "hash" => options.hash_mb = number(value, 1..=Options::MAX_HASH_MB)?,
            "kernel" => options.kernel = value.parse()?,
            "weights" => options.weights = optional(value, path)?,
            "level" => effort.level = optional(value, |text| number(text, LEVELS))?,
            "depth" => {
                effort.depth = optional(value, |text| number(text, 1..=64))?;
                effort.exact = 0;
            }
            "nodes" => effort.nodes = optional(value, |text| number(text, 1..=u64::MAX))?,
            "move-time" => {
                effort.move_time = optional(value, |text| number(text, 0.0..=LONGEST_MOVE_TIME))?
                    .map(Duration::from_secs_f64)
            }
            "scoring" => {
                let found = [Scoring::Japanese, Scoring::European]
                    .into_iter()
                    .find(|rule| value.eq_ignore_ascii_case(rule.name()));
                self.scoring = found
                    .ok_or_else(|| error!("{} is not japanese or european", excerpt(value)))?;
            }
            "ponder" => self.ponder = switch(value)?,
            "seed" => self.seed = optional(value, |text| number(text, 0..=u64::MAX))?,
            "book" => self.use_book = switch(value)?,
            "book-file" => self.book_file = optional(value, path)?,
            "book-margin" => {
                let discs = optional(value, |text| number(text, 0.0..=64.0))?;
                self.book_margin = discs.map_or(Self::MARGIN_BY_LEVEL, Score::nearest);
            }
            "contempt" => self.contempt = Score::nearest(number(value, -64.0..=64.0)?),
            "human" => self.human = optional(value, |text| number(text, STRENGTHS))?,
            _ => bail!("there is no such option"),
        }
        Ok(())
    }
}
