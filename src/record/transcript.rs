//! Records of one line: transcripts, board strings with or without moves, and OBF problems.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while1};
use nom::character::complete::{char, digit1, i32 as integer, one_of, space0, u8 as small};
use nom::combinator::{not, opt, recognize, rest, value, verify};
use nom::multi::many0_count;
use nom::sequence::{delimited, separated_pair, terminated};
use nom::{IResult, Parser};

use super::notation::{any_move, board_symbol, position, square};
use super::{Record, Verdict, next_move_number, replay};
use crate::error::{Result, bail, excerpt};
use crate::rules::{Color, Game, Move};

#[derive(Clone, Copy)]
enum Token {
    Move(Move),
    /// A move with its score, from the answer list of a problem.
    Answer(Move, i32),
    Result(Option<Verdict>),
    /// Spacing, a move number or a comment.
    Filler,
}

/// A result as PGN writes it: `34-30`, `1-0`, `1/2-1/2` or `*`.
pub(super) fn result(input: &str) -> IResult<&str, Option<Verdict>> {
    let counts = separated_pair(small, one_of("-:"), small).map(|counts| match counts {
        (1, 0) => Some(Verdict::Winner(Color::Black)),
        (0, 1) => Some(Verdict::Winner(Color::White)),
        (black, white) => Some(Verdict::Margin(f64::from(black) - f64::from(white))),
    });
    alt((value(Some(Verdict::Margin(0.0)), tag("1/2-1/2")), counts, value(None, char('*'))))
        .parse(input)
}

fn filler(input: &str) -> IResult<&str, &str> {
    alt((
        take_while1(|c: char| c.is_whitespace() || ",;.\"'!?|".contains(c)),
        recognize((
            digit1,
            alt((recognize(one_of(".):, \t\n")), recognize(nom::combinator::peek(any_move)))),
        )),
        recognize((char('$'), digit1)),
        delimited(char('{'), take_till(|c| c == '}'), char('}')),
        recognize((alt((tag("%"), tag("#"), tag("//"))), rest)),
    ))
    .parse(input)
}

fn token(input: &str) -> IResult<&str, Token> {
    let answer = separated_pair(
        any_move,
        (space0, char(':'), space0),
        terminated(integer, opt((char('.'), take_while1(|c| c == '0')))),
    );
    // `a10` belongs to a larger board.
    let played = terminated(any_move, not(verify(digit1, |digits: &str| digits.starts_with('0'))));
    alt((
        answer.map(|(played, score)| Token::Answer(played, score)),
        played.map(Token::Move),
        result.map(Token::Result),
        value(Token::Filler, alt((filler, tag("-"), tag(">")))),
    ))
    .parse(input)
}

/// Adds the moves, answers and result in `text` to a record.
pub(super) fn read_moves(record: &mut Record, mut text: &str) -> Result<()> {
    while !text.is_empty() {
        let Ok((after, token)) = token(text) else {
            let word = text.split_whitespace().next().unwrap_or(text);
            bail!(
                "move {}: {} is not a square from a1 to h8, or a pass",
                next_move_number(&record.game),
                excerpt(word)
            );
        };
        match token {
            Token::Move(played) if !record.answers.is_empty() => {
                bail!(
                    "the move {played} comes after the answers, which belong to the last position"
                )
            }
            Token::Move(played) => replay(&mut record.game, None, played)?,
            // Some published lists end with this filler.
            Token::Answer(_, -127) | Token::Filler => {}
            Token::Answer(played, score) => {
                if !(-64..=64).contains(&score) {
                    bail!("the answer {played}:{score:+} is beyond 64 discs");
                }
                if let Err(cause) = record.game.position().play(played)
                    && !record.game.position().is_over()
                {
                    bail!("the answer {played}:{score:+} is illegal: {cause}");
                }
                record.answers.push((played, score));
            }
            Token::Result(verdict) => record.verdict = record.verdict.or(verdict),
        }
        text = after;
    }
    Ok(())
}

/// How many symbols of a board string `text` starts with.
pub(super) fn board_symbols(text: &str) -> usize {
    let symbols = text.chars().filter(|c| !c.is_whitespace() && !",/\"".contains(*c));
    symbols.take_while(|&symbol| board_symbol(symbol).is_some()).count()
}

/// Whether `text` is, or was meant to be, a board string.
fn is_board(text: &str) -> bool {
    let start = || text.chars().filter(|c| !c.is_whitespace()).take(64);
    board_symbols(text) >= 6
        || start().filter(|&symbol| board_symbol(symbol).is_some()).count() >= 40
}

/// Whether the line is prose or decoration rather than a game, good or bad.
pub(super) fn is_title(text: &str) -> bool {
    let decoration = text.len() < 64 && text.chars().all(|c| "-=_*~ ".contains(c));
    let starts_with_move = (many0_count(filler), square).parse(text).is_ok();
    let squares = text.char_indices().filter(|&(at, _)| square(&text[at..]).is_ok()).count();
    let words = text
        .split_whitespace()
        .filter(|word| word.len() > 2 && word.chars().all(char::is_alphabetic))
        .count();
    decoration || !(is_board(text) || starts_with_move || squares > 1 + 2 * words)
}

/// Reads one record from text that is already ASCII where it matters.
pub(super) fn read(text: &str) -> Result<Record> {
    let (moves, game) = match is_board(text) {
        true => position(text).map(|(moves, start)| (moves, Game::new(start)))?,
        false => (text, Game::default()),
    };
    let mut record = Record::from(game);
    read_moves(&mut record, moves)?;
    Ok(record)
}

/// The record with `line` added, if that is the rest of its game and not a game of its own.
pub(super) fn continued(record: &Record, line: &str) -> Option<Record> {
    let numbered = (small::<_, ()>, char('.'))
        .parse(line.trim_start())
        .is_ok_and(|(_, (number, _))| number > 1);
    let mut longer = record.clone();
    let fits = (numbered || read(line).is_err()) && read_moves(&mut longer, line).is_ok();
    fits.then_some(longer)
}
