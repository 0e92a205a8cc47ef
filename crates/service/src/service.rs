//! What all sessions of a process share.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use outflank_core::error::Result;
use outflank_core::sync::locked;
use outflank_core::{Batch, Options, Weights};
use outflank_study::book::Book;
use outflank_study::human::HumanModel;
use outflank_study::opening::Openings;
use outflank_study::{Effort, Settings};
use serde_json::{Value, json};

use crate::host::{Host, LoadedArchive};
use crate::records::Games;

/// Engines that work side by side each get this share of the table, as in a batch.
const TABLE_SHARES: usize = 32;

/// What the engines that work side by side are made with.
pub(crate) struct SideBySide {
    /// The options of one of them. They hold the weights, so that all share one copy.
    pub(crate) options: Options,
    count: usize,
}

/// The settings and the data that requests are answered from.
pub struct Service {
    pub(crate) host: Host,
    pub(crate) settings: Settings,
    pub(crate) openings: Openings,
    /// The archive that the host reads.
    archive: OnceLock<Arc<LoadedArchive>>,
    /// An archive that a client has sent, which takes the place of the host's.
    opened_archive: Mutex<Option<Arc<LoadedArchive>>>,
    /// The content of a book, which takes the place of any that the settings name.
    book: Option<BookBytes>,
    /// What to call loaded weights that are not the usual ones.
    weights_name: Option<String>,
    /// The checksum of the weights, or their name if the host has given one.
    weights_identity: OnceLock<String>,
    human_model: OnceLock<Arc<HumanModel>>,
    /// The player of the archive whose openings `move` imitates, unless a request names limits.
    pub(crate) opens_like: Option<String>,
    side_by_side: OnceLock<SideBySide>,
    /// The games that the user asked to have opened.
    pub(crate) input: Games,
    /// When the service started, in milliseconds of Unix time. A client that sees it change
    /// knows that the engine has been restarted.
    pub(crate) started: u64,
}

/// A book's content. It stays in its vector, because an `Arc<[u8]>` would be a second copy, and
/// WebAssembly never gives memory back.
#[derive(Clone)]
struct BookBytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for BookBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Service {
    /// A service whose engines are made with `settings`.
    pub fn new(host: Host, settings: Settings, openings: Openings) -> Self {
        let started = (host.clock)().as_millis() as u64;
        Self {
            host,
            settings,
            openings,
            archive: OnceLock::new(),
            opened_archive: Mutex::default(),
            book: None,
            weights_name: None,
            weights_identity: OnceLock::new(),
            human_model: OnceLock::new(),
            opens_like: None,
            side_by_side: OnceLock::new(),
            input: Games::default(),
            started,
        }
    }

    /// The same service, with the games that the action `input` gives.
    #[must_use]
    pub fn with_input(self, input: Games) -> Self {
        Self { input, ..self }
    }

    /// The same service, with the content of a book, for a host that has no files.
    #[must_use]
    pub fn with_book(mut self, book: Arc<Vec<u8>>) -> Self {
        self.settings.use_book = false;
        Self { book: Some(BookBytes(book)), ..self }
    }

    /// The same service, with a name for its loaded weights. Reviews that were saved under another
    /// name, or under none, are then made again.
    #[must_use]
    pub fn with_weights_name(self, name: &str) -> Self {
        Self { weights_name: Some(name.into()), ..self }
    }

    /// The same service, with a model of human play, for a host that has none built in.
    #[must_use]
    pub fn with_human_model(self, model: Arc<HumanModel>) -> Self {
        Self { human_model: model.into(), ..self }
    }

    /// The same service, whose moves open like those of one player of its archive.
    #[must_use]
    pub fn opening_like(self, player: Option<String>) -> Self {
        Self { opens_like: player, ..self }
    }

    pub(crate) fn human_model(&self) -> Result<&Arc<HumanModel>> {
        if let Some(known) = self.human_model.get() {
            return Ok(known);
        }
        let model = self.settings.open_human_model()?.into();
        Ok(self.human_model.get_or_init(|| model))
    }

    /// Text that tells its weights from others, for the keys of kept reviews.
    pub(crate) fn weights_name(&self) -> Result<&str> {
        if let Some(known) = self.weights_identity.get() {
            return Ok(known);
        }
        // In a browser, the worker that keeps the reviews has no weights.
        let name = if cfg!(target_family = "wasm") {
            self.weights_name.clone().unwrap_or_default()
        } else {
            Batch::new(&self.side_by_side()?.options)?.weights_name()
        };
        Ok(self.weights_identity.get_or_init(|| name))
    }

    /// The same service, with any archive that a client has sent to an `earlier` one.
    #[must_use]
    pub fn with_archive_of(self, earlier: &Self) -> Self {
        Self { opened_archive: locked(&earlier.opened_archive).clone().into(), ..self }
    }

    /// The book that was given to [`Self::with_book`].
    pub(crate) fn given_book(&self) -> Result<Option<Book>> {
        self.book.clone().map(|bytes| Book::from_shared("the book", bytes)).transpose()
    }

    pub(crate) fn side_by_side(&self) -> Result<&SideBySide> {
        if let Some(known) = self.side_by_side.get() {
            return Ok(known);
        }
        let whole = &self.settings.options;
        let setup = whole.setup()?;
        let hash_mb = (whole.hash_mb / setup.threads.max(TABLE_SHARES)).max(1);
        let options = whole.clone().loaded_weights(Weights(setup.weights));
        let options = options.threads(1).hash_mb(hash_mb);
        Ok(self.side_by_side.get_or_init(|| SideBySide { options, count: setup.threads }))
    }

    /// How many searches may run side by side. Fails if the weights cannot be read.
    pub fn threads(&self) -> Result<usize> {
        Ok(self.side_by_side()?.count)
    }

    /// The effort of a review that names no limits. The level in the settings is that of the
    /// opponent, so it does not weaken the review.
    pub(crate) fn review_effort(&self) -> Effort {
        let mut effort = self.settings.effort;
        effort.level = None;
        effort
    }

    /// All that such a review depends on. A saved review is used only while this is the same.
    pub(crate) fn review_settings(&self) -> Value {
        let effort = self.review_effort();
        let file_name = |path: &Option<PathBuf>| {
            path.as_deref().and_then(Path::file_name).map(|name| name.display().to_string())
        };
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "depth": effort.depth,
            "nodes": effort.nodes,
            "move_time": effort.move_time.map(|time| time.as_secs_f64()),
            "book": self.settings.use_book || self.book.is_some(),
            "book_file": file_name(&self.settings.book_file),
            "weights": file_name(&self.settings.options.weights).or(self.weights_name.clone()),
        })
    }

    /// The explorer's archive, if the host has one. The first call reads it.
    pub fn archive(&self) -> Option<&LoadedArchive> {
        let read = self.host.read_archive.as_ref()?;
        Some(self.archive.get_or_init(|| Arc::new(read())))
    }

    /// The archive that the explorer uses now.
    pub(crate) fn current_archive(&self) -> Option<Arc<LoadedArchive>> {
        let opened = locked(&self.opened_archive).clone();
        opened.or_else(|| self.archive().and_then(|_| self.archive.get().cloned()))
    }

    pub(crate) fn open_archive(&self, archive: LoadedArchive) {
        *locked(&self.opened_archive) = Some(Arc::new(archive));
    }

    /// Whether there is an archive, which need not have been read yet.
    pub fn has_archive(&self) -> bool {
        self.host.read_archive.is_some() || locked(&self.opened_archive).is_some()
    }
}
