//! Every setting of a player, by the name of its command-line option.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use super::{Effort, TOP_LEVEL};
use crate::cpu::AnyKernel;
use crate::engine::Options;
use crate::error::{At, Error, Result, bail, error, excerpt};
use crate::rules::{Score, Scoring};
use crate::search::{MAX_HASH_MB, MAX_THREADS};

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) options: Options,
    pub(crate) effort: Effort,
    pub(crate) scoring: Scoring,
    pub(crate) ponder: bool,
    pub(crate) seed: Option<u64>,
    pub(crate) use_book: bool,
    pub(crate) book_file: Option<PathBuf>,
    /// How much a book move may give up for variety.
    pub(crate) book_margin: Score,
    /// What a drawn book line is worth to Black.
    pub(crate) contempt: Score,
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
    /// Each setting's name, its value, and whether it is a switch.
    pub(crate) fn list(&self) -> Vec<(&'static str, String, bool)> {
        let Self { options, effort, .. } = self;
        vec![
            ("threads", options.threads.to_string(), false),
            ("hash", options.hash_mb.to_string(), false),
            ("kernel", options.kernel.name().into(), false),
            ("weights", show(options.weights.as_ref().map(|path| path.display())), false),
            ("level", show(effort.level), false),
            ("depth", show(effort.depth), false),
            ("nodes", show(effort.nodes), false),
            ("move-time", show(effort.move_time.map(|time| time.as_secs_f64())), false),
            ("scoring", self.scoring.name().into(), false),
            ("ponder", u8::from(self.ponder).to_string(), true),
            ("seed", show(self.seed), false),
            ("book", u8::from(self.use_book).to_string(), true),
            ("book-file", show(self.book_file.as_ref().map(|path| path.display())), false),
            ("book-margin", self.book_margin.discs().to_string(), false),
            ("contempt", self.contempt.discs().to_string(), false),
        ]
    }

    pub(super) fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.assign(name, value).at(excerpt(name))
    }

    fn assign(&mut self, name: &str, value: &str) -> Result<()> {
        let Self { options, effort, .. } = self;
        let path = |text: &str| Ok(PathBuf::from(text.trim_matches('"')));
        match name {
            "threads" => options.threads = number(value, 1..=MAX_THREADS)?,
            "hash" => options.hash_mb = number(value, 1..=MAX_HASH_MB)?,
            "kernel" => options.kernel = AnyKernel::named(value).map_err(Error::new)?,
            "weights" => options.weights = optional(value, path)?,
            "level" => effort.level = optional(value, |text| number(text, 1..=TOP_LEVEL))?,
            "depth" => {
                (effort.depth, effort.exact) = (optional(value, |text| number(text, 1..=64))?, 0)
            }
            "nodes" => effort.nodes = optional(value, |text| number(text, 1..=u64::MAX))?,
            "move-time" => {
                effort.move_time =
                    optional(value, |text| number(text, 0.0..=1e9))?.map(Duration::from_secs_f64)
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
            "book-margin" => self.book_margin = Score::nearest(number(value, 0.0..=64.0)?),
            "contempt" => self.contempt = Score::nearest(number(value, -64.0..=64.0)?),
            _ => bail!("there is no such option"),
        }
        Ok(())
    }
}
