//! The lines that a player means to play with one colour.

use std::collections::{HashMap, HashSet};

use outflank_core::error::{Result, bail};
use outflank_core::rules::{Color, Game, Move, Position};
use outflank_records::Record;
use outflank_records::tree::Tree;

use super::mistakes::canonical_move;

/// A repertoire holds at most this many moves, those of both sides together.
pub const MOST_MOVES: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    /// Moves that were added earlier have lower ranks, and are listed first.
    rank: usize,
    comment: String,
}

/// A move of a repertoire, with a line that leads to it.
pub(super) struct Step<'a> {
    /// The moves from the start, of which this is the last.
    pub(super) line: Game,
    /// The position before it.
    pub(super) position: Position,
    pub(super) played: Move,
    pub(super) comment: &'a str,
}

/// Moves for both sides, from the start. A position counts once, whatever its symmetry and whatever
/// order of moves leads to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Repertoire {
    color: Color,
    /// The lines are written with the first move that the player has used.
    first_move: Option<Move>,
    /// Every move can be reached from the start.
    moves: HashMap<[Position; 2], Entry>,
    next_rank: usize,
}

impl Repertoire {
    /// An empty repertoire for a player of `color`.
    pub fn new(color: Color) -> Self {
        Self { color, first_move: None, moves: HashMap::new(), next_rank: 0 }
    }

    /// The player's colour.
    pub fn color(&self) -> Color {
        self.color
    }

    /// How many moves it has, those of both sides together.
    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// Whether it has no moves.
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    fn entry(&self, position: &Position, played: Move) -> Option<&Entry> {
        self.moves.get(&canonical_move(position, played))
    }

    /// Its moves in a position, in the order in which they were added. Moves that mirror each other
    /// are all listed.
    pub fn moves(&self, position: &Position) -> Vec<Move> {
        let ranked = |played| Some((self.entry(position, played)?.rank, played));
        let mut moves: Vec<_> = position.legal_moves().filter_map(ranked).collect();
        moves.sort_by_key(|&(rank, played)| (rank, Some(played) != self.first_move));
        moves.into_iter().map(|(_, played)| played).collect()
    }

    /// Like [`Self::moves`], with only one of any moves that mirror each other.
    pub fn distinct_moves(&self, position: &Position) -> Vec<Move> {
        let mut moves = self.moves(position);
        moves.dedup_by(|later, kept| position.are_alike(*later, *kept));
        moves
    }

    /// The comment on a legal move, or empty.
    pub fn comment(&self, position: &Position, played: Move) -> &str {
        self.entry(position, played).map_or("", |entry| &entry.comment)
    }

    /// Adds a game's moves, variations and comments, and returns how many moves are new. After an
    /// error it is as it was.
    pub fn add(&mut self, record: &Record) -> Result<usize> {
        if record.game.start().canonical().0 != Position::START.canonical().0 {
            bail!("a line of a repertoire must begin at the usual start");
        }
        let tree = record.tree();
        let steps = || {
            tree.nodes().filter_map(|node| {
                Some((tree[node.parent()?].position(), node.played()?, &node.annotation.comment))
            })
        };
        let keys = steps().map(|(position, played, _)| canonical_move(&position, played));
        let new: HashSet<_> = keys.filter(|key| !self.moves.contains_key(key)).collect();
        if self.len() + new.len() > MOST_MOVES {
            bail!("a repertoire holds at most {MOST_MOVES} moves");
        }
        if record.game.start() == Position::START {
            self.first_move = self.first_move.or(record.game.moves().first().copied());
        }
        for (position, played, comment) in steps() {
            self.insert(&position, played, comment);
        }
        Ok(new.len())
    }

    /// Adds a move from a position that it has. A new comment is joined to the old one.
    pub(super) fn insert(&mut self, position: &Position, played: Move, comment: &str) {
        if *position == Position::START {
            self.first_move.get_or_insert(played);
        }
        let new = Entry { rank: self.next_rank, comment: String::new() };
        self.next_rank += 1;
        let entry = self.moves.entry(canonical_move(position, played)).or_insert(new);
        if !entry.comment.contains(comment) {
            if !entry.comment.is_empty() {
                entry.comment.push('\n');
            }
            entry.comment += comment;
        }
    }

    /// Removes a legal move, and all that can no longer be reached. Returns how many moves went.
    pub fn remove(&mut self, position: &Position, played: Move) -> usize {
        let before = self.len();
        self.moves.remove(&canonical_move(position, played));
        let steps = self.steps();
        let kept: HashSet<_> =
            steps.iter().map(|it| canonical_move(&it.position, it.played)).collect();
        self.moves.retain(|key, _| kept.contains(key));
        before - self.len()
    }

    /// Every move once, depth first. A line ends where it transposes into an earlier one.
    pub(super) fn steps(&self) -> Vec<Step<'_>> {
        let mut steps = Vec::new();
        self.walk(&Game::default(), &mut HashSet::new(), &mut steps);
        steps
    }

    fn walk<'a>(&'a self, game: &Game, seen: &mut HashSet<Position>, steps: &mut Vec<Step<'a>>) {
        let position = game.position();
        if !seen.insert(position.canonical().0) {
            return;
        }
        for played in self.distinct_moves(&position) {
            let mut line = game.clone();
            line.play(played).expect("a repertoire lists only legal moves");
            let comment = self.comment(&position, played);
            steps.push(Step { line: line.clone(), position, played, comment });
            self.walk(&line, seen, steps);
        }
    }

    /// All its lines, as one game with variations.
    pub fn record(&self) -> Record {
        let mut tree = Tree::new(Position::START);
        // These are the nodes along the line of the latest step, from the root.
        let mut path = vec![Tree::ROOT];
        for Step { line, played, comment, .. } in self.steps() {
            path.truncate(line.moves().len());
            let node = tree.play(path[path.len() - 1], played).expect("a step is a legal move");
            tree[node].annotation.comment = comment.into();
            path.push(node);
        }
        let mut record = Record::default();
        record.event = format!("Repertoire for {}", self.color.title());
        record.set_tree(tree);
        record
    }
}
