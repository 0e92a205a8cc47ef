//! JSON lines: each request has an id, and gets exactly one final answer with it.
//!
//! A [`Session`] serves one client, over standard input or for the board in the browser. Each of
//! its queues has a thread, so that a deep search holds up neither a review nor a move on the board.

mod actions;
mod explorer;
mod games;
mod request;
mod searches;
mod shelf;

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::JoinHandle;

use outflank::archive::Archive;
use outflank::book::Book;
use outflank::opening::Openings;
use outflank::record::ReadOptions;
use outflank::{Player, Settings, Stop};
use serde_json::{Value, json};

use self::actions::Queue;
pub(crate) use self::games::Games;
pub(crate) use self::request::Outlet;
use self::request::Request;
use crate::analysis::input;
use crate::error::{Result, error};
use crate::sync::locked;

/// The longest request, in bytes.
pub(crate) const LONGEST_REQUEST: usize = 16 << 20;
/// Requests that may wait in one queue.
const QUEUE_LEN: usize = 1024;

/// What all sessions of a process share.
pub(crate) struct Service {
    settings: Settings,
    openings: Openings,
    archive_files: Vec<OsString>,
    /// With the faults found in reading it.
    archive: OnceLock<(Archive, Vec<String>)>,
    /// What the command line gave to be opened.
    input: Games,
    /// In milliseconds of Unix time. By it a client can tell that the engine has been restarted.
    started: u64,
    /// Whether its searches leave the processor to a browser that needs it.
    gives_way: bool,
}

impl Service {
    pub(crate) fn new(settings: Settings, openings: Openings, archive: Vec<OsString>) -> Self {
        let started = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let (archive_files, archive, input) = (archive, OnceLock::new(), Games::default());
        Self { settings, openings, archive_files, archive, input, started, gives_way: false }
    }

    /// For the board, which is to open `input`.
    pub(crate) fn for_board(self, input: Games) -> Self {
        Self { input, gives_way: true, ..self }
    }

    /// Reads the archive, unless that has been done.
    pub(crate) fn archive(&self) -> &(Archive, Vec<String>) {
        self.archive.get_or_init(|| {
            let mut faults = Vec::new();
            let note = |cause: outflank::Error| faults.push(cause.to_string());
            (input::archive(&self.archive_files, ReadOptions::default(), note), faults)
        })
    }
}

/// Lowers the priority of this thread and those that it starts. Only Linux has one for each thread.
fn give_way() {
    #[cfg(target_os = "linux")]
    rustix::process::nice(15).ok();
}

/// What the thread of one queue works with. It makes only what its requests need.
struct Desk {
    service: Arc<Service>,
    player: Option<Player>,
    book: Option<Option<Book>>,
}

impl Desk {
    fn player(&mut self) -> Result<&mut Player> {
        match &mut self.player {
            Some(player) => Ok(player),
            none => Ok(none.insert(Player::new(self.service.settings.clone())?)),
        }
    }

    /// The book that the engine plays from. It is lent out, so that the player can be too.
    fn with_book<T>(
        &mut self,
        work: impl FnOnce(&mut Self, Option<&Book>) -> Result<T>,
    ) -> Result<T> {
        let book = self.book.take().map_or_else(|| self.service.settings.open_book(), Ok)?;
        let outcome = work(self, book.as_ref());
        self.book = Some(book);
        outcome
    }

    fn answer(&mut self, request: &Request) -> Result<Value> {
        let action = request.action;
        // A search still yields a move at once, and a game must be saved whatever happens.
        let is_moot =
            request.stop.is_stopped() && matches!(action.queue, Queue::Review | Queue::Archive);
        let answer = action.answer.filter(|_| !is_moot);
        let mut fields = answer.map_or(Ok(json!({})), |answer| answer(self, request))?;
        if request.stop.is_stopped() {
            fields["stopped"] = true.into();
        }
        Ok(fields)
    }
}

/// A request behind its serial number.
type Numbered = (u64, Request);
/// The requests that have no final answer yet, by their serial numbers.
type Open = Arc<Mutex<BTreeMap<u64, (Value, Stop)>>>;

