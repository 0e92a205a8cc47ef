//! An opening book that is open for reading, in either of its two layouts.

use std::fmt;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use outflank_core::binary::Format;
use outflank_core::engine::Options;
use outflank_core::error::{At, Result, bail};
use outflank_core::platform;
use outflank_core::rules::{Board, Position, Symmetry};

use super::graph::{Fault, Graph};
use super::node::{self, Choice, Node, sort_key};
use super::options::EditOptions;
use super::packed::{self, Packed};
use super::plain::{Plain, Storage};
use super::{edax, egaroucid};

enum Layout {
    Plain(Plain),
    Packed(Packed),
}

impl Layout {
    fn open(mut storage: Box<dyn Storage>) -> Result<Self> {
        let mut bytes = Vec::new();
        storage.by_ref().take(Format::HEADER_LEN as u64).read_to_end(&mut bytes)?;
        if bytes.starts_with(edax::MAGIC) {
            bail!("this is an Edax book: convert it with `outflank book import`");
        }
        if bytes.starts_with(egaroucid::MAGIC) {
            bail!("this is an Egaroucid book: convert it with `outflank book import`");
        }
        if packed::FORMAT.begins(&bytes) {
            storage.read_to_end(&mut bytes)?;
            return Packed::open(bytes).map(Self::Packed);
        }
        Plain::open(storage).map(Self::Plain)
    }
}

/// An opening book. It is read as it is probed, so a large one opens at once.
pub struct Book {
    name: String,
    layout: Layout,
    /// The nodes of the learnt games. They are held in memory, and take precedence over the stored
    /// nodes.
    overlay: Graph,
    /// How many of the overlay's positions are not among the stored ones.
    overlay_only: u64,
}

impl Book {
    /// The book that comes with the library. Fails if the feature `built-in-book` is off.
    pub fn built_in() -> Result<Self> {
        #[cfg(feature = "built-in-book")]
        return Self::from_shared("the built-in book", outflank_built_in_book::BYTES);
        #[cfg(not(feature = "built-in-book"))]
        bail!("no book is built in: name one, or play without");
    }

    /// Opens a book from the content of its file.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'static) -> Result<Self> {
        let name = "the book's bytes";
        Self::new(name, Layout::open(Box::new(Cursor::new(bytes))))
    }

    /// Like [`Self::from_bytes`], but not even a packed book is copied. `name` is for errors.
    #[doc(hidden)]
    pub fn from_shared(
        name: &str,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Self> {
        if packed::FORMAT.begins(bytes.as_ref()) {
            return Self::new(name, Packed::open(bytes).map(Layout::Packed));
        }
        Self::new(name, Layout::open(Box::new(Cursor::new(bytes))))
    }

    /// Opens the book in a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().display().to_string();
        let file = File::open(path).at(&name)?;
        Self::new(&name, Layout::open(Box::new(file)))
    }

    fn new(name: &str, layout: Result<Layout>) -> Result<Self> {
        let layout = layout.at(name)?;
        Ok(Self { name: name.into(), layout, overlay: Graph::default(), overlay_only: 0 })
    }

    pub(super) fn set_overlay(&mut self, overlay: Graph, new_positions: u64) {
        self.overlay = overlay;
        self.overlay_only = new_positions;
    }

    /// Finds the stored node of a canonical board.
    pub(super) fn find_stored(&self, board: Board) -> Result<Option<Node>> {
        match &self.layout {
            Layout::Plain(plain) => plain.find(board),
            Layout::Packed(packed) => packed.find(board),
        }
    }

    /// The number of positions in the book.
    pub fn positions(&self) -> u64 {
        let stored = match &self.layout {
            Layout::Plain(plain) => plain.len(),
            Layout::Packed(packed) => packed.len() as u64,
        };
        stored + self.overlay_only
    }

    /// Verifies the whole book, on the threads of `options`. A damaged file is an error.
    /// Inconsistent moves and values are returned as faults; merging the book into a new one
    /// repairs them.
    pub fn check(&self, options: &Options) -> Result<Vec<Fault>> {
        let graph = self.load()?;
        Ok(platform::pool(options.setup()?.threads)?.install(|| graph.faults()))
    }

    /// The moves that the book knows for a position, best first.
    pub fn choices(&self, position: &Position) -> Result<Vec<Choice>> {
        node::choices(position.board, |form| self.find(form)).at(&self.name)
    }

    /// Whether the book has this board, in any of its eight forms.
    pub(super) fn holds(&self, board: Board) -> Result<bool> {
        Ok(self.find(Symmetry::canonical(board).0).at(&self.name)?.is_some())
    }

    fn find(&self, form: Board) -> Result<Option<Node>> {
        match self.overlay.node(form) {
            Some(node) => Ok(Some(node)),
            None => self.find_stored(form),
        }
    }

    /// Reads and verifies the whole book.
    pub(super) fn load(&self) -> Result<Graph> {
        let mut graph = self.load_stored().at(&self.name)?;
        if !self.overlay.nodes.is_empty() {
            graph.nodes.retain(|node| self.overlay.node(node.board()).is_none());
            graph.nodes.extend(&self.overlay.nodes);
            graph.counted.extend(&self.overlay.counted);
            graph.sort();
            graph.negamax();
        }
        Ok(graph)
    }

    fn load_stored(&self) -> Result<Graph> {
        let graph = match &self.layout {
            Layout::Plain(plain) => plain.load()?,
            Layout::Packed(packed) => packed.load()?,
        };
        if !graph.nodes.is_sorted_by(|a, b| sort_key(a.board()) < sort_key(b.board())) {
            bail!("the book is damaged: its positions are out of order");
        }
        Ok(graph)
    }

    /// Writes a new file that is a quarter of the size. It has the same positions and values, but
    /// no counts of games.
    pub fn pack(&self, to: impl AsRef<Path>, options: &EditOptions) -> Result<()> {
        let destination = options.destination(to.as_ref());
        destination.check()?;
        let graph = self.load()?;
        destination.write(|output| packed::write(&graph, output))
    }
}

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("name", &self.name).finish_non_exhaustive()
    }
}
