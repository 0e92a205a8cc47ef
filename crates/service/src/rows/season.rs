//! One player's season as text, as JSON and as CSV.

use outflank_core::error::printable;
use outflank_core::{Color, Game, Position};
use outflank_records::files::cells::csv_line;
use outflank_study::coach::{Group, Puzzle, RecurringMistake, Season, SeasonGame, Spot};
use serde_json::{Value, json};

use super::values::{
    Style, count_of, flatten, joined, names, number, results, two_decimals, unusual_start,
};

const COLUMNS: [&str; 12] = [
    "index",
    "date",
    "event",
    "opponent",
    "color",
    "margin",
    "opening",
    "opening_loss",
    "midgame_loss",
    "endgame_loss",
    "loss",
    "transcript",
];
/// The symbols with which a bar shows the opening, the midgame and the endgame.
const BAR_SYMBOLS: [&str; 3] = ["o", "=", "#"];
/// The longest bar of a chart has this many symbols.
const LONGEST_BAR: f64 = 30.0;

pub fn header(style: Style) -> String {
    if style == Style::Csv { csv_line(COLUMNS.map(String::from)) } else { String::new() }
}

fn total(losses: [Option<f64>; 3]) -> f64 {
    losses.into_iter().flatten().fold(0.0, |sum, loss| sum + loss)
}

fn losses_object(losses: [Option<f64>; 3]) -> Value {
    let [opening, midgame, endgame] = losses.map(|loss| loss.map(two_decimals));
    let loss = two_decimals(total(losses));
    json!({ "opening_loss": opening, "midgame_loss": midgame, "endgame_loss": endgame, "loss": loss })
}

/// The numbers of some games, which count from 1.
pub(crate) fn indices(games: &[usize]) -> Value {
    games.iter().map(|index| index + 1).collect()
}

fn group_object(group: &Group) -> Value {
    let indices = json!({ "indices": indices(&group.games) });
    joined([
        json!({ "name": group.name }),
        results(&group.results),
        losses_object(group.losses),
        indices,
    ])
}

fn game_object(index: usize, game: &SeasonGame) -> Value {
    let record = &game.record;
    let about = json!({
        "index": index + 1,
        "date": record.date,
        "event": record.event,
        "opponent": game.opponent(),
        "color": game.color.to_string(),
        "margin": game.margin().map(two_decimals),
        "opening": game.opening,
    });
    let moves = json!({
        "costliest": game.costliest_move().map(|judged| judged.ply + 1),
        "start": unusual_start(&record.game),
        "transcript": record.game.transcript(),
    });
    joined([about, losses_object(game.losses()), moves])
}

fn spot_object(&Spot { game, judged, .. }: &Spot) -> Value {
    json!({
        "index": game + 1,
        "ply": judged.ply + 1,
        "number": judged.number,
        "move": judged.played.to_string(),
        "score": number(judged.score),
        "best": judged.best.to_string(),
        "best_score": number(judged.best_score),
    })
}

pub(crate) fn puzzle_object(puzzle: &Puzzle) -> Value {
    json!({
        "position": puzzle.position.to_string(),
        "played": puzzle.played.to_string(),
        "line": names(&puzzle.line),
    })
}

pub(crate) fn object(season: &Season) -> Value {
    let whole = season.whole();
    let opening = |color: Color| {
        let own =
            move |group| joined([json!({ "color": color.to_string() }), group_object(&group)]);
        season.openings(color).into_iter().map(own)
    };
    let recurring = |mistake: &RecurringMistake| {
        let spots: Value = mistake.spots.iter().map(spot_object).collect();
        json!({ "loss": two_decimals(mistake.loss), "spots": spots })
    };
    let games = season.games.iter().enumerate().map(|(index, game)| game_object(index, game));
    let lists = json!({
        "by_period": season.periods().iter().map(group_object).collect::<Value>(),
        "by_opening": Color::BOTH.into_iter().flat_map(opening).collect::<Value>(),
        "by_game": games.collect::<Value>(),
        "recurring": season.recurring_mistakes().iter().map(recurring).collect::<Value>(),
        "thrown_endgames": season.thrown_endgames().iter().map(spot_object).collect::<Value>(),
        "puzzles": season.puzzles().iter().map(puzzle_object).collect::<Value>(),
    });
    let player = json!({ "player": season.player });
    joined([player, results(&whole.results), losses_object(whole.losses), lists])
}

