//! Shorthand for wording errors. The clients use it too, so it needs only the public library.

use std::fmt::Display;

use outflank::Error;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Adds the place to an error.
pub(crate) trait At<T> {
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|error| error.into().at(place))
    }
}

/// Makes an [`Error`] from a format string, which may follow a kind: `error!(Refused: "no")`.
macro_rules! error {
    ($kind:ident: $($message:tt)*) => {
        outflank::Error::new(format_args!($($message)*)).with_kind(outflank::ErrorKind::$kind)
    };
    ($($message:tt)*) => { outflank::Error::new(format_args!($($message)*)) };
}
/// Returns what [`error!`] makes.
macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::error::error!($($message)*)) };
}
pub(crate) use {bail, error};

/// `text` on one line, with nothing that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The start of a user's text, made safe to show in a one-line message.
pub(crate) fn excerpt(text: &str) -> String {
    const SHOWN: usize = 24;
    let start = printable(&text.chars().take(SHOWN).collect::<String>());
    format!("`{start}{}`", if text.chars().nth(SHOWN).is_some() { "..." } else { "" })
}
