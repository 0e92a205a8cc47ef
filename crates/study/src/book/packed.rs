//! A book's packed file, which takes ten bytes a position and can still be probed at once.
//!
//! A node is stored without its board. It names a parent and the move that leads here from there,
//! so the board is found by replaying the moves from a *root*, which is a node without a parent.
//! The nodes are in their usual order. The file holds the first byte of every node, then the second
//! byte of every node, and so on, because it compresses better that way.

use std::cmp::Ordering;
use std::io::Write;

use outflank_core::binary::Format;
use outflank_core::error::{At, Result, bail, error};
use outflank_core::rules::{Board, Symmetry};

use super::graph::Graph;
use super::node::{NO_MOVE, Node, decode_move, encode_move, sort_key};

pub(super) const FORMAT: Format = Format { name: "packed book", magic: b"OFBOOKP\0", version: 1 };

// A node's bytes hold these fields, at these offsets.
/// The offset of the parent's index, which takes three bytes. For a root, it is the index in the
/// list of roots.
const PARENT: usize = 0;
/// The offset of the move from the parent, which is [`NO_MOVE`] for a root.
const MOVE: usize = 3;
const VALUE: usize = 4;
/// The offset of the value less the leaf's score. That difference is mostly zero, so it compresses
/// well.
const LEAF_LOSS: usize = 6;
const LEAF_AND_DEPTH: usize = 8;
const NODE_LEN: usize = 10;

/// Three bytes can number this many nodes.
const MOST_NODES: usize = 1 << 24;
/// No game has more moves than this, even with every pass.
const LONGEST_GAME: usize = 128;
/// A probe makes up to this many interpolated guesses and then bisects, in case the keys are
/// unevenly spread.
const MOST_GUESSES: u32 = 8;

/// A packed book in memory.
pub(super) struct Packed {
    /// The whole file, which ends with the bytes of the nodes.
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    len: usize,
    roots: Vec<Board>,
    edax_settings: [i32; 5],
}

