//! What an archive says of a position, as a table and as JSON.

use outflank_core::error::printable;
use outflank_core::{Color, Game, Position};
use outflank_records::{Record, Results, Verdict};
use outflank_study::archive::{Branch, Continuation, Exploration, Hit};
use outflank_study::opening::Openings;
use serde_json::{Value, json};

use super::values::{count_of, joined, number, results, two_decimals, unusual_start};

/// The answer for the last position of `game`.
pub struct Answer<'a> {
    pub game: &'a Game,
    pub found: &'a Exploration<'a>,
    pub openings: &'a Openings,
}

fn margin(record: &Record) -> Option<f64> {
    record.outcome().map(Verdict::margin)
}

pub fn hit_object(hit: &Hit) -> Value {
    let record = hit.record();
    let Record { black, white, event, date, game, .. } = &record;
    json!({
        "index": hit.index + 1,
        "black": black,
        "white": white,
        "event": event,
        "date": date,
        "result": margin(&record).map(two_decimals),
        "ply": hit.ply,
        "start": unusual_start(game),
        "transcript": game.transcript(),
    })
}

pub fn hit_line(hit: &Hit) -> String {
    let record = hit.record();
    let Record { black, white, event, date, game, .. } = &record;
    let result = match record.outcome() {
        Some(Verdict::Winner(color)) => color.pick("1-0", "0-1").into(),
        // Adding zero turns -0 into 0.
        Some(verdict) => format!("{:+}", verdict.margin() + 0.0),
        None => "*".into(),
    };
    let line = format!("{date:<10} {black:<20} {white:<20} {result:>4}  {event:<26} ");
    printable(&line) + &game.transcript() + "\n"
}

/// The field for the selected player's own results. It is there only if a player was selected.
fn player_results(own: Option<Results>) -> Value {
    match own {
        Some(own) => json!({ "player_results": results(&own) }),
        None => json!({}),
    }
}

fn wins_draws_losses(results: &Results) -> String {
    format!("+{} ={} -{}", results.wins, results.draws, results.losses)
}

impl Answer<'_> {
    fn name_after(&self, next: &Continuation) -> Option<&str> {
        self.openings.of_position(&self.found.position.play(next.played).ok()?)
    }

    pub fn object(&self) -> Value {
        let Self { game, found, openings } = self;
        let row = |next: &Continuation| {
            let value = json!({
                "score": next.value.as_ref().map(|line| number(line.score)),
                "book": next.value.as_ref().is_some_and(|line| line.from_book),
                "firm": next.value.as_ref().is_some_and(|line| line.firm),
                "opening": self.name_after(next),
            });
            joined([
                json!({ "move": next.played.to_string() }),
                results(&next.results),
                player_results(next.player_results),
                value,
            ])
        };
        let place = json!({
            "board": found.position.squares_text(['X', 'O', '-']),
            "side": found.position.side().to_string(),
            "opening": openings.of_game(game),
        });
        let rest = json!({
            "best": found.best.as_ref().map(|line| line.moves[0].to_string()),
            "best_score": found.best.as_ref().map(|line| number(line.score)),
            "exact": found.exact,
            "moves": found.moves.iter().map(row).collect::<Value>(),
        });
        joined([place, results(&found.results), player_results(found.player_results), rest])
    }

    fn heading(&self) -> String {
        let Self { game, found, openings } = self;
        let opening = openings.of_game(game).map(|name| format!("{name}. ")).unwrap_or_default();
        let side = found.position.side().title();
        let games = count_of(found.results.games as usize, "game");
        let mut text = format!("{opening}{side} to move, in {games}.\n");
        if let Some((player, own)) = found.player.zip(found.player_results) {
            let name = printable(&player.name);
            let Results { wins, draws, losses, .. } = own;
            text += &format!("{name} won {wins}, drew {draws} and lost {losses}.");
            if !found.moves.is_empty() {
                text += &format!(" The results below are theirs, and the values are {side}'s.");
            }
            text.push('\n');
        }
        text
    }

    fn table_row(&self, next: &Continuation) -> String {
        let shown = next.player_results.unwrap_or(next.results);
        let Results { games, wins, draws, losses, .. } = shown;
        let margin = shown.mean_margin().map_or("-".into(), |margin| format!("{margin:+.1}"));
        let (value, kind) = match &next.value {
            Some(line) if self.found.exact => (line.score.to_string(), "exact"),
            Some(line) if line.from_book => (format!("{:+.1}", line.score.discs()), "book"),
            Some(line) => (format!("{:+.1}", line.score.discs()), ""),
            None => (String::new(), ""),
        };
        let played = next.played;
        let name = self.name_after(next).unwrap_or_default();
        let row = format!(
            "{played:<4} {games:>7} {wins:>7} {draws:>6} {losses:>7} {margin:>7} {value:>7} {kind:<5} {name}"
        );
        format!("{}\n", row.trim_end())
    }

    pub fn table(&self) -> String {
        let found = self.found;
        let mut text = self.heading();
        if !found.moves.is_empty() {
            text += "move   games    wins  draws  losses  margin   value\n";
        }
        text.extend(found.moves.iter().map(|next| self.table_row(next)));
        let is_best = |next| found.loss(next).is_some_and(|loss| loss.discs() <= 0.0);
        match found.best.as_ref().filter(|_| !found.moves.iter().any(is_best)) {
            Some(best) => {
                let played = best.moves[0];
                let score = best.score.discs();
                text + &format!("The engine's move is {played}, at {score:+.1}. No game has it.\n")
            }
            None => text,
        }
    }
}