/// A table with a bar for each row. `heading` names the labels, which come before the losses.
fn chart(heading: &str, rows: &[(String, [Option<f64>; 3])]) -> String {
    let width = rows.iter().map(|(label, _)| label.chars().count()).fold(heading.len(), usize::max);
    let largest = rows.iter().map(|&(_, losses)| total(losses)).fold(1.0, f64::max);
    let mut text = format!("\n{heading:<width$}  opening midgame endgame  in all\n");
    for (label, losses) in rows {
        let [opening, midgame, endgame] =
            losses.map(|loss| loss.map_or("-".into(), |loss| format!("{loss:.1}")));
        let part = |(symbol, loss): (&str, Option<f64>)| {
            symbol.repeat((LONGEST_BAR * loss.unwrap_or(0.0) / largest).round() as usize)
        };
        let bar: String = BAR_SYMBOLS.into_iter().zip(*losses).map(part).collect();
        let all = total(*losses);
        let row =
            format!("{label:<width$}  {opening:>7} {midgame:>7} {endgame:>7} {all:>7.1}  {bar}");
        text += &format!("{}\n", row.trim_end());
    }
    text
}

fn group_rows(groups: &[Group]) -> Vec<(String, [Option<f64>; 3])> {
    let row = |group: &Group| {
        let label = format!("{} ({})", printable(&group.name), group.games.len());
        (label, group.losses)
    };
    groups.iter().map(row).collect()
}

fn game_label(index: usize, game: &SeasonGame) -> String {
    let date = game.record.iso_date().unwrap_or_default();
    let margin = game.margin().map_or("?".into(), |margin| format!("{margin:+}"));
    format!("{:>3} {date} {:<5} {margin:>3} {}", index + 1, game.color, printable(game.opponent()))
}

/// The command that opens a game on the board, just before one of its moves.
fn command_to_open(season: &Season, spot: &Spot) -> String {
    let mut game: Game = season.games[spot.game].record.game.clone();
    game.truncate(spot.judged.ply);
    if game.start() == Position::START {
        format!("    outflank gui {}\n", game.transcript())
    } else {
        format!("    outflank gui \"{} {}\"\n", game.start(), game.transcript())
    }
}

fn recurring_text(season: &Season) -> String {
    let mut text = String::from("\nMistakes that recur\n");
    let mistakes = season.recurring_mistakes();
    for RecurringMistake { spots, loss, .. } in &mistakes {
        let mut games: Vec<_> = spots.iter().map(|spot| spot.game + 1).collect();
        games.sort_unstable();
        let games: Vec<_> = games.iter().map(usize::to_string).collect();
        let shown = &spots[0];
        text += &format!(
            "  {}. {} gives up {loss:.1} against {}, in games {}\n",
            shown.judged.number.unwrap_or_default(),
            shown.judged.played,
            shown.judged.best,
            games.join(", ")
        );
        text += &command_to_open(season, shown);
    }
    if mistakes.is_empty() { text + "  None.\n" } else { text }
}

fn endgames_text(season: &Season) -> String {
    let mut text = String::from("\nWon endgames that were thrown away\n");
    let spots = season.thrown_endgames();
    for spot @ Spot { game, judged, .. } in &spots {
        text += &format!(
            "  Game {}: {}. {} gives {}, where {} wins by {}\n",
            game + 1,
            judged.number.unwrap_or_default(),
            judged.played,
            judged.score,
            judged.best,
            judged.best_score.rounded()
        );
        text += &command_to_open(season, spot);
    }
    if spots.is_empty() { text + "  None.\n" } else { text }
}

fn table(season: &Season) -> String {
    let whole = season.whole();
    let mut text = format!(
        "{}: {}, {} won, {} drawn and {} lost\n\
         The figures are discs given up a game. A bar has {} for the opening, {} for the midgame \
         and {} for the endgame.\n",
        printable(&season.player),
        count_of(whole.games.len(), "game"),
        whole.results.wins,
        whole.results.draws,
        whole.results.losses,
        BAR_SYMBOLS[0],
        BAR_SYMBOLS[1],
        BAR_SYMBOLS[2],
    );
    let mut over_time = group_rows(&season.periods());
    over_time.push(("All games".into(), whole.losses));
    text += &chart("Over time", &over_time);
    for color in Color::BOTH {
        let openings = season.openings(color);
        if !openings.is_empty() {
            text += &chart(&format!("As {}", color.title()), &group_rows(&openings));
        }
    }
    let row = |(index, game)| (game_label(index, game), SeasonGame::losses(game));
    text += &chart("Each game", &season.games.iter().enumerate().map(row).collect::<Vec<_>>());
    text + &recurring_text(season) + &endgames_text(season)
}

pub fn rows(season: &Season, style: Style) -> String {
    match style {
        Style::Table => table(season),
        Style::Json => format!("{}\n", object(season)),
        Style::Csv => {
            let games = season.games.iter().enumerate().map(|(at, game)| game_object(at, game));
            games.map(|game| csv_line(COLUMNS.map(|column| flatten(&game[column])))).collect()
        }
    }
}
