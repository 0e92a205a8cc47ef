//! A game that was started on the board: its players, its clocks and its place in a match.

use std::time::Duration;

use outflank_core::error::{At, Result, bail, excerpt};
use outflank_core::{Color, Game, Scoring};
use outflank_records::{Record, Results, Verdict};
use outflank_study::play::{Clocks, LiveGame, MatchScore, Strength, starts_pair};
use outflank_study::{LEVELS, TimeControl, human, rating};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::records;

/// A colour as JSON has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Side {
    #[default]
    Black,
    White,
}

impl Side {
    pub(super) fn of(color: Color) -> Self {
        color.pick(Self::Black, Self::White)
    }

    pub(super) fn color(self) -> Color {
        if self == Self::Black { Color::Black } else { Color::White }
    }
}

/// What is chosen before a game starts.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Setup {
    /// The colour of the person in this game, or that of the first of two people.
    pub(super) color: Side,
    /// The computer's level. With neither this nor `human`, two people play.
    pub(super) level: Option<u8>,
    /// Makes the computer play like a person who gives up so many discs a game.
    pub(super) human: Option<u8>,
    /// The player of the archive whose openings the computer imitates.
    pub(super) opens_like: Option<String>,
    /// Each side's time, as `--time` takes it.
    pub(super) clock: Option<String>,
    pub(super) scoring: Option<String>,
    /// How many games the match has. A single game has none.
    pub(super) games: Option<usize>,
    /// Whether each pair of games starts from a random balanced opening.
    pub(super) random: bool,
    /// Whether the client draws those openings from a list, and gives them as the game's moves.
    pub(super) listed: bool,
    /// The first player's margins in the earlier games of the match.
    pub(super) margins: Vec<f64>,
    /// The name of the first game of the match. The later games are named after it.
    pub(super) first_game: Option<String>,
}

/// Refuses an entry of `margins` that no game can end with.
pub(crate) fn check_margin(margin: f64) -> Result<()> {
    if margin.abs() > 64.0 {
        bail!("`margins`: expected numbers from -64 to 64");
    }
    Ok(())
}

impl Setup {
    fn strength(&self) -> Option<Strength> {
        Strength::of(self.level, self.human)
    }

    fn scoring(&self) -> Result<Scoring> {
        let Some(name) = &self.scoring else { return Ok(Scoring::default()) };
        match [Scoring::Japanese, Scoring::European].into_iter().find(|it| it.name() == name) {
            Some(scoring) => Ok(scoring),
            None => bail!("`scoring`: {} is not japanese or european", excerpt(name)),
        }
    }
}

pub(super) struct Play {
    pub(super) setup: Setup,
    pub(super) live: LiveGame,
}

impl Play {
    /// Play that goes on from `game`, with paused clocks that are full.
    pub(super) fn new(setup: Setup, game: Game) -> Result<Self> {
        if setup.level.is_some_and(|level| !LEVELS.contains(&level)) {
            bail!("`level`: expected a number from {} to {}", LEVELS.start(), LEVELS.end());
        }
        setup.human.map(human::check_strength).transpose().at("`human`")?;
        setup.margins.iter().copied().try_for_each(check_margin)?;
        let humans =
            Color::BOTH.map(|color| setup.strength().is_none() || color == setup.color.color());
        let mut live = LiveGame::new(game, humans, setup.scoring()?);
        live.given_plies = live.game.moves().len();
        if let Some(clock) = &setup.clock {
            let control: TimeControl = clock.parse().at("`clock`")?;
            live.clocks = Some(Clocks::new(control, [control.initial(); 2], live.given_plies));
        }
        Ok(Self { setup, live })
    }

