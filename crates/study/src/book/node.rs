//! One position of a book, and the moves that the book knows there.

use std::cmp::Reverse;

use outflank_core::error::Result;
use outflank_core::rules::{Board, Discs, Move, Score, Square, Symmetry};
use outflank_core::search::{Line, Report};

/// Two values of a book that lie no further apart than this are taken to be equal.
pub const TOLERANCE: Score = Score(Score::DISC / 2);

pub(super) const PASS: u8 = 64;
pub(super) const NO_MOVE: u8 = 65;
/// A leaf has this depth if it is to be searched again.
pub(super) const OUTDATED: u8 = 0;
/// A stored leaf or depth keeps a flag in this bit.
const FLAG: u8 = 0x80;

// The indices of the four counts in `Node::games`.
const WINS: usize = 0;
const DRAWS: usize = 1;
const LOSSES: usize = 2;
const ALL_GAMES: usize = 3;

pub(super) fn encode_move(played: Move) -> u8 {
    played.square().map_or(PASS, Square::index)
}

pub(super) fn decode_move(code: u8) -> Option<Move> {
    Square::from_index(code).map(Move::Place).or((code == PASS).then_some(Move::Pass))
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Node {
    pub(super) mover: u64,
    pub(super) opponent: u64,
    /// The mover's wins, draws and losses, and then all games, finished or not, as Edax counts
    /// them.
    pub(super) games: [u32; 4],
    /// The value of the best move, in the units of [`Score`].
    pub(super) value: i16,
    pub(super) leaf_score: i16,
    /// The best move out of the book: a square, [`PASS`] or [`NO_MOVE`].
    pub(super) leaf: u8,
    /// The depth of the search that found the leaf.
    pub(super) depth: u8,
    /// Whether the search that found the leaf was a proof.
    pub(super) is_leaf_proven: bool,
    /// Whether the best line from here ends in a proof.
    pub(super) is_firm: bool,
}

impl Node {
    /// A node still to be searched.
    pub(super) fn new(board: Board) -> Self {
        let Board { mover, opponent } = Symmetry::canonical(board).0;
        Self { mover, opponent, leaf: NO_MOVE, ..Self::default() }
    }

    /// A node that counts one game. `margin` is the mover's, if the game was finished.
    pub(super) fn of_game(board: Board, margin: Option<Discs>) -> Self {
        let mut node = Self::new(board);
        node.games[ALL_GAMES] = 1;
        match margin.map(Discs::signum) {
            Some(1) => node.games[WINS] = 1,
            Some(0) => node.games[DRAWS] = 1,
            Some(_) => node.games[LOSSES] = 1,
            None => {}
        }
        node
    }

    pub(super) fn all_games(&self) -> u32 {
        self.games[ALL_GAMES]
    }

    /// A sort key that puts each node after all its children. The fewest empties come first, and a
    /// position whose mover must pass comes after the position that the pass leads to.
    pub(super) fn backup_order(&self) -> (u32, bool) {
        let must_pass = self.board().moves() == 0;
        (self.board().empties(), must_pass)
    }

    pub(super) fn board(&self) -> Board {
        Board { mover: self.mover, opponent: self.opponent }
    }

    pub(super) fn leaf(&self) -> Option<Move> {
        decode_move(self.leaf)
    }

    /// Sets the leaf from a `line` of a search to `depth`. `symmetry` maps the searched board onto
    /// this node's board.
    pub(super) fn set_leaf(
        &mut self,
        report: &Report,
        line: &Line,
        depth: u32,
        symmetry: Symmetry,
    ) {
        self.leaf = line.moves.first().map_or(NO_MOVE, |&leaf| encode_move(symmetry.play(leaf)));
        self.leaf_score = line.score.0 as i16;
        self.depth = report.depth.max(depth) as u8;
        self.is_leaf_proven = report.is_exact();
    }

    pub(super) fn is_outdated(&self) -> bool {
        self.leaf != NO_MOVE && self.depth == OUTDATED
    }

    pub(super) fn drop_leaf(&mut self) {
        self.leaf = NO_MOVE;
        self.is_leaf_proven = false;
    }

    /// Sets the node's value to that of its `best` move, or to the result if the game is over.
    pub(super) fn back_up(&mut self, best: Option<&Choice>) {
        if let Some(best) = best {
            self.value = best.score.0 as i16;
            self.is_firm = best.firm;
        } else if self.board().is_over() {
            self.value = self.board().final_margin().score().0 as i16;
            self.is_firm = true;
        }
    }

    /// The leaf and the depth as files store them. The top bit of the leaf says that it is proven,
    /// and that of the depth says that the value is firm.
    pub(super) fn leaf_and_depth(&self) -> [u8; 2] {
        let with_flag =
            |number: u8, is_set: bool| number.min(!FLAG) | if is_set { FLAG } else { 0 };
        [with_flag(self.leaf, self.is_leaf_proven), with_flag(self.depth, self.is_firm)]
    }

    pub(super) fn set_leaf_and_depth(&mut self, [leaf, depth]: [u8; 2]) {
        self.leaf = leaf & !FLAG;
        self.is_leaf_proven = leaf & FLAG != 0;
        self.depth = depth & !FLAG;
        self.is_firm = depth & FLAG != 0;
    }

    /// Whether the node's discs and scores are possible at all.
    pub(super) fn is_plausible(&self) -> bool {
        let in_range = |score: i16| i32::from(score).abs() <= Score::WIPE_OUT.0;
        self.mover & self.opponent == 0 && in_range(self.value) && in_range(self.leaf_score)
    }

    /// The [`Choice`] for `played`, a link to `child`.
    pub(super) fn link_choice(&self, played: Move, child: &Self) -> Choice {
        Choice {
            played,
            score: -Score(child.value.into()),
            linked: true,
            depth: child.depth.max(self.depth).into(),
            games: child.all_games(),
            firm: child.is_firm,
        }
    }

    /// The [`Choice`] for this node's leaf. `played` is the leaf in the orientation of the caller's
    /// board.
    pub(super) fn leaf_choice(&self, played: Move) -> Choice {
        Choice {
            played,
            score: Score(self.leaf_score.into()),
            linked: false,
            depth: self.depth.into(),
            games: 0,
            firm: self.is_leaf_proven,
        }
    }
}

/// A hash of a board. It is part of the formats of our files, and can never change.
pub(crate) fn stable_key(board: Board) -> u64 {
    let fold = |word: u64, factor: u64| {
        let product = u128::from(word) * u128::from(factor);
        product as u64 ^ (product >> 64) as u64
    };
    fold(board.mover, 0x9e37_79b9_7f4a_7c15)
        .wrapping_add(fold(board.opponent, 0xc2b2_ae3d_27d4_eb4f))
}

/// The key by which the nodes are sorted. It starts with a hash, so a probe can guess where in the
/// file a board lies.
pub(super) fn sort_key(board: Board) -> (u64, Board) {
    (stable_key(board), board)
}

/// A move that the book knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub played: Move,
    /// The move's value for the mover.
    pub score: Score,
    /// Whether the position after the move is in the book too.
    pub linked: bool,
    /// The depth of the search behind the value.
    pub depth: u32,
    /// How many of the games that were added reached the position after it.
    pub games: u32,
    /// Whether the best line after the move ends in a proof. That does not prove the value, because
    /// the other moves along the line may have only estimates.
    pub firm: bool,
}

