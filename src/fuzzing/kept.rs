//! The files in which work is kept for later. What is read from each is also used.

use std::sync::LazyLock;

use outflank_core::search::{Checkpoint, Watch};
use outflank_core::shared_proof::{Answers, SharedProof};
use outflank_core::{Game, Limits, Report, Stop};
use outflank_service::rows::Source;
use outflank_service::rows::review::Sheet;
use outflank_study::opening::Openings;
use outflank_study::review::{Review, Reviewer};

use super::{resealed, small_engine};
use crate::record::Record;

/// The game of the seeds in `tests/fuzz`. It ends with 16 empties.
static GAME: LazyLock<Game> = LazyLock::new(|| {
    "f5d6c5b6d3f4b5c4c3c6e3a5d7e6f6c8e7f8g5d2e2g3f3f7h3g6e8d8g4e1f1h6h5g1g7b4b3h4h7c2a4f2c1d1"
        .parse()
        .unwrap()
});

/// Solves the game's position from a checkpoint, unless the checkpoint is refused.
fn resume(bytes: &[u8]) -> Option<Report> {
    let earlier = Checkpoint::from_bytes(&resealed(bytes)).ok()?;
    let (position, limits) = (GAME.position(), Limits::default());
    let watcher = |watch: &Watch| _ = watch.status();
    small_engine().search_watched(&position, &limits, &Stop::new(), Some(&earlier), watcher).ok()
}

/// Carries on from a checkpoint. Its scores may be false, but the best line must be legal.
pub fn checkpoint(bytes: &[u8]) {
    let Some(report) = resume(bytes) else { return };
    let position = GAME.position();
    report.lines[0].moves.iter().try_fold(position, |before, &played| before.play(played)).unwrap();
}

/// Adds a round to a shared proof, if that takes little time.
pub fn shared_proof(bytes: &[u8]) {
    let Ok(mut proof) = SharedProof::from_bytes(&resealed(bytes)) else { return };
    let answers = Answers::default();
    _ = proof.proven(&answers);
    if proof.root().empties() <= GAME.position().empties() && proof.shards() <= 4 {
        _ = proof.advance(&mut small_engine(), &answers);
    }
    SharedProof::from_bytes(&proof.to_bytes()).unwrap();
}

/// Takes the bytes as the judgements of a kept review, and writes them as JSON and as annotations.
pub fn review(bytes: &[u8]) {
    let key = Reviewer::default().skip(GAME.moves().len() - 4).key(&GAME, "");
    let file = [&key.encode(&Review::default()), bytes].concat();
    let Some(review) = key.decode(&resealed(&file)) else { return };
    let source = Source::alone(Record::from(GAME.clone()));
    Sheet::new(1, &source, &review, None, &Openings::default()).object();
    _ = review.annotate(&source.record);
    for judged in &review.moves {
        judged.line.iter().try_fold(judged.position, |before, &it| before.play(it)).unwrap();
        assert!(judged.choices.iter().all(|&(choice, _)| judged.position.play(choice).is_ok()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkpoint_that_contradicts_itself_proves_nothing() {
        let report = resume(include_bytes!("../../tests/fuzz/checkpoint/contradiction")).unwrap();
        assert!(!report.is_exact());
    }
}
