//! The game in plain lines, for pipes and screen readers.

use std::io::Write;

use super::Sitting;
use super::phrases::{clock_text, pass_notice};
use crate::error::Result;
use crate::player::Player;
use crate::protocol::LineReader;
use crate::record::notation::spaced;
use crate::rules::{Color, Move};
use crate::search::Stop;

const HELP: &str = "Type a move such as f5, or: undo, redo, hint, board, new, help, quit.";

fn say(text: &str) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

pub(crate) fn play_in_lines(mut sitting: Sitting, mut player: Player) -> Result<()> {
    say(HELP)?;
    let game = sitting.game();
    if game.moves().last() == Some(&Move::Pass) {
        say(&pass_notice(!game.position().side()))?;
    }
    let mut input = LineReader::new(std::io::stdin());
    let mut changed = true;
    loop {
        while sitting.computer_to_move() {
            let report = player.choose(&sitting.position(), sitting.engine_clock(), &Stop::new());
            changed |= play(&mut sitting, report.best_move().unwrap_or(Move::Pass))?;
        }
        if std::mem::take(&mut changed) {
            show(&sitting)?;
        }
        if sitting.is_over() && sitting.match_goes_on() {
            sitting.next_game()?;
            changed = true;
            continue;
        }
        let Some((line, _)) =
            (!sitting.is_only_watched()).then(|| input.next()).transpose()?.flatten()
        else {
            break;
        };
        match line.trim().to_lowercase().as_str() {
            "quit" | "q" | "exit" => break,
            word => changed = obey(word, &mut sitting, &mut player)?,
        }
    }
    Ok(std::io::stdout().write_all(sitting.farewell().as_bytes())?)
}

/// Tells whether the board should be shown again.
fn obey(word: &str, sitting: &mut Sitting, player: &mut Player) -> Result<bool> {
    let refusal = match word {
        "" => return Ok(false),
        "board" => return Ok(true),
        "new" => return sitting.next_game().map(|()| true),
        "undo" | "u" if sitting.undo() => return Ok(true),
        "redo" | "r" if sitting.redo() => return Ok(true),
        "undo" | "u" => "There is nothing to undo.".into(),
        "redo" | "r" => "There is nothing to redo.".into(),
        "help" | "?" => HELP.into(),
        "hint" => {
            let report = player.hints(
                &sitting.position(),
                super::thinker::hint_limits(),
                &Stop::new(),
                |_| {},
            );
            let values = report.lines.iter().filter_map(|line| {
                Some(format!(
                    "{} {}{}",
                    line.moves.first()?,
                    line.score,
                    if line.from_book { " (book)" } else { "" }
                ))
            });
            format!("Hints: {}", values.collect::<Vec<_>>().join(", "))
        }
        _ => match word.parse() {
            Ok(played) => return play(sitting, played),
            Err(cause) => format!("Illegal input: {cause}. {HELP}"),
        },
    };
    say(&refusal).map(|()| false)
}

fn play(sitting: &mut Sitting, played: Move) -> Result<bool> {
    let side = sitting.position().side();
    if sitting.check_flag() {
        return Ok(true);
    }
    match sitting.play(played) {
        Err(cause) => say(&format!("Illegal move: {cause}.")).map(|()| false),
        Ok(passer) => {
            say(&format!("{} plays {played}.", side.title()))?;
            passer
                .map(pass_notice)
                .iter()
                .chain(&sitting.save_fault)
                .try_for_each(|notice| say(notice))?;
            Ok(true)
        }
    }
}

fn show(sitting: &Sitting) -> Result<()> {
    let position = sitting.position();
    let count = |color: Color| {
        let clock = sitting
            .time_left(color)
            .map(|left| format!(" ({} left)", clock_text(left)))
            .unwrap_or_default();
        format!("{} ({}) {}{clock}", color.title(), color.pick('X', 'O'), position.count(color))
    };
    say(&format!("{}\n{}, {}.", position.diagram(), count(Color::Black), count(Color::White)))?;
    let moves: Vec<_> = position.legal_moves().collect();
    say(&sitting
        .result()
        .unwrap_or_else(|| format!("{} to move: {}", position.side().title(), spaced(&moves))))?;
    sitting.match_score().filter(|_| sitting.is_over()).iter().try_for_each(|score| say(score))
}
