//! The weights, as JavaScript holds them.

use std::sync::Arc;

use outflank_core::{Weights, eval};
use wasm_bindgen::prelude::*;

/// Weights that have been verified.
#[wasm_bindgen]
#[derive(Clone)]
pub struct Network(Weights);

impl Network {
    pub(crate) fn from_file(file: Vec<u8>) -> Result<Self, JsError> {
        Ok(Self(Weights(Arc::new(eval::Weights::within(file)?))))
    }

    pub(crate) fn weights(&self) -> Weights {
        self.0.clone()
    }
}
