//! What the fuzzer checks of the readers of models and training games.

use crate::model::Model;
use crate::{games, version1, version2};

/// Reads the bytes as a model of each version, and as one block of a file of games.
pub fn training(bytes: &[u8]) {
    _ = Model::from_bytes(bytes);
    _ = version1::quantise(bytes);
    _ = version2::quantise(bytes);
    for game in games::decode_all(bytes).unwrap_or_default() {
        games::is_held_out(&game);
        assert!(games::samples(&game, 0.8).all(|sample| sample.discs.abs() < 64.01));
    }
}
