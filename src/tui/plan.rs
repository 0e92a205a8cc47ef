//! Who plays, at what level and with what clocks. This is saved with each game, so that `--resume`
//! needs no options.

use outflank_study::play::Strength;

use crate::human::STRENGTHS;
use crate::record::Record;
use crate::{Color, LEVELS, TimeControl};

const MAGIC: &str = "outflank-play 1";
/// Level 0 is saved as this word, because a saved 0 means that no level was set.
const RANDOM_LEVEL: &str = "random";
/// The human style is saved in the place of the level, as this word and its number.
const HUMAN: &str = "human ";
/// The plan is saved as the game's event, or in this tag if the game has an event already.
const TAG: &str = "OF";
const VARIATION: &str = "; variation";

pub(super) fn is_variation(record: &Record) -> bool {
    Plan::of_record(record).is_some_and(|plan| plan.is_variation)
}

fn parse_strength(text: &str) -> Option<Strength> {
    if text == RANDOM_LEVEL {
        return Some(Strength::Level(0));
    }
    match text.strip_prefix(HUMAN) {
        Some(discs) => discs.parse().ok().filter(|it| STRENGTHS.contains(it)).map(Strength::Human),
        None => {
            text.parse().ok().filter(|it| (1..=*LEVELS.end()).contains(it)).map(Strength::Level)
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Plan {
    /// Whether Black, and whether White, is a person in the current game.
    pub(crate) humans: [bool; 2],
    pub(crate) strength: Option<Strength>,
    pub(crate) time: Option<TimeControl>,
    /// How many games are played. More than one makes a match.
    pub(crate) games: usize,
    pub(crate) random_opening: bool,
    /// How many moves the current game had when play began.
    pub(super) opening_plies: usize,
    /// Whether the current record is a variation of an earlier game, and no game of its own.
    pub(super) is_variation: bool,
}

impl Plan {
    /// One game against the computer, in which the person is to move.
    pub(crate) fn starting_with(record: Option<&Record>) -> Self {
        let side = record.map_or(Color::Black, |record| record.game.position().side());
        let opening_plies = record.map_or(0, |record| record.game.moves().len());
        Self {
            humans: Color::BOTH.map(|color| color == side),
            strength: None,
            time: None,
            games: 1,
            random_opening: false,
            opening_plies,
            is_variation: false,
        }
    }

    fn describe(&self) -> String {
        let players: String =
            self.humans.map(|human| if human { 'h' } else { 'c' }).iter().collect();
        let level = match self.strength {
            Some(Strength::Level(0)) => RANDOM_LEVEL.into(),
            Some(Strength::Level(level)) => level.to_string(),
            Some(Strength::Human(discs)) => format!("{HUMAN}{discs}"),
            None => "0".into(),
        };
        let time = self.time.map_or("none".into(), |time| time.to_string());
        format!(
            "{MAGIC}; {players}; {}; {time}; {}; {}; {}{}",
            level,
            self.games,
            self.random_opening,
            self.opening_plies,
            if self.is_variation { VARIATION } else { "" }
        )
    }

    pub(super) fn store_in(&self, record: &mut Record) {
        record.tags.retain(|(name, value)| name != TAG || Self::parse(value).is_none());
        if record.event.is_empty() || Self::parse(&record.event).is_some() {
            record.event = self.describe();
        } else if record.tag(TAG).is_none() {
            record.tags.push((TAG.into(), self.describe()));
        }
        if self.random_opening {
            record.set_given_plies(self.opening_plies);
        }
    }

    /// The plan of a game that `outflank play` saved.
    pub(crate) fn of_record(record: &Record) -> Option<Self> {
        Self::parse(&record.event).or_else(|| Self::parse(record.tag(TAG)?))
    }

    fn parse(text: &str) -> Option<Self> {
        let fields = text.trim_end_matches(VARIATION);
        let [MAGIC, players, level, time, games, random_opening, opening_plies] =
            fields.split("; ").collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Self {
            humans: <[u8; 2]>::try_from(players.as_bytes()).ok()?.map(|player| player == b'h'),
            strength: parse_strength(level),
            time: time.parse().ok(),
            games: games.parse().ok().filter(|&games| games > 0)?,
            random_opening: random_opening.parse().ok()?,
            opening_plies: opening_plies.parse().ok()?,
            is_variation: fields != text,
        })
    }
}