/// When it is dropped, its searches stop.
pub(crate) struct Session {
    service: Arc<Service>,
    outlet: Outlet,
    /// Whether to wait for room in a full queue, rather than refuse the request.
    is_patient: bool,
    queues: HashMap<Queue, (SyncSender<Numbered>, JoinHandle<()>)>,
    open: Open,
    serial: u64,
}

impl Session {
    pub(crate) fn new(service: Arc<Service>, outlet: Outlet, is_patient: bool) -> Self {
        Self {
            service,
            outlet,
            is_patient,
            queues: HashMap::new(),
            open: Open::default(),
            serial: 0,
        }
    }

    /// Takes a request. If it needs no queue, `reply` gets its answer, before any that follows from it.
    pub(crate) fn submit<T>(&mut self, line: &str, reply: impl FnOnce(String) -> T) -> Option<T> {
        let (id, outcome) = match Request::parse(line, Arc::clone(&self.outlet)) {
            Ok(request) if request.action.answer.is_none() => {
                let stops = self.stops(request.raw("target"));
                let sent = reply(request::answer(&request.id, Ok(json!({ "found": stops.len() }))));
                stops.iter().for_each(Stop::stop);
                return Some(sent);
            }
            Ok(request) => {
                let id = request.id.clone();
                self.serial += 1;
                locked(&self.open).insert(self.serial, (id.clone(), request.stop.clone()));
                let cause = self.enqueue(request).err()?;
                locked(&self.open).remove(&self.serial);
                (id, Err(cause))
            }
            Err((id, cause)) => (id, Err(cause)),
        };
        Some(reply(request::answer(&id, outcome)))
    }

    /// The answer to a line that could not be read.
    pub(crate) fn refusal(fault: &str) -> String {
        request::answer(&Value::Null, Err(outflank::Error::new(fault)))
    }

    /// The flags of the requests with this id, or of all.
    fn stops(&self, target: Option<&Value>) -> Vec<Stop> {
        let open = locked(&self.open);
        let named = open.values().filter(|(id, _)| target.is_none_or(|target| target == id));
        named.map(|(_, stop)| stop.clone()).collect()
    }

    fn enqueue(&mut self, request: Request) -> Result<()> {
        let queue = request.action.queue;
        if !self.queues.contains_key(&queue) {
            let (sender, requests) = sync_channel::<Numbered>(QUEUE_LEN);
            let mut desk = Desk { service: Arc::clone(&self.service), player: None, book: None };
            let open = Arc::clone(&self.open);
            let thread = std::thread::Builder::new().stack_size(crate::sync::STACK_BYTES).spawn(
                move || {
                    if desk.service.gives_way && matches!(queue, Queue::Search | Queue::Review) {
                        give_way();
                    }
                    for (serial, request) in requests {
                        let outcome = desk.answer(&request);
                        locked(&open).remove(&serial);
                        request.finish(outcome);
                    }
                },
            )?;
            self.queues.insert(queue, (sender, thread));
        }
        let (sender, _) = &self.queues[&queue];
        let sent = match sender.try_send((self.serial, request)) {
            Err(TrySendError::Full(waiting)) if self.is_patient => sender.send(waiting).is_ok(),
            outcome => outcome.is_ok(),
        };
        sent.then_some(()).ok_or_else(|| error!("{QUEUE_LEN} requests are waiting already"))
    }

    /// Waits until every request has its answer.
    pub(crate) fn finish(mut self) {
        for (sender, thread) in std::mem::take(&mut self.queues).into_values() {
            drop(sender);
            thread.join().ok();
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.stops(None).iter().for_each(Stop::stop);
    }
}

/// Parses a line as a request, for the fuzzer.
#[cfg(any(fuzzing, test))]
pub(crate) fn inspect(line: &str) {
    if let Ok(request) = Request::parse(line, Arc::new(|_| true)) {
        _ = (request.position(), request.game(), request.effort(Default::default()));
        _ = explorer::filter(&request);
    }
}
