//! The library's errors as Python's exceptions.

use std::error::Error as _;
use std::io;

use outflank::{Error, ErrorKind};
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyValueError};

pyo3::import_exception!(outflank.errors, FileError);
pyo3::import_exception!(outflank.errors, MissingFileError);

/// An error of the library or of Python. `?` converts both into this, and Python then raises it.
pub(crate) struct Failure(PyErr);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// A refusal to replace a file ends with the option that allows it, which Python spells differently.
fn with_python_advice(refusal: String) -> String {
    refusal.strip_suffix("--force").map(|advice| format!("{advice}force=True")).unwrap_or(refusal)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let text = error.to_string();
        let system = error.source().and_then(|cause| cause.downcast_ref()).map(io::Error::kind);
        Self(match error.kind() {
            ErrorKind::Resources => PyMemoryError::new_err(text),
            _ if system == Some(io::ErrorKind::NotFound) => MissingFileError::new_err(text),
            ErrorKind::Io => FileError::new_err(text),
            ErrorKind::Refused => FileError::new_err(with_python_advice(text)),
            _ => PyValueError::new_err(text),
        })
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
