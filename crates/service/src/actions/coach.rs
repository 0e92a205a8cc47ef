//! The actions that train, and that read and write the file of the coach's progress.

use std::time::Duration;

use outflank_core::error::{At, Error, Result, bail};
use outflank_core::{Color, Game, Move};
use outflank_study::coach::{Exercise, LONGEST_PROGRESS, Progress, Puzzle, Trainer};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::host::{Folder, Storage};
use crate::request::Request;
use crate::rows::{joined, names};
use crate::service::Service;
use crate::worker::Worker;

/// The name of the one file in [`Folder::Coach`].
const NAME: &str = "progress";

pub(super) fn read(storage: &dyn Storage) -> Result<Progress> {
    if !storage.contains(Folder::Coach, NAME) {
        return Ok(Progress::default());
    }
    let bytes = storage.read(Folder::Coach, NAME, LONGEST_PROGRESS)?;
    let text = str::from_utf8(&bytes).map_err(Error::new);
    text.and_then(Progress::from_text).at(storage.place(Folder::Coach, NAME))
}

/// Changes the progress and saves it. Other writers wait meanwhile, so no change is overwritten.
pub(super) fn change<T>(
    service: &Service,
    edit: impl FnOnce(&mut Progress) -> Result<T>,
) -> Result<T> {
    let storage = &*service.host.storage;
    let _lock = storage.lock()?;
    let mut progress = read(storage)?;
    let outcome = edit(&mut progress)?;
    let text = progress.to_text();
    if text.len() > LONGEST_PROGRESS {
        bail!("the progress would pass {} MB", LONGEST_PROGRESS >> 20);
    }
    storage.write(Folder::Coach, NAME, text.as_bytes())?;
    Ok(outcome)
}

/// The time of a request: its `at`, or else the host's.
fn now(service: &Service, request: &Request) -> Result<Duration> {
    /// The schedule keeps its times as 32 bits of seconds.
    const LATEST: u64 = 1000 * u32::MAX as u64;
    Ok(request.within("at", 0..=LATEST)?.map_or_else(service.host.clock, Duration::from_millis))
}

fn due_object(progress: &Progress, now: Duration) -> Value {
    let due = progress.due(now);
    let moves: usize = Color::BOTH.map(|it| progress.repertoire(it).len()).iter().sum();
    json!({
        "due_moves": due.moves,
        "due_puzzles": due.puzzles,
        "next_due": due.next.map(|time| time.as_millis() as u64),
        "moves": moves,
        "puzzles": progress.puzzle_count(),
    })
}

pub(super) fn due(worker: &mut Worker, request: &Request) -> Result<Value> {
    let service = &*worker.service;
    Ok(due_object(&read(&*service.host.storage)?, now(service, request)?))
}

/// Runs `work` with the trainer that a request asks for.
fn with_trainer<T>(
    service: &Service,
    request: &Request,
    progress: &mut Progress,
    work: impl FnOnce(&mut Trainer) -> Result<T>,
) -> Result<T> {
    let model = service.human_model()?;
    let trainer = Trainer::new(progress, model.opening_counts(), now(service, request)?);
    let seed = request.get("seed")?.unwrap_or_else(|| fastrand::u64(..));
    work(&mut trainer.ahead(request.flag("ahead")?).seed(seed))
}

pub(super) fn exercise(worker: &mut Worker, request: &Request) -> Result<Value> {
    let service = &*worker.service;
    let mut progress = read(&*service.host.storage)?;
    Ok(match with_trainer(service, request, &mut progress, |it| Ok(it.next_exercise()))? {
        Some(Exercise::Line(game)) => json!({ "kind": "line", "moves": names(game.moves()) }),
        Some(Exercise::Puzzle(Puzzle { position, played, .. })) => {
            json!({ "kind": "puzzle", "position": position.to_string(), "played": played.to_string() })
        }
        None => json!({ "kind": null }),
    })
}

pub(super) fn answer(worker: &mut Worker, request: &Request) -> Result<Value> {
    let service = &*worker.service;
    let game = request.position()?;
    let played = request.parsed::<Move>("move")?;
    let is_puzzle = request.flag("puzzle")?;
    let is_first_try = !request.flag("retry")?;
    change(service, |progress| {
        let verdict = with_trainer(service, request, progress, |trainer| {
            if is_puzzle {
                trainer.answer_puzzle(&game.position(), played, is_first_try)
            } else {
                trainer.answer_line(&game, played, is_first_try)
            }
        })?;
        let fields = json!({
            "right": verdict.is_right,
            "expected": names(&verdict.expected),
            "comment": verdict.comment,
            "next": verdict.next.as_ref().map(Game::moves).map(names),
        });
        Ok(joined([fields, due_object(progress, now(service, request)?)]))
    })
}

#[derive(Deserialize)]
struct SentPuzzle {
    position: String,
    played: String,
    line: Vec<String>,
}

pub(super) fn add_puzzles(worker: &mut Worker, request: &Request) -> Result<Value> {
    let service = &*worker.service;
    let sent = request.need::<Vec<SentPuzzle>>("puzzles")?;
    let parse = |it: &SentPuzzle| Puzzle::parse(&it.position, &it.played, &it.line.join(" "));
    let puzzles = sent.iter().map(parse).collect::<Result<_>>().at("`puzzles`")?;
    let now = now(service, request)?;
    Ok(json!({ "added": change(service, |progress| progress.add_puzzles(puzzles, now))? }))
}

pub(super) fn export_progress(worker: &mut Worker, _: &Request) -> Result<Value> {
    Ok(json!({ "text": read(&*worker.service.host.storage)?.to_text() }))
}

pub(super) fn import_progress(worker: &mut Worker, request: &Request) -> Result<Value> {
    let service = &*worker.service;
    let other = Progress::from_text(request.need("text")?)?;
    change(service, |progress| {
        progress.merge(other)?;
        Ok(due_object(progress, now(service, request)?))
    })
}
