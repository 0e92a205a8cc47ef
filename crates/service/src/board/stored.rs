//! What a saved game keeps in its `state`, beside its record.
//!
//! The board's own part is under the key `board`. Version 1 has `terms` and `result` in its place.

use std::time::Duration;

use outflank_core::error::{At, Error, Result};
use outflank_core::{Color, Game};
use outflank_records::{Ending, Record, Verdict};
use outflank_study::play::{Clocks, EarlyEnd};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::document::{Document, SavedReview};
use super::play::{Play, Setup, Side};
use crate::records;

#[derive(Deserialize, Serialize)]
struct Stored {
    fixed: bool,
    play: Option<StoredPlay>,
    /// The variations of a game that has no moves, as a record of their own.
    variations: Option<Value>,
    sources: Vec<(String, u64)>,
    review: Option<SavedReview>,
}

#[derive(Deserialize, Serialize)]
struct StoredPlay {
    setup: Setup,
    given_plies: usize,
    clocks: Option<StoredClocks>,
    /// The loser and the reason, if the game was not played out.
    early_end: Option<(Side, Reason)>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Reason {
    Resignation,
    Time,
}

/// The fields of [`Clocks`], with times in milliseconds.
#[derive(Deserialize, Serialize)]
struct StoredClocks {
    left: [u64; 2],
    running_since: Option<u64>,
    turn_starts: Vec<(usize, [u64; 2])>,
}

fn millis(time: Duration) -> u64 {
    time.as_millis() as u64
}

impl StoredPlay {
    fn of(Play { setup, live }: &Play) -> Self {
        let clocks = live.clocks.as_ref().map(|clocks| StoredClocks {
            left: clocks.left.map(millis),
            running_since: clocks.running_since.map(millis),
            turn_starts: clocks
                .turn_starts
                .iter()
                .map(|(&ply, it)| (ply, it.map(millis)))
                .collect(),
        });
        let early_end = live.early_end.map(|EarlyEnd { loser, ending }| {
            let reason = if ending == Ending::Time { Reason::Time } else { Reason::Resignation };
            (Side::of(loser), reason)
        });
        Self { setup: setup.clone(), given_plies: live.given_plies, clocks, early_end }
    }

