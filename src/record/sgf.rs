//! SGF, whose writers disagree about coordinates.

use super::notation::to_ascii;
use super::tree::{Property, find};
use super::{Record, Verdict, next_move_number, printable, replay};
use crate::error::{At, Result, bail, error, excerpt};
use crate::rules::{Color, Game, Move, Position, Square, Squares};

/// Which end of the board a row letter counts from.
#[derive(Clone, Copy, PartialEq)]
enum Rows {
    FromTop,
    /// GoGui, which sees the board as a Go board.
    FromBottom,
}

pub(super) fn from_properties(properties: &[Property]) -> Result<Record> {
    let text = |key| find(properties, key).unwrap_or_default();
    let by_gogui = text("AP").to_ascii_lowercase().starts_with("gogui");
    match text("GM").trim() {
        "2" | "" => {}
        "1" if by_gogui => {}
        "1" => bail!("this is a game of Go (GM[1]), not Othello (GM[2])"),
        other => bail!("the game {} is not Othello (GM[2])", excerpt(other)),
    }
    if !["8", "8:8", ""].contains(&text("SZ").trim()) {
        bail!("the board size {} is not supported, only 8x8", excerpt(text("SZ")));
    }
    // From the standard start, the wrong reading fails at the first move.
    let [likely, other] = if by_gogui {
        [Rows::FromBottom, Rows::FromTop]
    } else {
        [Rows::FromTop, Rows::FromBottom]
    };
    let game = game(properties, likely).or_else(|cause| match game(properties, other) {
        Ok(game) if text("GM").is_empty() => Ok(game),
        _ => Err(cause),
    })?;
    Ok(Record {
        verdict: verdict(text("RE"), game.position()),
        game,
        black: text("PB").into(),
        white: text("PW").into(),
        event: find(properties, "EV").unwrap_or(text("PC")).into(),
        date: text("DT").into(),
        ..Record::default()
    })
}

fn point(text: &str, rows: Rows) -> Result<Move> {
    match to_ascii(text).trim().to_ascii_lowercase().as_bytes() {
        b"" | b"tt" => Ok(Move::Pass),
        &[column @ b'a'..=b'h', row @ b'a'..=b'h'] => {
            let row = if rows == Rows::FromTop { row - b'a' } else { b'h' - row };
            Ok(Square::new(column - b'a', row).map_or(Move::Pass, Move::Place))
        }
        _ => text.parse(),
    }
}

/// One point, or the rectangle between two.
fn area(text: &str, rows: Rows) -> Result<u64> {
    let (first, last) = text.split_once(':').unwrap_or((text, text));
    let corner = |text| {
        point(text, rows)?.square().ok_or_else(|| error!("{} is not a square", excerpt(text)))
    };
    let (first, last) = (corner(first)?, corner(last)?);
    let between = |of: fn(Square) -> u8, at| {
        (of(first).min(of(last))..=of(first).max(of(last))).contains(&of(at))
    };
    Ok(Squares(!0)
        .filter(|&at| between(Square::column, at) && between(Square::row, at))
        .map(Square::bit)
        .sum())
}