    /// Starts a game from the moves of `heading`, or from a random opening, and fills in the names
    /// and the event that it lacks.
    pub(super) fn start(setup: Setup, heading: &mut Record, now: Duration) -> Result<Self> {
        let earlier_games = setup.margins.len();
        let mut game = heading.game.clone();
        if setup.random && !setup.listed && starts_pair(earlier_games) {
            // With the time as its seed, an edit that is sent again draws the same opening.
            let mut rng = fastrand::Rng::with_seed(now.as_millis() as u64);
            game = rng.choice(rating::openings()).unwrap_or_default();
        }
        let play = Self::new(setup, game)?;
        if play.setup.random {
            heading.set_given_plies(play.live.given_plies);
        }
        for (color, name) in Color::BOTH.into_iter().zip([&mut heading.black, &mut heading.white]) {
            if name.is_empty() {
                *name = play.live.default_name(color, play.setup.strength(), earlier_games);
            }
        }
        if let Some(games) = play.setup.games.filter(|_| heading.event.is_empty()) {
            heading.event = format!("Game {} of {games}", earlier_games + 1);
        }
        Ok(play)
    }

    /// The first player's margin in this game, once it is over.
    fn margin(&self) -> Option<f64> {
        let for_black = self.live.verdict()?.margin();
        Some(self.setup.color.color().pick(for_black, 0.0 - for_black))
    }

    fn match_score(&self, heading: &Record) -> Option<MatchScore> {
        let games = self.setup.games?;
        let mut results = Results::default();
        for margin in self.setup.margins.iter().copied().map(Some).chain([self.margin()]) {
            results.count(margin.map(Verdict::Margin), Color::Black);
        }
        let first = self.setup.color.color();
        let names = [first, !first].map(|color| match heading.name(color) {
            "" => color.title().to_owned(),
            name => name.to_owned(),
        });
        Some(MatchScore { names, results, games })
    }

    /// What a client needs to start the next game of the match, once this one is over. That game
    /// always gets the same name, so it cannot be started twice.
    fn next_game(&self, heading: &Record, name: &str) -> Result<Value> {
        let Some(margin) = self.margin() else { return Ok(Value::Null) };
        let mut setup = self.setup.clone();
        setup.margins.push(margin);
        if setup.games.is_none_or(|games| setup.margins.len() >= games) {
            return Ok(Value::Null);
        }
        setup.color = Side::of(!setup.color.color());
        let number = setup.margins.len() + 1;
        let name = format!("{}-{number}", setup.first_game.get_or_insert_with(|| name.into()));
        let mut record = Record::from(self.live.game.clone());
        record.game.truncate(self.live.given_plies);
        record.black = heading.white.clone();
        record.white = heading.black.clone();
        Ok(json!({ "name": name, "game": records::object(&record)?, "setup": setup }))
    }

    /// All that a client shows of the play. `heading` and `name` are those of the game.
    pub(super) fn view(&self, heading: &Record, name: &str) -> Result<Value> {
        let live = &self.live;
        let clocks = live.clocks.as_ref().map(|clocks| {
            let increment = match clocks.control {
                TimeControl::Game { increment, .. } => increment,
                TimeControl::PerMove(_) => Duration::ZERO,
            };
            json!({
                "black": clocks.left[0].as_secs_f64(),
                "white": clocks.left[1].as_secs_f64(),
                "increment": increment.as_secs_f64(),
                "running_since": clocks.running_since.map(|since| since.as_millis() as u64),
            })
        });
        let pass = live.forced_pass().map(|pass| {
            json!({ "color": Side::of(pass.color), "turns": pass.turns, "text": pass.to_string() })
        });
        let score = self.match_score(heading).map(|score| {
            json!({
                "game": score.results.games,
                "games": score.games,
                "over": score.is_over(),
                "color": self.setup.color,
                "lead": score.results.lead() as i8,
                "points": [score.results.points(), score.results.reversed().points()],
                "discs": score.results.discs(),
                "text": score.describe(),
            })
        });
        Ok(json!({
            "humans": { "black": live.humans[0], "white": live.humans[1] },
            "level": self.setup.level,
            "human": self.setup.human,
            "opens_like": self.setup.opens_like,
            "turn": live.turn().map(Side::of),
            "can_take_back": !live.is_over() && live.last_decision().is_some(),
            "clocks": clocks,
            "pass": pass,
            "match": score,
            "next": self.next_game(heading, name)?,
        }))
    }
}