impl Choice {
    /// Whether the best line after the move ends in a proven draw.
    pub fn is_drawn(&self) -> bool {
        self.firm && self.score == Score::ZERO
    }

    /// A sort key that is greater for a better move. Between equal scores, one that rests on a
    /// proof wins.
    pub(super) fn merit(&self) -> (Score, bool) {
        (self.score, self.firm)
    }
}

/// The known moves of `board`, best first, given a way to `find` the node of a canonical board.
pub(super) fn choices(
    board: Board,
    find: impl Fn(Board) -> Result<Option<Node>>,
) -> Result<Vec<Choice>> {
    let (form, symmetry) = Symmetry::canonical(board);
    let Some(node) = find(form)? else { return Ok(Vec::new()) };
    let leaf = node.leaf().map(|leaf| symmetry.inverse().play(leaf));
    let mut choices = Vec::new();
    for played in board.legal_moves() {
        match find(Symmetry::canonical(board.play_unchecked(played)).0)? {
            Some(child) => choices.push(node.link_choice(played, &child)),
            None if leaf == Some(played) => choices.push(node.leaf_choice(played)),
            None => {}
        }
    }
    choices.sort_by_key(|choice| Reverse(choice.merit()));
    Ok(choices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_on_disk_is_that_of_version_1() {
        assert_eq!(sort_key(Board::START).0, 0xf8d5_e4b3_f4df_beab);
    }
}
