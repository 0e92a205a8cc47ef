//! GGF, the format of the GGS server, NBoard and NTest.

use std::time::Duration;

use super::tree::{self, Property, find};
use super::{Record, Verdict, next_move_number, printable, replay};
use crate::error::{At, Result, bail, excerpt};
use crate::rules::{Color, Game};

pub(crate) fn read(text: &str) -> Result<Record> {
    from_properties(&tree::main_line(text)?)
}

pub(super) fn from_properties(properties: &[Property]) -> Result<Record> {
    let text = |key| find(properties, key).unwrap_or_default();
    if !["", "othello", "reversi"].contains(&text("GM").trim().to_ascii_lowercase().as_str()) {
        bail!("the game {} is not Othello", excerpt(text("GM")));
    }
    check_type(text("TY"))?;
    let clock = |key| find(properties, key).unwrap_or(text("TI")).to_owned();
    let mut record = Record {
        game: find(properties, "BO").map(start).transpose()?.unwrap_or_default(),
        black: text("PB").into(),
        white: text("PW").into(),
        event: text("PC").into(),
        date: text("DT").into(),
        verdict: verdict(text("RE")),
        clocks: [clock("TB"), clock("TW")],
        ..Record::default()
    };
    for property in properties.iter().filter(|property| matches!(&*property.key, "B" | "W")) {
        let color = if property.key == "B" { Color::Black } else { Color::White };
        let mut parts = property.values[0].split('/');
        let played = parts
            .next()
            .unwrap_or_default()
            .parse()
            .at(format_args!("move {}", next_move_number(&record.game)))?;
        replay(&mut record.game, Some(color), played)?;
        record.seconds[color as usize] += parts.nth(1).and_then(seconds).unwrap_or(0.0);
    }
    Ok(record)
}

fn check_size(size: &str) -> Result<()> {
    match size {
        "8" | "" => Ok(()),
        "88" => bail!("the octagonal board (88) is not supported, only 8x8"),
        _ if size.len() <= 3 => bail!("the {size}x{size} board is not supported, only 8x8"),
        _ => bail!("{} is not a board size", excerpt(size)),
    }
}

fn check_type(kind: &str) -> Result<()> {
    let kind = kind.trim().to_ascii_lowercase();
    check_size(
        kind.trim_start_matches('s')
            .split(|c: char| !c.is_ascii_digit())
            .next()
            .unwrap_or_default(),
    )?;
    if kind.contains('a') {
        bail!("the anti variant, in which the fewest discs win, is not supported");
    }
    Ok(())
}

fn start(board: &str) -> Result<Game> {
    let board = board.trim_start();
    let squares = board.trim_start_matches(|c: char| c.is_ascii_digit());
    check_size(&board[..board.len() - squares.len()])?;
    Ok(Game::new(squares.parse().at("BO")?))
}

fn verdict(text: &str) -> Option<Verdict> {
    let (number, reason) = text.split_once(':').unwrap_or((text, ""));
    // Edax writes -127 for an unfinished game.
    let margin = number.trim().parse().ok().filter(|margin: &f64| margin.abs() < 127.0)?;
    let reason =
        reason.chars().next().map(|c| c.to_ascii_lowercase()).filter(|c| "rts".contains(*c));
    Some(reason.map_or(Verdict::Margin(margin), |reason| Verdict::Stopped(margin, reason)))
}

/// A time, and then perhaps a comma and a count of moves.
fn seconds(text: &str) -> Option<f64> {
    super::notation::seconds(text.split(',').next()?)
}

/// The main time and the increment of a clock such as `15:00/2`, unless it sets no limit.
pub(crate) fn clock(text: &str) -> Option<(Duration, Duration)> {
    let mut parts = text.split('/').map(|part| seconds(part).unwrap_or(0.0));
    let (main, increment) = (parts.next()?, parts.next().unwrap_or(0.0));
    (main > 0.0).then(|| (Duration::from_secs_f64(main), Duration::from_secs_f64(increment)))
}

/// One line, without its end. GGF has no escapes, so brackets in text become parentheses.
pub(crate) fn write(record: &Record) -> String {
    let mut text = String::from("(;GM[Othello]");
    let [black_clock, white_clock] = &record.clocks;
    let clocks = if black_clock == white_clock {
        vec![("TI", black_clock)]
    } else {
        vec![("TB", black_clock), ("TW", white_clock)]
    };
    for (key, value) in
        [("PC", &record.event), ("DT", &record.date), ("PB", &record.black), ("PW", &record.white)]
            .into_iter()
            .chain(clocks)
    {
        if !value.is_empty() {
            text += &format!("{key}[{}]", printable(value).replace('[', "(").replace(']', ")"));
        }
    }
    text += &match record.outcome() {
        None => "RE[?]".into(),
        Some(Verdict::Margin(margin)) => format!("RE[{margin:+.3}]"),
        Some(Verdict::Stopped(margin, reason)) => format!("RE[{margin:+.3}:{reason}]"),
        Some(verdict) => format!("RE[{:+.3}:r]", verdict.margin()),
    };
    let (start, moves) = (record.game.start(), record.game.moves());
    text += &format!(
        "TY[8]BO[8 {} {}]",
        start.squares_text(['*', 'O', '-']),
        start.side().pick('*', 'O')
    );
    let mut color = start.side();
    for (ply, played) in moves.iter().enumerate() {
        text += color.pick("B[", "W[");
        text.extend(
            played
                .square()
                .map_or(['P', 'A'], |square| square.name().map(|c| c.to_ascii_uppercase())),
        );
        // Only each side's total is known, and its last move carries that.
        if ply + 2 >= moves.len() && record.seconds[color as usize] > 0.0 {
            text += &format!("//{:.3}", record.seconds[color as usize]);
        }
        text.push(']');
        color = !color;
    }
    text + ";)"
}
