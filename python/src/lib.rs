//! The native half of the Python package: plain values in, calls to the library, plain values out.
//!
//! A struct whose name ends in `Fields` is passed to or from Python as a dictionary, and an array
//! as its bytes. The classes that users see are in `python/outflank`.

mod archive;
mod arguments;
mod book;
mod columns;
mod engine;
mod failure;
mod player;
mod records;
mod review;
mod rules;
mod season;
mod vector;
mod waiting;

use pyo3::prelude::*;

/// Hands the library's warnings to the `logging` module.
struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        Python::try_attach(|py| {
            let warn = || {
                let logger = py.import("logging")?.call_method1("getLogger", ("outflank",))?;
                logger.call_method1("warning", ("%s", record.args().to_string()))
            };
            if let Err(cause) = warn() {
                cause.write_unraisable(py, None);
            }
        });
    }

    fn flush(&self) {}
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::archive::{Archive, opening_name};
    #[pymodule_export]
    use crate::book::Book;
    #[pymodule_export]
    use crate::engine::Engine;
    #[pymodule_export]
    use crate::player::{Player, openings, rate};
    #[pymodule_export]
    use crate::records::{Reader, Record, evaluations, record_from_json, write};
    #[pymodule_export]
    use crate::rules::{Board, legal_masks, parse_game, parse_move, replay, transform_action};
    #[pymodule_export]
    use crate::season::review_folder;
    #[pymodule_export]
    use crate::vector::VectorEnv;

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        if log::set_logger(&super::Logger).is_ok() {
            log::set_max_level(log::LevelFilter::Warn);
        }
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("STRONGEST_HUMAN", outflank::human::STRENGTHS.start())?;
        module.add("WEAKEST_HUMAN", outflank::human::STRENGTHS.end())?;
        module.add("LOWEST_LEVEL", outflank::LEVELS.start())?;
        module.add("HIGHEST_LEVEL", outflank::LEVELS.end())
    }
}