    fn into_play(self, game: Game) -> Result<Play> {
        let mut play = Play::new(self.setup, game)?;
        let live = &mut play.live;
        live.given_plies = self.given_plies;
        live.early_end = self.early_end.map(|(loser, reason)| EarlyEnd {
            loser: loser.color(),
            ending: match reason {
                Reason::Resignation => Ending::Resignation,
                Reason::Time => Ending::Time,
            },
        });
        if let Some((clocks, stored)) = live.clocks.as_mut().zip(self.clocks) {
            let times = |both: [u64; 2]| both.map(Duration::from_millis);
            *clocks = Clocks::new(clocks.control, times(stored.left), live.game.moves().len());
            clocks.running_since = stored.running_since.map(Duration::from_millis);
            for (ply, both) in stored.turn_starts {
                clocks.turn_starts.insert(ply, times(both));
            }
        }
        Ok(play)
    }
}

/// The `state` to save with the record of `document`.
pub(crate) fn state(document: &Document) -> Result<Value> {
    let has_only_variations =
        document.main_line().is_empty() && !document.moves.children.is_empty();
    let variations = has_only_variations.then(|| document.record_of(&document.moves));
    let stored = Stored {
        fixed: document.is_fixed,
        play: document.play.as_ref().map(StoredPlay::of),
        variations: variations.as_ref().map(records::object).transpose()?,
        sources: document.sources.clone(),
        review: document.review.clone(),
    };
    let mut state = document.client_state.clone();
    state.insert("board".into(), json!(stored));
    Ok(state.into())
}

fn take<T: DeserializeOwned>(state: &mut Map<String, Value>, key: &str) -> Result<Option<T>> {
    let value = state.shift_remove(key).unwrap_or_default();
    serde_json::from_value(value).map_err(Error::new).at(format_args!("`state`: `{key}`"))
}

/// The game that a record and its `state` describe.
pub(crate) fn load(record: Record, state: Value) -> Result<Document> {
    let mut document = Document::of_record(record);
    let mut state = match state {
        Value::Object(fields) => fields,
        Value::Null => Map::new(),
        other => Map::from_iter([("client".into(), other)]),
    };
    match take::<Stored>(&mut state, "board")? {
        Some(stored) => load_version_2(&mut document, stored).at("`state`")?,
        None => load_version_1(&mut document, &mut state)?,
    }
    document.client_state = state;
    document.settle();
    Ok(document)
}

fn load_version_2(document: &mut Document, stored: Stored) -> Result<()> {
    let game = document.heading.game.clone();
    // A line that was analysed to its end has a result too, but nobody has played it.
    if game.position().is_over() {
        document.is_fixed = false;
    }
    document.is_fixed |= stored.fixed || stored.play.is_some();
    document.play = stored.play.map(|play| play.into_play(game)).transpose()?;
    if let Some(variations) = &stored.variations {
        document.merge(&records::parse(variations)?)?;
    }
    document.sources = stored.sources;
    document.review = stored.review;
    Ok(())
}

/// A game that was played on the board, as version 1 has it under `terms`.
#[derive(Deserialize)]
struct PlayV1 {
    first: Side,
    level: Option<u8>,
    clocks: Option<ClocksV1>,
    scoring: String,
    games: usize,
    margins: Vec<f64>,
    random: bool,
    opening: Vec<String>,
    /// The moves that were played. The record's main line may be an analysis instead.
    played: Vec<String>,
    /// Black's margin.
    result: Option<f64>,
    ending: Option<Reason>,
}

/// The clocks in version 1, in seconds.
#[derive(Deserialize)]
struct ClocksV1 {
    main: f64,
    increment: f64,
    black: f64,
    white: f64,
}

/// Black's margin in version 1, with the line that it belongs to.
#[derive(Deserialize)]
struct ResultV1 {
    line: String,
    margin: Option<f64>,
}

impl PlayV1 {
    fn upgraded(self) -> StoredPlay {
        let setup = Setup {
            color: self.first,
            level: self.level,
            clock: self.clocks.as_ref().map(|it| format!("{}+{}", it.main, it.increment)),
            scoring: Some(self.scoring),
            games: Some(self.games).filter(|&games| games > 1),
            random: self.random,
            margins: self.margins,
            ..Setup::default()
        };
        let clocks = self.clocks.map(|clocks| StoredClocks {
            left: [clocks.black, clocks.white].map(|seconds| (1000.0 * seconds) as u64),
            running_since: None,
            turn_starts: Vec::new(),
        });
        let loser = if self.result > Some(0.0) { Color::White } else { Color::Black };
        let early_end = self.ending.map(|reason| (Side::of(loser), reason));
        StoredPlay { setup, given_plies: self.opening.len(), clocks, early_end }
    }
}

fn load_version_1(document: &mut Document, state: &mut Map<String, Value>) -> Result<()> {
    let result = take::<ResultV1>(state, "result")?;
    if let Some(play) = take::<PlayV1>(state, "terms")? {
        let game = document.legal_line(&play.played).at("`state`: `played`")?;
        document.play = Some(play.upgraded().into_play(game).at("`state`")?);
        document.is_fixed = true;
    } else if let Some(ResultV1 { line, margin: Some(margin) }) = result {
        // The game that has the result becomes the main line again, unless it has been deleted.
        let game: Game = line.parse().at("`state`: `result`")?;
        let is_in_tree = game.start() == document.heading.game.start()
            && document.moves.known_plies(game.moves()) == game.moves().len();
        if is_in_tree && game != document.heading.game {
            document.heading.game = game;
            document.heading.verdict = Some(Verdict::Margin(margin));
            document.is_fixed = true;
        }
    }
    Ok(())
}