impl Packed {
    /// Verifies the checksum of a whole file.
    pub(super) fn open(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self> {
        let mut fields = FORMAT.unseal(bytes.as_ref())?;
        let [len, root_count] = fields.take::<[u32; 2]>()?.map(|count| count as usize);
        let edax_settings = fields.take()?;
        let mut roots = Vec::new();
        for _ in 0..root_count {
            let [mover, opponent] = fields.take::<[u64; 2]>()?;
            if mover & opponent != 0 {
                bail!("the book is damaged: a square holds two discs");
            }
            roots.push(Board { mover, opponent });
        }
        fields.bytes(len.saturating_mul(NODE_LEN))?;
        fields.finish()?;
        Ok(Self { bytes: Box::new(bytes), len, roots, edax_settings })
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The `N` bytes from `offset` of the node with the index `at`.
    fn field<const N: usize>(&self, at: usize, offset: usize) -> [u8; N] {
        let bytes = (*self.bytes).as_ref();
        let start = bytes.len() - self.len * NODE_LEN;
        std::array::from_fn(|byte| bytes[start + (offset + byte) * self.len + at])
    }

    /// The board of a node. There is none if it is more than `most_moves` from a root, or if a
    /// parent or a move on the way is impossible.
    fn replay(&self, at: usize, most_moves: usize) -> Option<Board> {
        if at >= self.len {
            return None;
        }
        let [low, middle, high] = self.field(at, PARENT);
        let parent = u32::from_le_bytes([low, middle, high, 0]) as usize;
        let [code] = self.field(at, MOVE);
        let Some(played) = decode_move(code) else { return self.roots.get(parent).copied() };
        let before = self.replay(parent, most_moves.checked_sub(1)?)?;
        let is_legal = match played.square() {
            Some(square) => before.moves() & square.bit() != 0,
            None => before.moves() == 0,
        };
        is_legal.then(|| Symmetry::canonical(before.play_unchecked(played)).0)
    }

    fn node(&self, at: usize) -> Result<Node> {
        let Board { mover, opponent } = self
            .replay(at, LONGEST_GAME)
            .ok_or_else(|| error!("the book is damaged: no legal moves lead to a position"))?;
        let value = i16::from_le_bytes(self.field(at, VALUE));
        let leaf_score = value.wrapping_sub(i16::from_le_bytes(self.field(at, LEAF_LOSS)));
        let mut node = Node { mover, opponent, value, leaf_score, ..Node::default() };
        node.set_leaf_and_depth(self.field(at, LEAF_AND_DEPTH));
        if !node.is_plausible() {
            bail!("the book is damaged: a value is out of range");
        }
        Ok(node)
    }

    /// Finds the node of a canonical board by interpolation search, which looks at about five
    /// nodes.
    pub(super) fn find(&self, board: Board) -> Result<Option<Node>> {
        let wanted = sort_key(board);
        let mut range = 0..self.len;
        let mut keys = 0..u64::MAX;
        let mut guesses = 0;
        while !range.is_empty() {
            let key_span = keys.end.saturating_sub(keys.start) as f64 + 1.0;
            let share_by_key = wanted.0.saturating_sub(keys.start) as f64 / key_span;
            let share = if guesses < MOST_GUESSES { share_by_key } else { 0.5 };
            let at = (range.start + (range.len() as f64 * share) as usize).min(range.end - 1);
            let node = self.node(at)?;
            let found = sort_key(node.board());
            match wanted.cmp(&found) {
                Ordering::Equal => return Ok(Some(node)),
                Ordering::Less => {
                    range.end = at;
                    keys.end = found.0;
                }
                Ordering::Greater => {
                    range.start = at + 1;
                    keys.start = found.0;
                }
            }
            guesses += 1;
        }
        Ok(None)
    }

    pub(super) fn load(&self) -> Result<Graph> {
        let mut nodes = Graph::room_for(self.len as u64)?;
        for at in 0..self.len {
            nodes.push(self.node(at).at(format_args!("position {}", at + 1))?);
        }
        Ok(Graph { nodes, edax_settings: self.edax_settings, ..Graph::default() })
    }
}

/// For each node, the index of one parent and the move from that parent, if it has any.
fn parents(graph: &Graph) -> Vec<Option<(usize, u8)>> {
    let mut parents = vec![None; graph.len()];
    for (at, node) in graph.nodes.iter().enumerate() {
        for played in node.board().legal_moves() {
            if let Some(child) = graph.locate(node.board().play_unchecked(played)) {
                parents[child].get_or_insert((at, encode_move(played)));
            }
        }
    }
    parents
}

pub(super) fn write(graph: &Graph, output: &mut impl Write) -> Result<()> {
    let len = graph.len();
    if len > MOST_NODES {
        bail!("a packed book holds at most {MOST_NODES} positions, but this one has {len}");
    }
    let mut roots: Vec<[u64; 2]> = Vec::new();
    let mut columns = vec![0; len * NODE_LEN];
    for (at, (node, parent)) in graph.nodes.iter().zip(parents(graph)).enumerate() {
        let (parent, played) = parent.unwrap_or_else(|| {
            roots.push([node.mover, node.opponent]);
            (roots.len() - 1, NO_MOVE)
        });
        let leaf_loss = node.leaf().map_or(0, |_| node.value - node.leaf_score);
        let mut bytes = [0; NODE_LEN];
        bytes[PARENT..MOVE].copy_from_slice(&parent.to_le_bytes()[..MOVE - PARENT]);
        bytes[MOVE] = played;
        bytes[VALUE..LEAF_LOSS].copy_from_slice(&node.value.to_le_bytes());
        bytes[LEAF_LOSS..LEAF_AND_DEPTH].copy_from_slice(&leaf_loss.to_le_bytes());
        bytes[LEAF_AND_DEPTH..].copy_from_slice(&node.leaf_and_depth());
        for (offset, byte) in bytes.into_iter().enumerate() {
            columns[offset * len + at] = byte;
        }
    }
    let counts = [len as u32, roots.len() as u32];
    Ok(output.write_all(&FORMAT.seal(&[
        bytemuck::bytes_of(&counts),
        bytemuck::bytes_of(&graph.edax_settings),
        bytemuck::cast_slice(&roots),
        &columns,
    ]))?)
}

#[cfg(test)]
mod tests {
    use outflank_core::binary::BlockLead;

    use super::*;

    #[test]
    fn wrong_bytes_under_a_right_checksum_give_errors_and_no_panic() {
        let mut graph = Graph::default();
        let game: outflank_core::Game = "d3c3e6d2d1e1b3c1d6".parse().unwrap();
        graph.nodes.extend(game.positions().map(|position| Node::new(position.board)));
        graph.sort();
        let mut file = Vec::new();
        write(&graph, &mut file).unwrap();
        assert_eq!(Packed::open(file.clone()).unwrap().load().unwrap().nodes, graph.nodes);

        let content = &file[Format::HEADER_LEN + size_of::<BlockLead>()..];
        let mut refusals = 0;
        for at in 0..content.len() {
            for wrong in [0, 1, 5, 64, 65, 255] {
                let file = FORMAT.seal(&[&content[..at], &[wrong], &content[at + 1..]]);
                let loaded = Packed::open(file).and_then(|packed| {
                    packed.find(Symmetry::canonical(Board::START).0)?;
                    packed.load()
                });
                refusals += usize::from(loaded.is_err());
            }
        }
        assert!(refusals > content.len());
    }
}