fn game(properties: &[Property], rows: Rows) -> Result<Game> {
    let is_move = |property: &&Property| matches!(&*property.key, "B" | "W");
    let color = |name: &str| {
        if name.trim().eq_ignore_ascii_case("w") { Color::White } else { Color::Black }
    };
    let (mut discs, mut cleared, mut moved) = ([0u64; 2], 0, false);
    for property in properties {
        moved |= is_move(&property);
        let Some(kind) = ["AB", "AW", "AE"].iter().position(|key| *key == property.key) else {
            continue;
        };
        if moved {
            bail!("discs are set up ({}) after the first move", property.key);
        }
        for value in property.values.iter().filter(|value| !value.is_empty()) {
            let squares = area(value, rows).at(&property.key)?;
            discs = discs.map(|own| own & !squares);
            *discs.get_mut(kind).unwrap_or(&mut cleared) |= squares;
        }
    }
    // The four centre discs may go without saying.
    let centre = Color::BOTH.map(|color| Position::START.discs(color));
    if (discs[0] | discs[1] | cleared) & (centre[0] | centre[1]) == 0 {
        discs = [discs[0] | centre[0], discs[1] | centre[1]];
    }
    let first_mover =
        properties.iter().find(is_move).map(|first| color(&first.key)).filter(|_| discs != centre);
    let side = find(properties, "PL").map(color).or(first_mover).unwrap_or(Color::Black);
    let mut game = Game::new(Position::from_discs(discs[0], discs[1], side));
    for property in properties
        .iter()
        .filter(is_move)
        .take_while(|property| !property.values[0].eq_ignore_ascii_case("resign"))
    {
        let played = point(&property.values[0], rows)
            .at(format_args!("move {}", next_move_number(&game)))?;
        replay(&mut game, Some(color(&property.key)), played)?;
    }
    Ok(game)
}

fn verdict(text: &str, last: Position) -> Option<Verdict> {
    let text = text.trim().to_ascii_lowercase();
    let (winner, how) = match text.split_once('+') {
        Some(("b", how)) => (Color::Black, how),
        Some(("w", how)) => (Color::White, how),
        _ => return ["0", "draw"].contains(&text.as_str()).then_some(Verdict::Margin(0.0)),
    };
    let signed = |margin: f64| winner.pick(margin, -margin);
    match (how.parse::<f64>(), how.chars().next()) {
        // Quarry leaves the empty squares out.
        (Ok(margin), _)
            if last.result(crate::rules::Scoring::European).map(f64::from)
                == Some(signed(margin)) =>
        {
            None
        }
        (Ok(margin), _) if margin.abs() < 127.0 => Some(Verdict::Margin(signed(margin))),
        (_, Some(reason @ ('r' | 't'))) => Some(Verdict::Stopped(signed(64.0), reason)),
        _ => Some(Verdict::Winner(winner)),
    }
}

/// As Quarry writes it: rows from the top, and no passes.
pub(super) fn write(record: &Record) -> String {
    let point = |square: Square| {
        ['[', char::from(b'a' + square.column()), char::from(b'a' + square.row()), ']']
    };
    let mut text = String::from("(;GM[2]FF[4]CA[UTF-8]SZ[8]");
    for (key, value) in
        [("EV", &record.event), ("DT", &record.date), ("PB", &record.black), ("PW", &record.white)]
    {
        if !value.is_empty() {
            text +=
                &format!("{key}[{}]", printable(value).replace('\\', "\\\\").replace(']', "\\]"));
        }
    }
    if let Some(verdict) = record.outcome() {
        let winner = if verdict.margin() > 0.0 { 'B' } else { 'W' };
        text += &match verdict {
            _ if verdict.margin() == 0.0 => "RE[0]".into(),
            Verdict::Stopped(_, reason @ ('r' | 't')) => {
                format!("RE[{winner}+{}]", reason.to_ascii_uppercase())
            }
            Verdict::Winner(_) => format!("RE[{winner}+]"),
            _ => format!("RE[{winner}+{}]", verdict.margin().abs()),
        };
    }
    let start = record.game.start();
    let centre = !Position::START.board.empty_squares();
    let cleared = if start.board.empty_squares() & centre == centre { centre } else { 0 };
    for (key, squares) in
        [("AB", start.discs(Color::Black)), ("AW", start.discs(Color::White)), ("AE", cleared)]
    {
        text += if squares == 0 { "" } else { key };
        text.extend(Squares(squares).flat_map(point));
    }
    text += start.side().pick("PL[B]\n", "PL[W]\n");
    for (position, played) in record.game.turns() {
        if let Move::Place(square) = played {
            text += position.side().pick(";B", ";W");
            text.extend(point(square));
        }
    }
    text + ")\n"
}
