//! How to start an engine, and what it plays under.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use crate::error::{Result, bail};
use crate::record::notation;
use crate::search::Clock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TimeControl {
    /// For the game, and more after each move.
    Game {
        main: Duration,
        increment: Duration,
    },
    PerMove(Duration),
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = |text| notation::seconds(text).map(Duration::from_secs_f64);
        let positive = |text| seconds(text).filter(|time| !time.is_zero());
        let parsed = match (text.strip_suffix("/move"), text.split_once('+')) {
            (Some(time), _) => positive(time).map(Self::PerMove),
            (None, Some((main, more))) => positive(main)
                .zip(seconds(more))
                .map(|(main, increment)| Self::Game { main, increment }),
            (None, None) => {
                positive(text).map(|main| Self::Game { main, increment: Duration::ZERO })
            }
        };
        parsed.ok_or("expected seconds or minutes for the game (10, 5:00), with an increment (10+0.1), or for each move (0.5/move)")
    }
}

impl std::fmt::Display for TimeControl {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Game { main, increment } => {
                write!(f, "{}+{}", main.as_secs_f64(), increment.as_secs_f64())
            }
            Self::PerMove(time) => write!(f, "{}/move", time.as_secs_f64()),
        }
    }
}

impl TimeControl {
    /// The clock as the search wants it, with `left` on it.
    pub(crate) fn clock(self, left: Duration) -> Clock {
        match self {
            Self::Game { increment, .. } => Clock::new(left, increment),
            Self::PerMove(_) => Clock { moves_to_go: Some(1), ..Clock::new(left, Duration::ZERO) },
        }
    }

    /// The time on the clock at the start.
    pub(crate) fn initial(self) -> Duration {
        match self {
            Self::Game { main: time, .. } | Self::PerMove(time) => time,
        }
    }

    /// The time on the clock after a move that took `used` of `left`.
    pub(crate) fn after_move(self, left: Duration, used: Duration) -> Duration {
        match self {
            Self::Game { increment, .. } => left.saturating_sub(used) + increment,
            Self::PerMove(time) => time,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Contestant {
    /// Empty until the engine has been asked.
    pub(crate) name: String,
    pub(super) command: Vec<String>,
    pub(super) speaks_nboard: bool,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) time: Option<TimeControl>,
    pub(crate) depth: Option<u32>,
    /// Whether its `time_left` takes fractions of a second, which GTP does not promise.
    pub(super) takes_fractions: bool,
}

impl Contestant {
    pub(crate) fn new(command: &str) -> Result<Self> {
        let nboard = command.trim_start().strip_prefix("nboard:");
        let words = split_command(nboard.unwrap_or(command))?;
        Ok(Self {
            name: String::new(),
            command: words,
            speaks_nboard: nboard.is_some(),
            folder: None,
            time: None,
            depth: None,
            takes_fractions: false,
        })
    }
}

/// Splits at spaces outside quotes. A backslash is an ordinary character, as in Windows paths.
fn split_command(command: &str) -> Result<Vec<String>> {
    // A path with spaces and no quotes, as pasted from a file manager.
    if std::path::Path::new(command).is_file() {
        return Ok(vec![command.into()]);
    }
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for c in command.chars() {
        match quote {
            Some(open) if c == open => quote = None,
            // Within a word, an apostrophe is part of a name, unless it follows `=`.
            None if c == '"'
                || c == '\'' && word.as_ref().is_none_or(|word| word.ends_with('=')) =>
            {
                quote = Some(c);
                word.get_or_insert_default();
            }
            None if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    match (quote, words.is_empty()) {
        (Some(open), _) => bail!("the quote {open} is never closed in the command `{command}`"),
        (None, true) => bail!("an engine's command is empty"),
        (None, false) => Ok(words),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_keep_quoted_spaces_and_backslashes() {
        let words =
            split_command(r#""C:\Program Files\Edax\edax.exe" -gtp  --name='a b' "" C:\O'Neil\"#)
                .unwrap();
        assert_eq!(
            words,
            [r"C:\Program Files\Edax\edax.exe", "-gtp", "--name=a b", "", r"C:\O'Neil\"]
        );
        assert!(split_command("edax \"open").is_err() && split_command("  ").is_err());
    }

    #[test]
    fn time_controls_parse() {
        let ms = Duration::from_millis;
        assert_eq!(
            "10+0.1".parse(),
            Ok(TimeControl::Game { main: ms(10_000), increment: ms(100) })
        );
        assert_eq!("1:30".parse(), Ok(TimeControl::Game { main: ms(90_000), increment: ms(0) }));
        assert_eq!("0.5/move".parse(), Ok(TimeControl::PerMove(ms(500))));
        assert!(
            ["0", "-1", "nan", "inf", "1+", "fast"]
                .iter()
                .all(|text| text.parse::<TimeControl>().is_err())
        );
    }
}
