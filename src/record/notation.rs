//! The small words that every format and protocol shares: squares, moves, colours and boards.

use std::borrow::Cow;
use std::str::FromStr;

use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::anychar;
use nom::combinator::{all_consuming, map_opt, value};
use nom::{IResult, Parser};

use crate::error::{Error, Result, bail, error, excerpt};
use crate::rules::{Color, Game, Move, Position, Square};

/// Maps full-width characters, other spaces and the dashes of word processors to ASCII.
pub(crate) fn to_ascii(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let plain = |c: char| match c {
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(c as u32 - 0xfee0),
        '\u{2010}'..='\u{2013}' | '\u{2212}' | 'ー' => Some('-'),
        '、' => Some(','),
        '“' | '”' => Some('"'),
        '\u{200b}' | '\u{feff}' => None,
        _ => Some(if c.is_whitespace() { ' ' } else { c }),
    };
    text.replace('—', "--").chars().filter_map(plain).collect()
}

pub(crate) fn square(input: &str) -> IResult<&str, Square> {
    map_opt((anychar, anychar), |(letter, digit)| Square::named(letter, digit)).parse(input)
}

/// A square, or any spelling of a pass.
pub(crate) fn any_move(input: &str) -> IResult<&str, Move> {
    let pass = alt(["pass", "pa", "ps", "--", "@@@@", "パス"].map(tag_no_case));
    alt((square.map(Move::Place), value(Move::Pass, pass))).parse(input)
}

pub(crate) fn color(input: &str) -> IResult<&str, Color> {
    let either = |long, short| alt((tag_no_case(long), tag_no_case(short)));
    alt((value(Color::Black, either("black", "b")), value(Color::White, either("white", "w"))))
        .parse(input)
}

/// What a symbol of a board string stands for: a disc, or an empty square.
pub(super) fn board_symbol(symbol: char) -> Option<Option<Color>> {
    match symbol {
        'X' | 'x' | '*' | 'b' | 'B' | '●' => Some(Some(Color::Black)),
        'O' | 'o' | 'w' | 'W' | '○' => Some(Some(Color::White)),
        '-' | '.' | '_' => Some(None),
        _ => None,
    }
}

/// 64 squares and the side to move; returns what follows them too.
pub(crate) fn position(input: &str) -> Result<(&str, Position)> {
    let gap = |c: char| c.is_whitespace() || matches!(c, ',' | '/' | '"');
    let (mut discs, mut rest) = ([0u64; 2], input);
    for count in 0..64 {
        let mut symbols = rest.trim_start_matches(gap).chars();
        match symbols.next().map(|symbol| (symbol, board_symbol(symbol))) {
            Some((_, Some(Some(color)))) => discs[color as usize] |= 1 << count,
            Some((_, Some(None))) => {}
            None | Some((';', _)) => {
                bail!("expected 64 squares and the side to move, but found only {count} symbols")
            }
            Some((symbol, None)) => {
                bail!("square {} is {symbol:?}, which is not X, O or -", count + 1)
            }
        }
        rest = symbols.as_str();
    }
    let rest = rest.trim_start_matches(|c| gap(c) || c == ';');
    let mut symbols = rest.chars();
    let (rest, side) = match (color(rest), symbols.next().and_then(board_symbol)) {
        (Ok((after, side)), _) if rest.len() - after.len() > 1 => (after, side),
        // `b4` is a move, not Black.
        (_, Some(Some(side))) if square(rest).is_err() => (symbols.as_str(), side),
        (_, Some(None)) if !rest[1..].starts_with(|c: char| c.is_ascii_digit()) => {
            bail!("the board has more than 64 squares; only 8x8 Othello is supported")
        }
        _ => bail!("the side to move (X or O) is missing after the 64 squares, or a square is"),
    };
    if rest.starts_with(|symbol| board_symbol(symbol).is_some()) && any_move(rest).is_err() {
        bail!("the board has more than 64 squares; only 8x8 Othello is supported");
    }
    Ok((rest, Position::from_discs(discs[0], discs[1], side)))
}

impl FromStr for Move {
    type Err = Error;

    /// Reads a square such as `f5` or `F5`, or a pass.
    fn from_str(text: &str) -> Result<Self> {
        let plain = to_ascii(text);
        let parsed = all_consuming(any_move).parse(plain.trim()).map(|(_, played)| played).ok();
        parsed.ok_or_else(|| error!("{} is not a square from a1 to h8, or a pass", excerpt(text)))
    }
}

impl FromStr for Position {
    type Err = Error;

    /// Reads a board string: 64 squares from a1, then the side to move.
    fn from_str(text: &str) -> Result<Self> {
        match position(&to_ascii(text))? {
            (rest, position) if rest.trim_matches([' ', '\t', '\r', '\n', ';']).is_empty() => {
                Ok(position)
            }
            (rest, _) => bail!("unexpected {} after the side to move", excerpt(rest.trim())),
        }
    }
}

impl FromStr for Game {
    type Err = Error;

    /// Reads a transcript, a board string, or a board string and the moves from it.
    fn from_str(text: &str) -> Result<Self> {
        Ok(super::transcript::read(&to_ascii(text))?.game)
    }
}

/// Seconds, `m:ss` or `h:mm:ss`, up to some thirty years.
pub(crate) fn seconds(text: &str) -> Option<f64> {
    let add = |total: f64, part: &str| {
        Some(60.0 * total + part.trim().parse::<f64>().ok().filter(|part| *part >= 0.0)?)
    };
    text.split(':').try_fold(0.0, add).filter(|total| *total < 1e9)
}

/// Moves run together, as in `f5d6pac3`.
pub(crate) fn run_together(moves: &[Move]) -> String {
    moves
        .iter()
        .map(|played| played.square().map_or("pa".into(), |square| square.to_string()))
        .collect()
}

/// Moves with spaces between them.
pub(crate) fn spaced(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}
