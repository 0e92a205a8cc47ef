//! Every action: its fields, the queue in which it waits, and the function that answers it.

mod analysis;
mod backup;
mod coach;
mod edit;
mod explorer;
mod games;
mod repertoire;
mod reviews;
mod saved;
mod searches;
mod season;
mod uploads;

pub use analysis::Size;
pub(crate) use analysis::size;
pub use explorer::open_archive_files;
use outflank_core::error::{Result, bail, excerpt};
pub use reviews::ReviewPart;
use serde_json::Value;

use crate::records::Games;
use crate::request::Request;
use crate::worker::Worker;

/// Requests in one queue are answered in order, and never wait for those in another. A host with
/// threads lets the searches of a [`Size::Short`] pass the longer ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Queue {
    /// Questions about the rules and the book, which take no time.
    Quick,
    /// Searches of one position.
    Search,
    /// Reviews of whole games.
    Review,
    /// Questions to the explorer's archive.
    Archive,
    /// Reading, writing and saving games.
    Files,
    /// Edits of saved games and of the coach's progress, which must not wait for a large file to be read.
    Edits,
}

type FieldsHandler = fn(&mut Worker, &Request) -> Result<Value>;

/// The function that answers an action.
#[derive(Clone, Copy)]
pub(crate) enum Handler {
    /// It returns the fields of the answer.
    Fields(FieldsHandler),
    /// It returns games, which may be too many to hold as fields.
    Games(fn(&mut Worker, &Request) -> Result<Games>),
}

pub(crate) struct Action {
    name: &'static str,
    /// The names of its fields. A final `LIMITS` stands for the four limits of a search.
    fields: &'static str,
    /// Where it waits and what answers it. `stop` has neither, as the session answers it at once.
    pub(crate) work: Option<(Queue, Handler)>,
}

impl Action {
    fn fields(&self) -> impl Iterator<Item = &'static str> {
        let limits = self.fields.ends_with("LIMITS").then_some("level depth nodes move_time");
        let own = self.fields.trim_end_matches("LIMITS");
        let priority = self.work.map(|_| "priority");
        [own].into_iter().chain(limits).chain(priority).flat_map(str::split_whitespace)
    }
}

const fn action(
    name: &'static str,
    queue: Queue,
    handler: FieldsHandler,
    fields: &'static str,
) -> Action {
    Action { name, fields, work: Some((queue, Handler::Fields(handler))) }
}

#[rustfmt::skip]
static ACTIONS: &[Action] = &[
    action("analyze", Queue::Search, analysis::analyze, "position moves among lines solve wld book progress LIMITS"),
    action("evaluate", Queue::Search, analysis::evaluate, "position"),
    action("move", Queue::Search, searches::choose, "position clock increment seed human opens_like LIMITS"),
    action("endgame", Queue::Search, searches::endgame, "empties seed"),
    action("review", Queue::Review, reviews::review, "game exact book page annotated keep progress LIMITS"),
    action("unsound", Queue::Review, repertoire::unsound, "color game LIMITS"),
    action("book", Queue::Quick, searches::book, "position"),
    action("explore", Queue::Archive, explorer::explore, "position player color years list skip LIMITS"),
    action("players", Queue::Archive, explorer::players, "name"),
    action("archived", Queue::Archive, explorer::archived, "index position"),
    Action { name: "games_of", fields: "player color years", work: Some((Queue::Archive, Handler::Games(season::games_of))) },
    action("open_archive", Queue::Archive, explorer::open_archive, "files"),
    action("about", Queue::Quick, games::about, ""),
    action("position", Queue::Quick, games::position, "position scoring"),
    action("opening", Queue::Quick, games::opening, "seed"),
    action("match", Queue::Quick, games::match_score, "margins"),
    Action { name: "read", fields: "text base64 files format encoding color", work: Some((Queue::Files, Handler::Games(games::read))) },
    Action { name: "input", fields: "", work: Some((Queue::Files, Handler::Games(games::input))) },
    action("write", Queue::Files, games::write, "game notes format"),
    action("page", Queue::Files, games::page, "game review"),
    action("save", Queue::Files, saved::save, "name revision game state"),
    action("load", Queue::Files, saved::load, "name"),
    action("saved", Queue::Files, saved::list, "discarded"),
    action("discard", Queue::Files, saved::discard, "name"),
    action("restore", Queue::Files, saved::restore, "name"),
    action("backup", Queue::Files, backup::backup, ""),
    action("recover", Queue::Files, backup::recover, "base64"),
    action("season", Queue::Files, season::season, "games player color years"),
    action("edit", Queue::Edits, edit::edit, "name game state source edits line"),
    action("due", Queue::Edits, coach::due, "at"),
    action("exercise", Queue::Edits, coach::exercise, "ahead seed at"),
    action("answer", Queue::Edits, coach::answer, "position move puzzle retry ahead seed at"),
    action("add_puzzles", Queue::Edits, coach::add_puzzles, "puzzles at"),
    action("export_progress", Queue::Edits, coach::export_progress, ""),
    action("import_progress", Queue::Edits, coach::import_progress, "text at"),
    action("repertoire", Queue::Edits, repertoire::repertoire, "color position"),
    action("add_lines", Queue::Edits, repertoire::add_lines, "color games"),
    action("remove_line", Queue::Edits, repertoire::remove_line, "color position"),
    Action { name: "stop", fields: "target", work: None },
];

/// The action that a request names. Fails if there is none, or it does not take one of the fields.
pub(crate) fn find(request: &Request) -> Result<&'static Action> {
    let name = request.action.as_str();
    let Some(action) = ACTIONS.iter().find(|action| action.name == name) else {
        let names: Vec<_> = ACTIONS.iter().map(|action| action.name).collect();
        bail!("`action`: {} is none of {}", excerpt(name), names.join(", "));
    };
    match request.keys().find(|key| !action.fields().any(|field| field == *key)) {
        Some(key) => bail!("{name} has no field {}", excerpt(key)),
        None => Ok(action),
    }
}

/// The names of all actions and of their fields, for the test that the manual describes each.
pub fn vocabulary() -> impl Iterator<Item = &'static str> {
    ACTIONS.iter().flat_map(|action| action.fields().chain([action.name]))
}
