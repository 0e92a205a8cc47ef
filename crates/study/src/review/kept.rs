//! Keeps reviews, so that a game is reviewed only once.
//!
//! A kept review starts with a description of all that it depends on. It is used only while that
//! description holds, and is otherwise made again.

use std::fmt::Write;
use std::path::PathBuf;

use outflank_core::binary::{self, Fields, Format};
use outflank_core::error::{At, Result, bail, error};
use outflank_core::rules::{Game, Move, Score, Square};
use outflank_records::files::{self, Destination};

use super::game::Review;
use super::judgement::Judgement;
use super::reviewer::Reviewer;
use crate::book::choices_or_none;

const FORMAT: Format = Format { name: "review", magic: b"OFREVIEW", version: 1 };
/// No review of one game comes near this many bytes.
#[doc(hidden)]
pub const LONGEST_KEPT_REVIEW: usize = 1 << 20;
/// The number of a pass. Any other move has that of its square.
const PASS: u8 = 64;

/// What identifies the review of one game under some settings.
#[doc(hidden)]
pub struct ReviewKey {
    game: Game,
    skip: usize,
    /// What to keep the review under. It leaves out the release, the weights and the book, so that
    /// a new review takes the place of an outdated one.
    pub name: String,
    description: String,
}

impl Reviewer<'_> {
    /// The key of a game's review. `weights` tells the engine's weights from others.
    #[doc(hidden)]
    pub fn key(&self, game: &Game, weights: &str) -> ReviewKey {
        let moves = format!("{} {}", game.start(), game.transcript());
        let limits = format!("{:?} {} {}", self.own_effort(), self.exact_empties(), self.skip);
        let [of_moves, of_limits] = [&moves, &limits].map(|text| crc32fast::hash(text.as_bytes()));
        let name = format!("{:016x}-{of_moves:08x}-{of_limits:08x}", game.position().board.mover);
        let mut description = format!("{moves} {limits} {} {weights}", env!("CARGO_PKG_VERSION"));
        for choice in game.positions().flat_map(|position| choices_or_none(self.book, &position)) {
            _ = write!(description, " {}{}", choice.played, choice.score.0);
        }
        ReviewKey { game: game.clone(), skip: self.skip, name, description }
    }
}

fn move_number(played: Move) -> u8 {
    played.square().map_or(PASS, Square::index)
}

fn take_move(fields: &mut Fields) -> Result<Move> {
    Ok(Square::from_index(fields.take()?).map_or(Move::Pass, Move::Place))
}

fn take_score(fields: &mut Fields) -> Result<Score> {
    Ok(Score(fields.take::<i16>()?.into()))
}

/// Fails if no review could have made the judgement.
fn checked(judged: Judgement) -> Result<Judgement> {
    let Judgement { position, score, best_score, .. } = judged;
    judged.line.iter().try_fold(position, |before, &played| before.play(played))?;
    for &(choice, _) in &judged.choices {
        position.play(choice)?;
    }
    if score > best_score {
        bail!("the move is worth more than the best one");
    }
    Ok(judged)
}

impl ReviewKey {
    /// The bytes in which a whole review of this key's game is kept.
    pub fn encode(&self, review: &Review) -> Vec<u8> {
        let mut bytes = binary::block(self.description.as_bytes());
        let score_bytes = |score: Score| (score.0 as i16).to_le_bytes();
        for judged in &review.moves {
            bytes.extend([judged.exact.into(), judged.from_book.into()] as [u8; 2]);
            bytes.extend([judged.line.len() as u8, judged.choices.len() as u8]);
            bytes.extend(judged.line.iter().copied().map(move_number));
            for &(choice, score) in &judged.choices {
                bytes.push(move_number(choice));
                bytes.extend(score_bytes(score));
            }
            bytes.extend([judged.score, judged.best_score].map(score_bytes).as_flattened());
        }
        FORMAT.seal(&[&bytes])
    }

    /// The review in `bytes`, unless they are damaged or were kept under another key.
    pub fn decode(&self, bytes: &[u8]) -> Option<Review> {
        let mut fields = FORMAT.unseal(bytes).ok()?;
        if fields.block().ok()? != self.description.as_bytes() {
            return None;
        }
        let judge = |(ply, ((position, played), number))| {
            let fields = &mut fields;
            let [exact, from_book, line_len, choice_count] = fields.take::<[u8; 4]>()?;
            let line: Vec<_> = (0..line_len).map(|_| take_move(fields)).collect::<Result<_>>()?;
            let choices = (0..choice_count).map(|_| Ok((take_move(fields)?, take_score(fields)?)));
            checked(Judgement {
                ply,
                number,
                position,
                played,
                choices: choices.collect::<Result<_>>()?,
                score: take_score(fields)?,
                best_score: take_score(fields)?,
                best: *line.first().ok_or_else(|| error!("the best line is empty"))?,
                line,
                exact: exact != 0,
                from_book: from_book != 0,
            })
        };
        let turns = self.game.turns().zip(self.game.move_numbers()).enumerate().skip(self.skip);
        Some(Review { moves: turns.map(judge).collect::<Result<_>>().ok()? })
    }
}

/// A folder in which reviews are kept, a file for each. Any of them may be deleted.
#[derive(Clone, Debug)]
pub struct ReviewFolder(PathBuf);

impl ReviewFolder {
    /// The folder is made when the first review is kept.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The file of the review that has this name.
    #[doc(hidden)]
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(format!("{name}.review"))
    }

    pub(crate) fn find(&self, key: &ReviewKey) -> Option<Review> {
        key.decode(&files::read_limited(&self.path(&key.name), LONGEST_KEPT_REVIEW).ok()?)
    }

    pub(crate) fn keep(&self, key: &ReviewKey, review: &Review) -> Result<()> {
        std::fs::create_dir_all(&self.0).at(self.0.display())?;
        Destination::new(self.path(&key.name)).force(true).save(&key.encode(review))
    }
}
