//! Records of one line: transcripts, board strings with or without moves, and OBF problems.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while1};
use nom::character::complete::{char, digit1, i32 as integer, one_of, space0};
use nom::combinator::{all_consuming, not, opt, peek, recognize, rest, value, verify};
use nom::multi::many1;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::notation::{any_move, board_symbol, board_symbols, position_or, run_together, square};
use super::verdict::{Counts, counts};
use super::{Record, Verdict};
use crate::error::{Error, Result, bail, error, excerpt};
use crate::rules::{Color, Discs, Game, Move, Position};

#[derive(Clone, Copy)]
enum Token<'a> {
    Move(Move),
    /// A move with its score, from the answer list of a problem.
    Answer(Move, i32),
    Result(Counts),
    Comment(&'a str),
    /// Spacing or a move number.
    Filler,
}

/// A move that no digit follows, as `a10` belongs to a larger board.
pub(super) fn played(input: &str) -> IResult<&str, Move> {
    terminated(any_move, not(verify(digit1, |digits: &str| digits.starts_with('0')))).parse(input)
}

pub(super) fn move_number(input: &str) -> IResult<&str, &str> {
    recognize((digit1, alt((recognize(one_of(".):, \t\n")), recognize(peek(any_move))))))
        .parse(input)
}

/// A result that is not the start of a date or a longer number.
pub(super) fn result(input: &str) -> IResult<&str, Counts> {
    terminated(counts, not((opt(one_of("-:")), digit1))).parse(input)
}

fn token(input: &str) -> IResult<&str, Token<'_>> {
    let score = terminated(integer, opt((char('.'), take_while1(|c| c == '0'))));
    let played =
        (played, opt(preceded((space0, char(':'), space0), score))).map(|found| match found {
            (played, Some(score)) => Token::Answer(played, score),
            (played, None) => Token::Move(played),
        });
    let comment = alt((
        delimited(char('{'), take_till(|c| c == '}'), char('}')),
        preceded(alt((tag("%"), tag("#"), tag("//"))), rest),
    ));
    let filler = alt((
        take_while1(|c: char| c.is_whitespace() || ",;.\"'!?|[]+>→".contains(c)),
        move_number,
        recognize((char('$'), digit1)),
        tag("-"),
    ));
    alt((
        played,
        result.map(Token::Result),
        value(Token::Filler, filler),
        comment.map(Token::Comment),
    ))
    .parse(input)
}

pub(super) fn not_a_move(number: u32, text: &str) -> Error {
    let word = text.split_whitespace().next().unwrap_or(text);
    error!("move {number}: {} is not a square from a1 to h8, or a pass", excerpt(word))
}

/// Adds the moves, answers, comments and result in `text` to a record. On an error, the record has
/// the moves before it.
pub(super) fn read_moves(record: &mut Record, mut text: &str) -> Result<()> {
    let (mut comments, mut result) = (Vec::new(), None);
    while !text.is_empty() {
        let Ok((after, token)) = token(text) else {
            return Err(not_a_move(record.next_number(), text));
        };
        match token {
            Token::Move(played) if !record.answers.is_empty() => {
                bail!(
                    "the move {played} comes after the answers, which belong to the last position"
                )
            }
            Token::Move(played) => record.replay(None, played)?,
            // Some published lists end with this filler.
            Token::Answer(_, -127) | Token::Filler => {}
            Token::Answer(played, score) => add_answer(record, played, score)?,
            Token::Comment(comment) => comments.push((record.game.moves().len(), comment)),
            Token::Result(counts) => {
                // Before the moves, or with a colon, it is more often a time or a round.
                let written = &text[..text.len() - after.len()];
                let is_plain = !written.contains(':') && !record.game.moves().is_empty();
                if !is_plain && written != "*" && !counts.are_discs(record.game.position()) {
                    return Err(not_a_move(record.next_number(), written));
                }
                result = result.or(Some(counts));
            }
        }
        text = after;
    }
    record.verdict = record.verdict.or_else(|| result?.verdict(record.game.position()));
    if !comments.is_empty() {
        let mut tree = record.tree().into_owned();
        let line: Vec<_> = tree.line(super::Tree::ROOT).collect();
        for (ply, comment) in comments {
            super::comment::read(&mut tree[line[ply]], comment);
        }
        record.set_tree(tree);
    }
    Ok(())
}

fn add_answer(record: &mut Record, played: Move, score: i32) -> Result<()> {
    if !(-64..=64).contains(&score) {
        bail!("the answer {played}:{score:+} is beyond 64 discs");
    }
    if let Err(cause) = record.game.position().play(played)
        && !record.game.position().is_over()
    {
        bail!("the answer {played}:{score:+} is illegal: {cause}");
    }
    record.answers.push((played, Discs::new(score)));
    Ok(())
}

/// Logistello's form: a sign before each move for its colour, then Black's margin and a mark.
pub(super) fn read_signed(text: &str) -> Option<Result<Record>> {
    let color = alt((value(Color::Black, char('+')), value(Color::White, char('-'))));
    let moves = preceded(peek(char('+')), many1(terminated((color, square), space0)));
    let margin = delimited((char(':'), space0), integer, (space0, opt(digit1), space0));
    let (_, (moves, margin)) = all_consuming((moves, opt(margin))).parse(text.trim()).ok()?;
    let mut record = Record::default();
    let replayed =
        moves.into_iter().try_for_each(|(color, at)| record.replay(Some(color), at.into()));
    let margin = margin.filter(|margin| (-64..=64).contains(margin)).map(f64::from);
    record.verdict =
        margin.and_then(|margin| Verdict::of_difference(margin, record.game.position()));
    Some(replayed.map(|()| record))
}

/// Whether `text` is, or was meant to be, a board string.
pub(super) fn is_board(text: &str) -> bool {
    let start = || text.chars().filter(|c| !c.is_whitespace()).take(64);
    board_symbols(text) >= 6
        || start().filter(|&symbol| board_symbol(symbol).is_some()).count() >= 40
}

/// Reads one record, with nothing around it, from text that is already ASCII where it matters.
pub(super) fn read(text: &str, default_side: Option<Color>) -> Result<Record> {
    let (moves, start) =
        if is_board(text) { position_or(text, default_side)? } else { (text, Position::START) };
    let mut record = Record::from(Game::new(start));
    read_moves(&mut record, moves)?;
    Ok(record)
}

/// A game from a set-up position, or with no moves, starts with its board.
pub(super) fn write(record: &Record) -> String {
    let (start, moves) = (record.game.start(), record.game.transcript());
    match start == Position::START && (!moves.is_empty() || record.omissions.moves) {
        true => moves + "\n",
        false => format!("{start} {moves}").to_lowercase().trim_end().to_owned() + "\n",
    }
}

/// The last position with its answers, as a line of OBF.
pub(super) fn write_problem(record: &Record) -> String {
    let answers = record.answers.iter().map(|&(played, score)| {
        format!(" {}:{score};", run_together(&[played]).to_uppercase().replace("PA", "PS"))
    });
    format!("{};{}\n", record.game.position(), answers.collect::<String>())
}
