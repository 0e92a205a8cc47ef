//! Narrows an archive down to the games of a player, a colour or some years.

use std::ops::RangeInclusive;

use outflank_core::error::{Result, bail};
use outflank_core::rules::Color;
use outflank_records::Record;

use super::names::Person;
use super::store::{Archive, Entry};

/// Which games of an archive count. By default all do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Filter {
    player: Option<String>,
    color: Option<Color>,
    years: Option<RangeInclusive<u16>>,
}

impl Filter {
    /// Keeps one player's games. Case, accents and the order of words do not count, and a part of
    /// the name is enough if nobody else has it.
    pub fn player(self, name: impl Into<String>) -> Self {
        Self { player: Some(name.into()), ..self }
    }

    /// Keeps the games in which the player given to [`Self::player`] had this colour.
    pub fn color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Keeps the games that are dated within these years.
    pub fn years(self, years: RangeInclusive<u16>) -> Self {
        Self { years: Some(years), ..self }
    }

    /// Reads `2015-2025`, `2015-`, `-2025` or `2020`.
    pub fn parse_years(text: &str) -> Result<RangeInclusive<u16>> {
        let text = outflank_core::notation::to_ascii(text).replace("..", "-");
        // Japanese and Chinese write 年 after a year, and a wave dash (〜) between two years.
        let text = text.replace('年', "").replace(['~', '〜'], "-");
        let (first, last) = text.split_once('-').unwrap_or((&text, &text));
        let year = |text: &str, if_missing| match text.trim() {
            "" => Some(if_missing),
            digits => digits.parse().ok().filter(|_| digits.len() == 4),
        };
        match (year(first, 0), year(last, u16::MAX)) {
            (Some(first), Some(last)) if first <= last => Ok(first..=last),
            _ => bail!("expected years such as 2015-2025, 2015- or 2020, the earlier one first"),
        }
    }
}

/// The games of an archive that pass a [`Filter`].
#[derive(Clone, Debug)]
pub struct Selection<'a> {
    pub(super) archive: &'a Archive,
    /// The indices of the games in the archive.
    games: Vec<u32>,
    player: Option<u32>,
    color: Option<Color>,
}

impl Archive {
    /// Selects the games that pass a filter. It fails for a colour without a player, and for a name
    /// that fits nobody or several players. The error then lists the nearest names.
    pub fn select(&self, filter: &Filter) -> Result<Selection<'_>> {
        let player = filter.player.as_deref().map(|name| self.roster.find(name)).transpose()?;
        if player.is_none() && filter.color.is_some() {
            bail!("a colour needs a player, as every game has both");
        }
        let has_player = |entry: &Entry| match (player, filter.color) {
            (None, _) => true,
            (Some(player), Some(color)) => entry.player(color) == player,
            (Some(player), None) => Color::BOTH.iter().any(|&color| entry.player(color) == player),
        };
        let is_within_years = |entry: &Entry| match &filter.years {
            None => true,
            Some(years) => entry.year.is_some_and(|year| years.contains(&year)),
        };
        let games = (0..)
            .zip(&self.entries)
            .filter(|(_, entry)| has_player(entry) && is_within_years(entry))
            .map(|(index, _)| index);
        Ok(Selection { archive: self, games: games.collect(), player, color: filter.color })
    }
}

impl<'a> Selection<'a> {
    /// The player whom the filter names.
    pub fn player(&self) -> Option<&'a Person> {
        self.player.map(|number| &self.archive.roster.people[number as usize])
    }

    /// The games of the player whom the filter names, each with that player's colour. Where the
    /// player has both colours, Black counts.
    pub fn games_of_player(&self) -> impl Iterator<Item = (Record, Color)> {
        self.entries().filter_map(|(index, entry)| {
            Some((self.archive.records[index].unpack(), self.color_of_player(entry, Color::Black)?))
        })
    }

    /// The games, each with its index in the archive.
    pub(super) fn entries(&self) -> impl Iterator<Item = (usize, &'a Entry)> {
        self.games.iter().map(|&index| (index as usize, &self.archive.entries[index as usize]))
    }

    /// The colour that the selected player has in a game. If the player has both colours, it is the
    /// selection's colour, or else `mover`.
    pub(super) fn color_of_player(&self, entry: &Entry, mover: Color) -> Option<Color> {
        let is_mover = entry.player(mover) == self.player?;
        Some(self.color.unwrap_or(if is_mover { mover } else { !mover }))
    }

    /// The same selection, without the games in which its player did not have `color`.
    pub(super) fn with_color(&self, color: Color) -> Self {
        let own = self.entries().filter(|(_, entry)| Some(entry.player(color)) == self.player);
        Self { games: own.map(|(index, _)| index as u32).collect(), color: Some(color), ..*self }
    }
}
