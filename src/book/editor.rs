//! Changes a book: one writer at a time, and the file is only ever replaced whole.

use std::fs::File;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::node::{Node, encode_move};
use super::{Book, Graph};
use crate::batch;
use crate::error::{At, Result};
use crate::files;
use crate::rules::{Board, Game, Scoring};
use crate::search::{Limits, Setup, Stop};

pub(crate) struct Editor {
    pub(crate) graph: Graph,
    path: PathBuf,
    /// The nodes before this one are sorted.
    settled: usize,
    _lock: File,
}

impl Editor {
    /// Locks `path` and reads it. If there is no such file, the book starts as `first`.
    pub(crate) fn open(path: &Path, first: impl FnOnce() -> Result<Book>) -> Result<Self> {
        Self::with(path, || if path.exists() { Book::open(path) } else { first() }?.load())
    }

    /// Like [`Self::open`], but a new book starts empty.
    pub(crate) fn open_or_start(path: &Path) -> Result<Self> {
        Self::with(path, || {
            if path.exists() { Book::open(path)?.load() } else { Ok(Graph::default()) }
        })
    }

    pub(crate) fn with(path: &Path, load: impl FnOnce() -> Result<Graph>) -> Result<Self> {
        // The book itself is replaced on saving, so the lock needs a file that stays.
        let real = std::fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let lock = files::open_log(&files::with_suffix(&real, ".lock")).at(path.display())?;
        let graph = load()?;
        Ok(Self { settled: graph.len(), graph, path: path.to_owned(), _lock: lock })
    }

    pub(crate) fn save(&self) -> Result<()> {
        self.graph.save(&self.path)
    }

    /// Adds the positions of a game's first `plies` moves, and counts its result in them.
    pub(crate) fn add_game(&mut self, game: &Game, plies: usize) {
        let result = game.position().result(Scoring::Japanese);
        for position in game.positions().take(plies.saturating_add(1)) {
            let mut node = Node::new(position.board);
            if let Some(margin) = result {
                node.games[(1 - margin.signum() * position.side().pick(1, -1)) as usize] = 1;
            }
            node.games[3] = 1;
            self.graph.nodes.push(node);
        }
        if self.graph.len() > 2 * self.settled + 100_000 {
            self.settle_games();
        }
    }

    /// Sorts in the nodes of games, adding up their counts.
    fn settle_games(&mut self) {
        let added = self.graph.nodes.split_off(self.settled);
        let fresh: Vec<_> = added
            .iter()
            .filter(|node| self.graph.locate(node.board()).is_none())
            .map(|node| Node::new(node.board()))
            .collect();
        self.graph.nodes.extend(fresh);
        self.graph.settle();
        for node in added {
            if let Some(at) = self.graph.locate(node.board()) {
                let games = &mut self.graph.nodes[at].games;
                *games = std::array::from_fn(|kind| games[kind].saturating_add(node.games[kind]));
            }
        }
        self.settled = self.graph.len();
    }

    /// Adds the positions after the most promising leaves, and tells how many there were.
    pub(crate) fn extend(&mut self, most: usize) -> usize {
        let boards: Vec<Board> = self.graph.cheapest_leaves(most);
        self.graph.nodes.extend(boards.iter().copied().map(Node::new));
        boards.len()
    }

    pub(crate) fn merge(&mut self, other: Graph) {
        self.graph.nodes.extend(other.nodes);
        self.graph.settle();
        self.settled = self.graph.len();
    }

    /// Completes the book after a change. If stopped it returns false, and must not be saved.
    pub(crate) fn complete(
        &mut self,
        setup: &Setup,
        depth: u32,
        stop: &Stop,
        tick: &(dyn Fn() + Sync),
    ) -> Result<bool> {
        self.settle_games();
        self.graph.complete(setup, depth, stop, tick)
    }
}

impl Graph {
    /// Searches for every missing leaf, and backs the values up. False if it was stopped.
    pub(crate) fn complete(
        &mut self,
        setup: &Setup,
        depth: u32,
        stop: &Stop,
        tick: &(dyn Fn() + Sync),
    ) -> Result<bool> {
        let unsearched = |(at, node): (usize, &Node)| {
            let moves = if stop.is_stopped() { None } else { self.unsearched_moves(node) };
            Some((at, node.board(), moves?))
        };
        let jobs: Vec<_> = self.nodes.par_iter().enumerate().filter_map(unsearched).collect();
        let search = |searcher: &mut crate::search::Searcher, (at, board, among)| {
            (
                at,
                searcher.search(
                    board,
                    &Limits { among, ..Limits::default().depth(depth) },
                    stop,
                    &mut |_| {},
                ),
            )
        };
        batch::in_order(
            setup,
            jobs.into_iter().take_while(|_| !stop.is_stopped()),
            search,
            |(at, report)| {
                let node = &mut self.nodes[at];
                node.leaf = report.best_move().map_or(node.leaf, encode_move);
                (node.leaf_score, node.depth) = (report.score().0 as i16, depth as u8);
                tick();
                Ok(())
            },
        )?;
        if stop.is_stopped() {
            return Ok(false);
        }
        self.negamax();
        Ok(true)
    }
}
