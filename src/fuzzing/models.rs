//! The weights and the model of human play. Their files are too large for a fuzzer to write, so its
//! bytes are also taken as changes to the built-in ones.

use std::sync::{Arc, LazyLock};

use outflank_core::binary::{self, Fields, Format};
use outflank_core::cpu::AnyKernel;
use outflank_core::eval::Weights;
use outflank_core::rules::{Board, Color, Position, Score};
use outflank_core::search::{Limits, Searcher, Setup};
use outflank_study::human::HumanModel;

/// A copy of `file` with right checksums, in which each six bytes of `changes` have filled a span
/// of a block, or cut one short.
fn changed(file: &[u8], changes: &[u8]) -> Vec<u8> {
    let (header, body) = file.split_at(Format::HEADER_LEN);
    let mut fields = Fields(body);
    let mut blocks: Vec<_> = std::iter::from_fn(|| fields.block().ok().map(Vec::from)).collect();
    let count = blocks.len();
    for &[which, value, len, a, b, c] in changes.as_chunks().0 {
        let block = &mut blocks[usize::from(which) % count];
        // The few numbers that are always used lie near either end, so offsets count from both.
        let offset = u32::from_le_bytes([a, b, c, 0]) as usize % (block.len() + 1);
        let start = if which < 128 { block.len() - offset } else { offset };
        match usize::from(len).pow(2) {
            0 => block.truncate(start),
            len => block[start..].iter_mut().take(len).for_each(|byte| *byte = value),
        }
    }
    let blocks: Vec<_> = blocks.iter().map(|block| binary::block(block)).collect();
    [header, &blocks.concat()].concat()
}

/// Whatever the weights, a proof must come out right.
pub fn weights(bytes: &[u8]) {
    static BUILT_IN: LazyLock<Arc<Weights>> = LazyLock::new(|| Weights::built_in().unwrap());
    static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| BUILT_IN.to_bytes());
    _ = Weights::from_bytes(bytes);
    let Ok(changed) = Weights::from_bytes(&changed(&FILE, bytes)) else { return };
    let board = Board::START.random_walk(13, &mut fastrand::Rng::with_seed(bytes.len() as u64));
    let [expected, found] = [Arc::clone(&BUILT_IN), Arc::new(changed)].map(|weights| {
        let setup = Setup {
            threads: 1,
            hash_bytes: 1 << 16,
            kernel: AnyKernel::fastest(),
            weights,
            tuning: Default::default(),
        };
        let mut searcher = Searcher::new(&setup).unwrap();
        searcher.run(Board::START, &Limits::default().depth(5));
        searcher.run(board, &Limits::default()).score()
    });
    assert_eq!(found, expected);
}

/// Whatever the model, the chances of the moves must add up to 1.
pub fn human(bytes: &[u8]) {
    static FILE: LazyLock<Vec<u8>> = LazyLock::new(|| HumanModel::built_in().unwrap().to_bytes());
    _ = HumanModel::from_bytes(bytes);
    let Ok(model) = HumanModel::from_bytes(&changed(&FILE, bytes)) else { return };
    let mut rng = fastrand::Rng::with_seed(bytes.len() as u64);
    for empties in [60, 57, 45, 35, 25, 15, 5] {
        let board = Board::START.random_walk(empties, &mut rng);
        _ = model.opening_counts().of(&Position { board, side: Color::Black });
        _ = model.limits(empties);
        let mut score = || Score::of(rng.i32(-64..=64));
        let values: Vec<_> = board.legal_moves().map(|played| (played, score())).collect();
        let candidates = model.candidates(board, &values, |_| score());
        let total: f64 = model.blend.chances(empties, &candidates, 15.0).iter().sum();
        assert!(values.is_empty() || (total - 1.0).abs() < 1e-6, "{total}");
    }
}
