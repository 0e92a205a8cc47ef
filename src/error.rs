//! The one error type: a message that names the place and the cause.

use std::fmt::Display;
use std::io;

/// What went wrong and where, ready to show to a user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: String,
    closed_pipe: bool,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), closed_pipe: false }
    }

    /// The same error with its place in front.
    pub(crate) fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Whether the reader of our output has gone, which is no fault.
    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.closed_pipe
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self { message: error.to_string(), closed_pipe: error.kind() == io::ErrorKind::BrokenPipe }
    }
}

impl From<crate::rules::IllegalMove> for Error {
    fn from(cause: crate::rules::IllegalMove) -> Self {
        Self::new(cause)
    }
}

/// Adds the place to an error.
pub(crate) trait At<T> {
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|error| error.into().at(place))
    }
}

/// Makes an [`Error`] from a format string.
macro_rules! error {
    ($($message:tt)*) => { $crate::error::Error::new(format_args!($($message)*)) };
}
/// Returns an [`Error`] made from a format string.
macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::error::error!($($message)*)) };
}
pub(crate) use {bail, error};

/// The start of a user's text, made safe to show in a one-line message.
pub(crate) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 24;
    let start: String =
        text.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{start}{}`", if text.chars().nth(SHOWN).is_some() { "..." } else { "" })
}
