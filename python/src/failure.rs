//! The library's errors as Python's exceptions.

use std::error::Error as _;
use std::io;

use outflank::{Error, ErrorKind};
use pyo3::PyErr;
use pyo3::exceptions::{PyMemoryError, PyValueError};

pyo3::import_exception!(outflank.errors, FileError);
pyo3::import_exception!(outflank.errors, MissingFileError);

/// What `?` makes of an error of either side.
pub(crate) struct Failure(PyErr);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let (text, cause) = (error.to_string(), error.source());
        let system = cause.and_then(|cause| cause.downcast_ref()).map(io::Error::kind);
        Self(match error.kind() {
            ErrorKind::Resources => PyMemoryError::new_err(text),
            _ if system == Some(io::ErrorKind::NotFound) => MissingFileError::new_err(text),
            ErrorKind::Io | ErrorKind::Refused => FileError::new_err(text),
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
