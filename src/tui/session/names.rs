//! What the two sides are called, on the screen and in the record.

use outflank_core::error::printable;

use super::{Plan, Session};
use crate::Color;

impl Session {
    pub(in crate::tui) fn name(&self, color: Color) -> String {
        self.full_name(color, self.is_over())
    }

    /// A side's name. Where the computer plays on for a named player, it is "Outflank (for NAME)".
    /// With `keeps_real`, it stays NAME as long as no move has been added to the game.
    pub(super) fn full_name(&self, color: Color, keeps_real: bool) -> String {
        let recorded = printable(self.record.name(color));
        let replaced = recorded.strip_prefix("Outflank").and_then(|rest| rest.split_once(" (for "));
        let is_default_name = ["You", "Player 1", "Player 2"].contains(&recorded.as_str())
            || recorded.starts_with("Outflank");
        let real = match replaced {
            Some((_, name)) => name.strip_suffix(')').unwrap_or(name),
            None if is_default_name && Plan::of_record(&self.record).is_some() => "",
            None => &recorded,
        };
        let is_as_played = keeps_real && !self.played_on && replaced.is_none();
        let default_name = self.live.default_name(color, self.plan.strength, self.earlier_games());
        match real {
            "" => default_name,
            _ if self.live.is_human(color) || is_as_played => real.into(),
            _ => format!("{default_name} (for {real})"),
        }
    }
}
