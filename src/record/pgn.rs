//! PGN: tag lines, then numbered moves.

use nom::branch::alt;
use nom::bytes::complete::take_while1;
use nom::character::complete::{anychar, char, none_of, one_of, space0};
use nom::combinator::not;
use nom::multi::{fold_many0, many1};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::notation::to_ascii;
use super::{Record, Verdict, printable, transcript};
use crate::error::{At, Result, bail, excerpt};
use crate::rules::{Color, Game, Move, Position};

fn tag_pair(input: &str) -> IResult<&str, (&str, String)> {
    // Some writers leave quotes inside a value unescaped.
    let end = || (one_of("\"”"), space0, char(']'));
    let letter =
        alt((preceded(char('\\'), one_of("\\\"")), preceded(not(end()), anychar), none_of("\"”")));
    let text = fold_many0(letter, String::new, |mut text, letter| {
        text.push(letter);
        text
    });
    let name = take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_');
    (preceded((space0, char('['), space0), name), delimited((space0, one_of("\"“")), text, end()))
        .parse(input)
}

/// Reads the tags of a line into a record, and returns the rest of the line.
pub(super) fn read_tags<'a>(record: &mut Record, line: &'a str) -> Result<&'a str> {
    let Ok((rest, tags)) = many1(tag_pair).parse(line) else {
        bail!("{} is not a tag such as [Black \"name\"]", excerpt(line));
    };
    for (name, text) in tags.into_iter().filter(|(_, text)| !text.chars().all(|c| "?.".contains(c)))
    {
        let plain = to_ascii(text.trim()).to_ascii_lowercase();
        match name.to_ascii_lowercase().as_str() {
            "black" => record.black = text,
            "white" => record.white = text,
            "event" => record.event = text,
            "site" if record.event.is_empty() => record.event = text,
            "date" if record.date.is_empty() => record.date = text,
            "result" => {
                record.verdict = transcript::result(&plain).ok().and_then(|(_, verdict)| verdict)
            }
            "fen" => record.game = Game::new(fen(text.trim()).at("FEN")?),
            "variant"
                if !["xot", "othello", "reversi", "standard", "normal"]
                    .contains(&plain.as_str()) =>
            {
                bail!("the variant {} is not supported", excerpt(&text));
            }
            "size" | "boardsize" if !["8", "8x8"].contains(&plain.as_str()) => {
                bail!("the board size {} is not supported, only 8x8", excerpt(&text));
            }
            _ => {}
        }
    }
    Ok(rest)
}

/// Reads the moves, leaving out variations and comments.
pub(super) fn read_moves(record: &mut Record, text: &str) -> Result<()> {
    let (mut main_line, mut depth, mut comment_end) = (String::new(), 0u32, None);
    for c in to_ascii(text).chars() {
        match (comment_end, c) {
            (Some(end), _) => comment_end = Some(end).filter(|&end| end != c),
            (None, '{') => comment_end = Some('}'),
            (None, ';' | '%' | '#') => comment_end = Some('\n'),
            (None, '(') => depth += 1,
            (None, ')') if depth > 0 => depth -= 1,
            (None, _) if depth == 0 => {
                main_line.push(c);
                continue;
            }
            _ => {}
        }
        if !main_line.ends_with(' ') {
            main_line.push(' ');
        }
    }
    if depth > 0 || comment_end == Some('}') {
        bail!("a comment or a variation is never closed");
    }
    transcript::read_moves(record, &main_line)
}

/// Row 8 first, `p` for Black and `P` for White, digits for gaps, then `b` or `w`.
fn fen(text: &str) -> Result<Position> {
    let (board, side) = text.split_once(' ').unwrap_or((text, ""));
    let expand = |c: char| match (c, c.to_digit(9)) {
        ('p', _) => "X".into(),
        ('P', _) => "O".into(),
        (_, Some(gap)) => "-".repeat(gap as usize),
        _ => "?".into(),
    };
    let rows: Vec<String> =
        board.rsplit('/').take(9).map(|row| row.chars().take(9).map(expand).collect()).collect();
    if rows.len() != 8 || rows.iter().any(|row| row.len() != 8) {
        bail!("the board is not 8x8");
    }
    format!("{} {}", rows.concat(), side.split_whitespace().next().unwrap_or("")).parse()
}

fn write_fen(position: Position) -> String {
    let squares = position.squares_text(['p', 'P', '1']);
    let rows: Vec<_> = (0..8).rev().map(|row| &squares[8 * row..][..8]).collect();
    let board = (2..=8)
        .rev()
        .fold(rows.join("/"), |board, gap| board.replace(&"1".repeat(gap), &gap.to_string()));
    format!("{board} {} - - 0 1", position.side().pick('b', 'w'))
}

pub(super) fn write(record: &Record) -> String {
    let result = match record.outcome() {
        None => "*".into(),
        Some(Verdict::Winner(color)) => color.pick("1-0", "0-1").into(),
        Some(verdict) => format!("{}-{}", verdict.black_discs(), 64 - verdict.black_discs()),
    };
    let start = record.game.start();
    let fen = (start != Position::START).then(|| write_fen(start));
    let tags = [
        ("Event", &record.event),
        ("Date", &record.date),
        ("Black", &record.black),
        ("White", &record.white),
        ("Result", &result),
    ];
    let mut text = String::new();
    for (name, value) in tags.into_iter().chain(fen.as_ref().map(|fen| ("FEN", fen))) {
        let escaped = printable(value).replace('\\', "\\\\").replace('"', "\\\"");
        text += &format!("[{name} \"{}\"]\n", if escaped.is_empty() { "?" } else { &escaped });
    }
    for (ply, played) in (usize::from(start.side() == Color::White)..).zip(record.game.moves()) {
        if ply.is_multiple_of(2) || text.ends_with('\n') {
            text.push(if ply.is_multiple_of(16) || text.ends_with('\n') { '\n' } else { ' ' });
            text += &(ply / 2 + 1).to_string();
            text += if ply.is_multiple_of(2) { "." } else { "..." };
        }
        text.push(' ');
        match played {
            Move::Place(square) => text.extend(square.name()),
            Move::Pass => text += "--",
        }
    }
    format!("{text} {result}\n\n")
}
