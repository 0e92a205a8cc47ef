//! When something that is being learnt comes back. The scheduler is FSRS, by Jarrett Ye.

use std::time::Duration;

use chrono::{DateTime, Utc};
use rs_fsrs::{FSRS, Rating, State};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Stage {
    #[default]
    New,
    Learning,
    Review,
    Relearning,
}

const STAGES: [(Stage, State); 4] = [
    (Stage::New, State::New),
    (Stage::Learning, State::Learning),
    (Stage::Review, State::Review),
    (Stage::Relearning, State::Relearning),
];

/// What the scheduler knows of one position. Its times are in seconds of Unix time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(super) struct Card {
    pub(super) due: u32,
    /// When it was last answered, or 0.
    pub(super) answered: u32,
    stage: Stage,
    /// The days after which it is still remembered nine times in ten.
    stability: f64,
    difficulty: f64,
    answers: u16,
    lapses: u16,
}

pub(super) fn seconds(time: Duration) -> u32 {
    time.as_secs().try_into().unwrap_or(u32::MAX)
}

fn date(seconds: u32) -> DateTime<Utc> {
    DateTime::from_timestamp(seconds.into(), 0).unwrap_or_default()
}

impl Card {
    /// A card that has never been answered.
    pub(super) fn new(due: Duration) -> Self {
        Self { due: seconds(due), ..Self::default() }
    }

    pub(super) fn is_due(&self, now: Duration) -> bool {
        self.due <= seconds(now)
    }

    /// Whether the scheduler could have made its numbers.
    pub(super) fn is_plausible(&self) -> bool {
        /// FSRS keeps the difficulty from 1 to 10, and no memory lasts this many days.
        const MOST_DAYS: f64 = 1e9;
        let is_known = (0.001..MOST_DAYS).contains(&self.stability);
        self.stage == Stage::New || is_known && (1.0..=10.0).contains(&self.difficulty)
    }

    /// Notes an answer. A right one that comes before the card is due changes nothing, since the
    /// trainer asks the first moves of a line far more often than they need.
    pub(super) fn answer(&mut self, is_right: bool, now: Duration) {
        if is_right && !self.is_due(now) && self.stage != Stage::New {
            return;
        }
        // The clock of another device may have been ahead.
        let now = seconds(now).max(self.answered);
        let before = rs_fsrs::Card {
            due: date(self.due),
            last_review: date(self.answered),
            state: STAGES[self.stage as usize].1,
            stability: self.stability,
            difficulty: self.difficulty,
            reps: self.answers.into(),
            lapses: self.lapses.into(),
            ..rs_fsrs::Card::default()
        };
        let rating = if is_right { Rating::Good } else { Rating::Again };
        let after = FSRS::default().next(before, date(now), rating).card;
        *self = Self {
            due: after.due.timestamp().try_into().unwrap_or(u32::MAX),
            answered: now,
            stage: STAGES[after.state as usize].0,
            stability: after.stability,
            difficulty: after.difficulty,
            answers: after.reps.try_into().unwrap_or(u16::MAX),
            lapses: after.lapses.try_into().unwrap_or(u16::MAX),
        };
    }
}
