//! Results as they are written, and how they stand to the final board.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, one_of, u8 as small};
use nom::combinator::{all_consuming, opt, value, verify};
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use super::Record;
use super::notation::{decimal, to_ascii};
use crate::rules::{Color, Position, Scoring};

/// A result as it was recorded, which need not be what the board shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// Black's margin.
    Margin(f64),
    /// Black's margin in a game that was not played to its end.
    Stopped(f64, Ending),
    /// A win by an unknown margin.
    Winner(Color),
}

/// Why a game was not played to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The loser gave up, or forfeited.
    Resignation,
    /// The loser ran out of time.
    Time,
    /// The players agreed on the score.
    Agreement,
}

impl Ending {
    pub(super) const ALL: [Self; 3] = [Self::Resignation, Self::Time, Self::Agreement];

    /// As GGF writes it.
    pub(super) fn letter(self) -> char {
        ['r', 't', 's'][self as usize]
    }
}

impl Verdict {
    /// Black's margin; a bare winner counts as winning everything.
    pub fn margin(self) -> f64 {
        match self {
            Self::Margin(margin) | Self::Stopped(margin, _) => margin,
            Self::Winner(color) => color.pick(64.0, -64.0),
        }
    }

    /// Black's discs out of 64.
    pub(super) fn black_discs(self) -> u8 {
        let margin = self.margin().clamp(-64.0, 64.0);
        (32.0 + margin.signum() * (margin.abs() / 2.0).ceil()) as u8
    }

    /// A margin from a program that leaves the empty squares out, in a game that ends in `last`.
    pub(super) fn of_difference(margin: f64, last: Position) -> Option<Self> {
        (last.result(Scoring::European).map(f64::from) != Some(margin))
            .then_some(Self::Margin(margin))
    }

    /// `B+12`, `W+R` or `0`, as in SGF.
    pub(super) fn of_winner(text: &str, last: Position) -> Option<Self> {
        let text = text.trim().to_ascii_lowercase();
        let (winner, how) = match text.split_once('+') {
            Some(("b", how)) => (Color::Black, how),
            Some(("w", how)) => (Color::White, how),
            _ => return ["0", "draw"].contains(&text.as_str()).then_some(Self::Margin(0.0)),
        };
        let signed = |margin: f64| winner.pick(margin, -margin);
        match (decimal(how), how.chars().next()) {
            (Some(margin), _) if margin.abs() < 127.0 => Self::of_difference(signed(margin), last),
            (_, Some('r' | 'f')) => Some(Self::Stopped(signed(64.0), Ending::Resignation)),
            (_, Some('t')) => Some(Self::Stopped(signed(64.0), Ending::Time)),
            _ => Some(Self::Winner(winner)),
        }
    }
}

/// A result as PGN writes it: two numbers, Black's first, or `*` for none.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Counts(pub(super) Option<[f64; 2]>);

/// `34-30`, `35.5-28.5`, `34:30`, `1-0`, `1/2-1/2` or `*`.
pub(super) fn counts(input: &str) -> IResult<&str, Counts> {
    let count = || {
        (verify(small, |&discs| discs <= 64), opt(alt((tag(".5"), tag("½")))))
            .map(|(whole, half)| f64::from(whole) + half.map_or(0.0, |_| 0.5))
    };
    alt((
        value(Counts(Some([0.5; 2])), alt((tag("1/2-1/2"), tag("½-½")))),
        separated_pair(count(), one_of("-:"), count()).map(|pair| Counts(Some(pair.into()))),
        value(Counts(None), char('*')),
    ))
    .parse(input)
}

impl Counts {
    /// The whole of `text`, in which spaces do not matter.
    pub(super) fn of_text(text: &str) -> Option<Self> {
        let text = to_ascii(text).replace(' ', "");
        all_consuming(counts).parse(&text).ok().map(|(_, counts)| counts)
    }

    fn are_on(self, position: Position) -> bool {
        self.0 == Some(Color::BOTH.map(|color| f64::from(position.count(color))))
    }

    /// Whether they fill the board or agree with it, as a time of day hardly would.
    pub(super) fn are_discs(self, last: Position) -> bool {
        self.0.is_some_and(|[black, white]| black + white == 64.0) || self.are_on(last)
    }

    /// The result of a game that ends in `last`. The winner gets the squares that neither has.
    pub(super) fn verdict(self, last: Position) -> Option<Verdict> {
        Some(match self.0? {
            // Both sides forfeited, or nobody filled the result in.
            [0.0, 0.0] => return None,
            [1.0, 0.0] => Verdict::Winner(Color::Black),
            [0.0, 1.0] => Verdict::Winner(Color::White),
            [black, white] if black == white => Verdict::Margin(0.0),
            // The game was broken off here, so nobody has won the rest.
            [black, white] if self.are_on(last) && !last.is_over() => {
                Verdict::Margin(black - white)
            }
            [black, white] => {
                let empties = (64.0 - black - white).max(0.0);
                Verdict::Margin(black - white + empties.copysign(black - white))
            }
        })
    }
}

impl Record {
    /// How the recorded result contradicts the final board, unless a forfeit or komi explains it.
    pub(super) fn contradiction(&self) -> Option<String> {
        let last = self.game.position();
        let (verdict, counted) = (self.verdict?, last.result(Scoring::Japanese)?);
        let said = match verdict {
            Verdict::Stopped(..) => return None,
            Verdict::Winner(winner) if counted.signum() == winner.pick(1, -1) => return None,
            Verdict::Winner(winner) => format!("a win for {}", winner.title()),
            Verdict::Margin(margin) => {
                let fair = [counted, last.result(Scoring::European)?, 64, -64].map(f64::from);
                (!fair.contains(&margin)).then(|| format!("{margin:+} for Black"))?
            }
        };
        let komi = self.tag("KM").and_then(decimal).is_some_and(|komi| komi != 0.0);
        let forfeit =
            self.tag("Termination").is_some_and(|how| !how.eq_ignore_ascii_case("normal"));
        (!komi && !forfeit).then(|| {
            format!("the result is given as {said}, but the final board shows {counted:+}")
        })
    }
}