pub fn branch_object(branch: &Branch, openings: &Openings) -> Value {
    let more = json!({
        "score": branch.score.map(number),
        "opening": openings.of_position(&branch.position),
        "best": branch.departure.map(|(best, _)| best.to_string()),
        "loss": branch.departure.map(|(_, loss)| number(loss)),
        "transposes": branch.transposes,
        "moves": branch.branches.iter().map(|next| branch_object(next, openings)).collect::<Value>(),
    });
    joined([json!({ "move": branch.played.to_string() }), results(&branch.results), more])
}

/// Draws a repertoire as a tree. Moves that follow each other without a fork or a remark share a line.
pub fn tree(name: &str, color: Color, branches: &[Branch], openings: &Openings) -> String {
    let mut text = format!("\n{} with {}:\n", printable(name), color.title());
    draw(&mut text, branches, "", openings);
    text
}

fn draw(text: &mut String, branches: &[Branch], indent: &str, openings: &Openings) {
    for (rank, mut last) in (1..).zip(branches) {
        let (fork, trunk) = if rank < branches.len() { ("|- ", "|  ") } else { ("`- ", "   ") };
        let number = Position::START.empties().saturating_sub(last.position.empties());
        let mut moves = format!("{indent}{fork}{number}. {}", last.played);
        let mut name = openings.of_position(&last.position);
        while let ([only], None) = (&last.branches[..], last.departure) {
            // A move gets its own line and counts if over a quarter of the games do not follow it.
            let keeps_most_games = 4 * only.results.games >= 3 * last.results.games;
            if !keeps_most_games {
                break;
            }
            last = only;
            moves += &format!(" {}", last.played);
            name = openings.of_position(&last.position).or(name);
        }
        let departure = last.departure.map(|(best, loss)| {
            format!("{} gives up {:.1} against {best}", last.played, loss.discs())
        });
        let remarks =
            [name.map(String::from), departure, last.transposes.then(|| "as above".into())];
        let row = format!(
            "{moves:<44} {:>5}  {:<15} {}",
            last.results.games,
            wins_draws_losses(&last.results),
            remarks.into_iter().flatten().collect::<Vec<_>>().join("; ")
        );
        text.extend([row.trim_end(), "\n"]);
        draw(text, &last.branches, &format!("{indent}{trunk}"), openings);
    }
}
