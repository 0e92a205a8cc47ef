//! The one error type: a kind, a place, a message and a source.

mod wording;

use std::fmt::{self, Display};
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

pub(crate) use wording::{At, Result, bail, error, excerpt, printable};

use crate::rules::IllegalMove;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A text, the content of a file or an option makes no sense, or is past a limit.
    Invalid,
    /// A move breaks the rules. The source is an [`IllegalMove`].
    IllegalMove,
    /// The system could not read or write. The source is an [`io::Error`].
    Io,
    /// A file was left alone, as something would have been lost or another process has it.
    Refused,
    /// The memory or the threads could not be had.
    Resources,
}

/// What went wrong and where. It displays as `place: message`, ready to show to a user, and two
/// errors are equal if they display alike.
///
/// ```
/// use std::error::Error as _;
/// use outflank::{ErrorKind, Game, IllegalMove};
///
/// let error = "f5d6a1".parse::<Game>().unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::IllegalMove);
/// assert_eq!((error.place(), error.message()), (Some("move 3 (a1)"), "a1 flips nothing"));
/// assert!(error.source().is_some_and(|source| source.is::<IllegalMove>()));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    place: Option<String>,
    message: String,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

// The source is only ever read.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl Error {
    /// An error of the kind [`ErrorKind::Invalid`], for a callback to fail with.
    pub fn new(message: impl Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { kind: ErrorKind::Invalid, place: None, message, source: None }))
    }

    /// The same error as one of another kind.
    #[must_use]
    pub fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    /// The same error, with the one that caused it.
    #[must_use]
    pub fn with_source(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Arc::new(source));
        self
    }

    /// The same error, with `place` in front of the place that it has.
    #[must_use]
    pub fn at(mut self, place: impl Display) -> Self {
        self.0.place = Some(match self.0.place {
            Some(inner) => format!("{place}: {inner}"),
            None => place.to_string(),
        });
        self
    }

    /// The same error, with more said after its message.
    pub(crate) fn adding(mut self, more: impl Display) -> Self {
        self.0.message += &format!("; {more}");
        self
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where, from the outside in, as in `games.pgn: line 7, game 2: move 3 (a1)`.
    pub fn place(&self) -> Option<&str> {
        self.0.place.as_deref()
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place().map_or(Ok(()), |place| write!(f, "{place}: "))?;
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Error {}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::new(&cause).with_kind(ErrorKind::Io).with_source(cause)
    }
}

impl From<IllegalMove> for Error {
    fn from(cause: IllegalMove) -> Self {
        Self::new(cause).with_kind(ErrorKind::IllegalMove).with_source(cause)
    }
}
