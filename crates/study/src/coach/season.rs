//! One player's games with their reviews, and where the discs go in them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use outflank_core::batch::Batch;
use outflank_core::error::Result;
use outflank_core::rules::{Color, Score};
use outflank_core::search::Stop;
use outflank_records::{Record, Results};

use crate::archive::Selection;
use crate::opening::Openings;
use crate::review::{Judgement, Review, ReviewFolder, Reviewer};

/// A trend is shown by years or by months if that gives at least this many periods.
const FEWEST_PERIODS: usize = 3;
/// Otherwise the games are divided into at most this many runs of equal length.
const MOST_RUNS: usize = 6;

/// A game of a [`Season`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SeasonGame {
    /// The game.
    pub record: Record,
    /// The player's colour in it.
    pub color: Color,
    /// The name of its opening, unless the players did not choose that.
    pub opening: Option<String>,
    /// Its review, once there is one.
    pub review: Option<Review>,
}

impl SeasonGame {
    /// The name of the other player, or empty.
    pub fn opponent(&self) -> &str {
        self.record.name(!self.color)
    }

    /// The player's margin, if the game has a result.
    pub fn margin(&self) -> Option<f64> {
        let for_black = self.record.outcome()?.margin();
        Some(self.color.pick(for_black, 0.0 - for_black))
    }

    /// The discs that the player gave up in each [`Phase`](crate::review::Phase).
    pub fn losses(&self) -> [Option<f64>; 3] {
        self.review.as_ref().map_or([None; 3], |review| review.losses_by_phase(self.color))
    }

    /// The player's move that gave up the most, if any gave up something.
    pub fn costliest_move(&self) -> Option<&Judgement> {
        let costly = self.own_moves().filter(|judged| judged.loss() > Score::ZERO);
        costly.rev().max_by_key(|judged| judged.loss())
    }

    /// The judgements of the player's own moves.
    pub(super) fn own_moves(&self) -> impl DoubleEndedIterator<Item = &Judgement> {
        let all = self.review.iter().flat_map(|review| &review.moves);
        all.filter(|judged| judged.position.side() == self.color)
    }
}

/// Some reviewed games of a season, summed up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// What the games have in common, such as an opening or a year.
    pub name: String,
    /// The indices of the games in [`Season::games`].
    pub games: Vec<usize>,
    /// How they ended for the player.
    pub results: Results,
    /// The discs given up a game in each [`Phase`](crate::review::Phase). A phase that no game
    /// reached has `None`.
    pub losses: [Option<f64>; 3],
}

impl Group {
    /// The discs given up in a whole game.
    pub fn loss(&self) -> f64 {
        self.losses.into_iter().flatten().fold(0.0, |sum, loss| sum + loss)
    }
}

/// One player's games.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Season {
    /// The player's name, as the games spell it.
    pub player: String,
    /// The games by their dates, and otherwise in the order of the archive.
    pub games: Vec<SeasonGame>,
}

impl Season {
    /// The games of the selection's player, with no reviews yet. A record without moves is left out.
    pub fn of(selection: &Selection, openings: &Openings) -> Self {
        let new_game = |(record, color): (Record, Color)| {
            let opening = openings.of_game(&record.game).filter(|_| record.given_plies() == 0);
            SeasonGame { opening: opening.map(String::from), record, color, review: None }
        };
        let played = selection.games_of_player().filter(|(it, _)| !it.game.moves().is_empty());
        let mut games: Vec<_> = played.map(new_game).collect();
        games.sort_by_cached_key(|game| game.record.iso_date());
        Self { player: selection.player().map(|it| it.name.clone()).unwrap_or_default(), games }
    }

    /// Gives each game its review. Those in `kept` are not made again, and each new one is added
    /// there at once. `observe` is told how many new reviews are done, and of how many.
    pub fn review(
        &mut self,
        reviewer: Reviewer,
        batch: &Batch,
        kept: Option<&ReviewFolder>,
        stop: &Stop,
        mut observe: impl FnMut(usize, usize) + Send,
    ) -> Result<()> {
        let weights = batch.weights_name();
        let mut jobs = Vec::new();
        for (index, game) in self.games.iter_mut().enumerate() {
            let reviewer = reviewer.for_record(&game.record);
            let key = reviewer.key(&game.record.game, &weights);
            game.review = kept.and_then(|folder| folder.find(&key));
            if game.review.is_none() {
                jobs.push(((index, key), game.record.clone()));
            }
        }
        let total = jobs.len();
        let mut done = 0;
        observe(done, total);
        reviewer.review_records(
            batch,
            jobs.into_iter(),
            stop,
            |_| {},
            |(index, key), review| {
                if let Some(folder) = kept {
                    folder.keep(&key, &review)?;
                }
                self.games[index].review = Some(review);
                done += 1;
                observe(done, total);
                Ok(())
            },
        )
    }

    fn reviewed(&self) -> impl Iterator<Item = usize> {
        (0..self.games.len()).filter(|&index| self.games[index].review.is_some())
    }

    fn group(&self, name: String, games: Vec<usize>) -> Group {
        let members = || games.iter().map(|&index| &self.games[index]);
        let mut results = Results::default();
        members().for_each(|game| results.add(&game.record, game.color));
        let mean = |phase: usize| {
            let losses: Vec<f64> = members().filter_map(|game| game.losses()[phase]).collect();
            (!losses.is_empty()).then(|| losses.iter().sum::<f64>() / losses.len() as f64)
        };
        Group { name, results, losses: std::array::from_fn(mean), games }
    }

    /// Groups the reviewed games by a name, in the order of the names. Games without one are left out.
    fn groups(&self, name_of: impl Fn(&SeasonGame) -> Option<String>) -> Vec<Group> {
        let mut by_name = BTreeMap::<String, Vec<usize>>::new();
        for index in self.reviewed() {
            if let Some(name) = name_of(&self.games[index]) {
                by_name.entry(name).or_default().push(index);
            }
        }
        by_name.into_iter().map(|(name, games)| self.group(name, games)).collect()
    }

    /// All reviewed games.
    pub fn whole(&self) -> Group {
        self.group(self.player.clone(), self.reviewed().collect())
    }

    /// The games of each named opening that the player has had with `color`, the most played first.
    pub fn openings(&self, color: Color) -> Vec<Group> {
        let mut groups = self.groups(|game| game.opening.clone().filter(|_| game.color == color));
        groups.sort_by_key(|group| Reverse(group.games.len()));
        groups
    }

    /// The games of each year, or else of each month, or else in runs that are named as in `11-20`.
    /// It takes the first of those that has all games and shows a trend.
    pub fn periods(&self) -> Vec<Group> {
        let reviewed: Vec<_> = self.reviewed().collect();
        for len in ["YYYY".len(), "YYYY-MM".len()] {
            let groups = self.groups(|game| Some(game.record.iso_date()?.get(..len)?.to_owned()));
            let dated: usize = groups.iter().map(|group| group.games.len()).sum();
            if groups.len() >= FEWEST_PERIODS && dated == reviewed.len() {
                return groups;
            }
        }
        let run = |games: &[usize]| {
            let name = match [games[0] + 1, games[games.len() - 1] + 1] {
                [first, last] if first == last => first.to_string(),
                [first, last] => format!("{first}-{last}"),
            };
            self.group(name, games.to_vec())
        };
        reviewed.chunks(reviewed.len().div_ceil(MOST_RUNS).max(1)).map(run).collect()
    }
}
