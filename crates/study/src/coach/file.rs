//! The file that holds a player's progress. It is JSON, with a key for the version in front.

use outflank_core::error::{At, Error, Result, bail};
use outflank_core::rules::{Color, Game, Move, Position};
use serde::{Deserialize, Serialize};

use super::mistakes::Puzzle;
use super::progress::Progress;
use super::repertoire::MOST_MOVES;
use super::schedule::Card;

const VERSION: u64 = 1;
/// The longest file of progress, in bytes.
pub const LONGEST_PROGRESS: usize = 16 << 20;

/// This is read first, so that a newer file is refused by its version and not by its content.
#[derive(Deserialize)]
struct Header {
    outflank_coach: u64,
}

#[derive(Deserialize, Serialize)]
struct Stored {
    outflank_coach: u64,
    black: Vec<StoredMove>,
    white: Vec<StoredMove>,
    cards: Vec<(String, Card)>,
    puzzles: Vec<(StoredPuzzle, Card)>,
}

/// A move of a repertoire. It comes after the moves that lead to it.
#[derive(Deserialize, Serialize)]
struct StoredMove {
    /// The moves from the start with spaces between them, of which this is the last.
    line: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    comment: String,
}

#[derive(Deserialize, Serialize)]
struct StoredPuzzle {
    position: String,
    played: String,
    line: String,
}

fn spaced(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// Plays moves that have spaces between them, of which there must be at least one.
fn replay(start: Position, moves: &str) -> Result<Game> {
    let mut game = Game::new(start);
    for name in moves.split(' ') {
        game.play(name.parse()?)?;
    }
    Ok(game)
}

fn checked(card: Card) -> Result<Card> {
    if !card.is_plausible() {
        bail!("its stability or its difficulty is out of range");
    }
    Ok(card)
}

impl Puzzle {
    /// A puzzle from text: a board string, the mistake, and the best line with spaces between its
    /// moves. Fails if a move is not legal.
    pub fn parse(position: &str, played: &str, line: &str) -> Result<Self> {
        let position: Position = position.parse()?;
        let played = played.parse()?;
        position.play(played)?;
        Ok(Self { position, played, line: replay(position, line)?.moves().to_vec() })
    }
}

impl Progress {
    /// The text of its file.
    pub fn to_text(&self) -> String {
        let [black, white] = self.repertoires.each_ref().map(|repertoire| {
            let steps = repertoire.steps().into_iter();
            steps
                .map(|it| StoredMove { line: spaced(it.line.moves()), comment: it.comment.into() })
                .collect()
        });
        let mut cards: Vec<_> =
            self.cards.iter().map(|(at, card)| (at.to_string(), *card)).collect();
        cards.sort_by(|a, b| a.0.cmp(&b.0));
        let stored_puzzle = |(puzzle, card): &(Puzzle, Card)| {
            let position = puzzle.position.to_string();
            let played = puzzle.played.to_string();
            (StoredPuzzle { position, played, line: spaced(&puzzle.line) }, *card)
        };
        let puzzles = self.puzzles.iter().map(stored_puzzle).collect();
        let stored = Stored { outflank_coach: VERSION, black, white, cards, puzzles };
        serde_json::to_string(&stored).expect("it has only text and numbers") + "\n"
    }

    /// Reads the text of such a file.
    pub fn from_text(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        match serde_json::from_str(text) {
            Ok(Header { outflank_coach: VERSION }) => {}
            Ok(Header { outflank_coach: version }) => {
                bail!("progress version {version}, but this release reads up to {VERSION}")
            }
            Err(_) if !text.contains("outflank_coach") => bail!("it is not a file of progress"),
            Err(cause) => bail!("the file of progress is damaged: {cause}"),
        }
        let stored: Stored = serde_json::from_str(text).map_err(Error::new)?;
        let mut progress = Self::default();
        for (color, moves) in Color::BOTH.into_iter().zip([stored.black, stored.white]) {
            progress.read_repertoire(color, &moves).at(format_args!("`{color}`"))?;
        }
        for (number, (position, card)) in (1..).zip(stored.cards) {
            let position: Position = position.parse().at(format_args!("card {number}"))?;
            let card = checked(card).at(format_args!("card {number}"))?;
            progress.cards.insert(position.canonical().0, card);
        }
        for (number, (StoredPuzzle { position, played, line }, card)) in (1..).zip(stored.puzzles) {
            let read =
                Puzzle::parse(&position, &played, &line).and_then(|it| Ok((it, checked(card)?)));
            progress.puzzles.push(read.at(format_args!("puzzle {number}"))?);
        }
        Ok(progress)
    }

    fn read_repertoire(&mut self, color: Color, moves: &[StoredMove]) -> Result<()> {
        if moves.len() > MOST_MOVES {
            bail!("a repertoire holds at most {MOST_MOVES} moves");
        }
        for (number, StoredMove { line, comment }) in (1..).zip(moves) {
            let game = replay(Position::START, line).at(format_args!("line {number}"))?;
            let repertoire = self.repertoire_mut(color);
            let turns: Vec<_> = game.turns().collect();
            for (ply, (position, played)) in turns.iter().enumerate() {
                let is_last = ply + 1 == turns.len();
                repertoire.insert(position, *played, if is_last { comment } else { "" });
            }
        }
        Ok(())
    }
}
