//! Weights and books, which arrive in pieces and are never copied, since memory on the web is never
//! given back.

use std::io::Write;

use flate2::write::GzDecoder;
use wasm_bindgen::prelude::*;

use crate::Network;

enum Content {
    Plain(Vec<u8>),
    Gzip(Box<GzDecoder<Vec<u8>>>),
}

/// The part of a large file that has arrived.
#[wasm_bindgen]
pub struct ArrivingFile(Content);

#[wasm_bindgen]
impl ArrivingFile {
    /// Makes room for a file that unpacks to `len` bytes. A browser could unpack it too, but would
    /// keep all the pieces until it next collects garbage.
    #[wasm_bindgen(constructor)]
    pub fn new(len: usize, is_gzip: bool) -> Result<Self, JsError> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(len)?;
        Ok(Self(match is_gzip {
            true => Content::Gzip(Box::new(GzDecoder::new(bytes))),
            false => Content::Plain(bytes),
        }))
    }

    /// Adds the next piece.
    pub fn append(&mut self, piece: &[u8]) -> Result<(), JsError> {
        match &mut self.0 {
            Content::Plain(bytes) => bytes.extend_from_slice(piece),
            Content::Gzip(decoder) => decoder.write_all(piece)?,
        }
        Ok(())
    }

    /// Reads the whole file as weights, and verifies them.
    #[wasm_bindgen(js_name = intoNetwork)]
    pub fn into_network(self) -> Result<Network, JsError> {
        Network::from_file(self.into_bytes()?)
    }
}

impl ArrivingFile {
    pub(crate) fn into_bytes(self) -> std::io::Result<Vec<u8>> {
        match self.0 {
            Content::Plain(bytes) => Ok(bytes),
            Content::Gzip(decoder) => decoder.finish(),
        }
    }
}
