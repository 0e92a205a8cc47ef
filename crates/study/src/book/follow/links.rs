//! The node to which each move of a book leads. This is computed once a round, and then used
//! several times.

use outflank_core::rules::{Board, Move, Symmetry};
use rayon::prelude::*;

use crate::book::graph::Graph;
use crate::book::node::{Choice, sort_key};

/// The links of a graph. They stay valid until a node is added.
pub(super) struct Links {
    /// For each node, its moves that stay in the book, each with the index that it leads to.
    links: Vec<Vec<(Move, usize)>>,
    /// The indices of the nodes, each after all those that its moves lead to.
    pub(super) backup_order: Vec<usize>,
}

/// An index of the nodes by the leading bits of their keys. Most lookups miss, and it detects a
/// miss several times faster than a binary search.
struct Index<'a> {
    graph: &'a Graph,
    keys: Vec<u64>,
    /// For each value of the leading bits, the first node whose key has that value or a greater
    /// one.
    starts: Vec<usize>,
    /// Shifting a key by this leaves its leading bits.
    shift: u32,
}

impl<'a> Index<'a> {
    fn new(graph: &'a Graph) -> Self {
        let keys: Vec<_> = graph.nodes.iter().map(|node| sort_key(node.board()).0).collect();
        let bits = graph.len().max(2).ilog2();
        let shift = u64::BITS - bits;
        let mut starts = Vec::new();
        for (at, key) in keys.iter().enumerate() {
            starts.resize((key >> shift) as usize + 1, at);
        }
        starts.resize((1 << bits) + 1, keys.len());
        Self { graph, keys, starts, shift }
    }

    fn locate(&self, board: Board) -> Option<usize> {
        let (key, form) = sort_key(Symmetry::canonical(board).0);
        let leading = (key >> self.shift) as usize;
        (self.starts[leading]..self.starts[leading + 1])
            .find(|&at| self.keys[at] == key && self.graph.nodes[at].board() == form)
    }
}

impl Links {
    pub(super) fn of(graph: &Graph) -> Self {
        let index = Index::new(graph);
        let links_of = |board: Board| {
            let link = |played| Some((played, index.locate(board.play_unchecked(played))?));
            board.legal_moves().filter_map(link).collect()
        };
        let links = graph.nodes.par_iter().map(|node| links_of(node.board())).collect();
        let mut backup_order: Vec<_> = (0..graph.len()).collect();
        backup_order.par_sort_by_cached_key(|&at| graph.nodes[at].backup_order());
        Self { links, backup_order }
    }

    /// The index of the node that a move leads to, if it stays in the book.
    pub(super) fn child(&self, at: usize, played: Move) -> Option<usize> {
        self.links[at].iter().find(|link| link.0 == played).map(|link| link.1)
    }

    /// The indices of the nodes that a node's moves lead to. Mirrored moves count once.
    pub(super) fn children(&self, at: usize) -> impl Iterator<Item = usize> {
        let links = &self.links[at];
        let is_first = |&(number, link): &(usize, &(Move, usize))| {
            links[..number].iter().all(|earlier| earlier.1 != link.1)
        };
        links.iter().enumerate().filter(is_first).map(|(_, link)| link.1)
    }

    /// The moves of a node that leave the book.
    pub(super) fn exits(&self, graph: &Graph, at: usize) -> impl Iterator<Item = Move> {
        let moves = graph.nodes[at].board().legal_moves();
        moves.filter(move |&played| self.child(at, played).is_none())
    }

    /// The best of a node's links and its leaf. A leaf that has become a link must be dropped
    /// first.
    pub(super) fn best(&self, graph: &Graph, at: usize) -> Option<Choice> {
        let node = &graph.nodes[at];
        let links = self.links[at].iter();
        let links = links.map(|&(played, child)| node.link_choice(played, &graph.nodes[child]));
        links.chain(node.leaf().map(|leaf| node.leaf_choice(leaf))).max_by_key(Choice::merit)
    }

    /// Drops each leaf that is not a move out of the book, and returns the nodes that need a new
    /// leaf.
    pub(super) fn drop_stale_leaves(&self, graph: &mut Graph) -> Vec<usize> {
        let mut leafless = Vec::new();
        for at in 0..graph.len() {
            let leaf = graph.nodes[at].leaf();
            if !self.exits(graph, at).any(|played| Some(played) == leaf) {
                graph.nodes[at].drop_leaf();
                leafless.extend(self.exits(graph, at).next().map(|_| at));
            }
        }
        leafless
    }

    /// Backs the values up from the leaves.
    pub(super) fn back_up(&self, graph: &mut Graph) {
        for &at in &self.backup_order {
            let best = self.best(graph, at);
            graph.nodes[at].back_up(best.as_ref());
        }
    }
}
