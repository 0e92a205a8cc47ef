//! Changes a book: one writer at a time, and the file is only ever replaced whole.

use std::fs::File;
use std::path::Path;

use rayon::prelude::*;

use super::file::FORMAT;
use super::node::{Node, encode_move};
use super::{Book, Graph, Lesson};
use crate::batch;
use crate::error::{At, Result};
use crate::files::{self, Destination};
use crate::rules::{Board, Game, Position, Scoring};
use crate::search::{Limits, Setup, Stop};

pub(crate) struct Editor {
    pub(crate) graph: Graph,
    destination: Destination<'static>,
    /// The positions of games, still to be sorted in.
    added: Vec<Node>,
    _lock: File,
}

impl Editor {
    /// Locks `path` and reads it. If there is no such file, the book starts as `first`.
    pub(crate) fn open(path: &Path, first: impl FnOnce() -> Result<Book>) -> Result<Self> {
        Self::with(path, None, || if path.exists() { Book::open(path) } else { first() }?.load())
    }

    /// Like [`Self::open`], but a new book starts empty.
    pub(crate) fn open_or_start(path: &Path, force: bool) -> Result<Self> {
        Self::with(path, Some(force), || {
            if path.exists() { Book::open(path)?.load() } else { Ok(Graph::default()) }
        })
    }

    /// `force` is None where there is no `--force`.
    pub(crate) fn with(
        path: &Path,
        force: Option<bool>,
        load: impl FnOnce() -> Result<Graph>,
    ) -> Result<Self> {
        // The book itself is replaced on saving, so the lock needs a file that stays.
        let lock = files::with_suffix(&files::resolve(path), ".lock");
        let lock = files::open_log(&lock).at(path.display())?;
        let graph = load()?;
        let destination = force.into_iter().fold(Self::destination(path), Destination::force);
        destination.check()?;
        Ok(Self { graph, destination, added: Vec::new(), _lock: lock })
    }

    pub(crate) fn destination(path: &Path) -> Destination<'static> {
        Destination::new(path, &FORMAT)
    }

    pub(crate) fn save(&self) -> Result<()> {
        self.destination.write(|output| self.graph.write(output))
    }

    /// Adds the positions of a game's first `plies` moves, and counts its result in them.
    pub(crate) fn add_game(&mut self, game: &Game, plies: usize) {
        let result = game.position().result(Scoring::Japanese);
        self.count(game.positions().take(plies.saturating_add(1)), result);
    }

    /// Adds what the book has not yet counted of a game. Tells how many of those positions are
    /// new to it, or None if it has counted them all.
    pub(crate) fn add_lesson(&mut self, lesson: &Lesson) -> Option<usize> {
        let counted = self.graph.counted.entry(lesson.fingerprint).or_default();
        let positions: Vec<_> = lesson.opening.positions().skip(usize::from(*counted)).collect();
        // With every pass, a game has at most 129 positions.
        *counted += positions.len() as u8;
        let is_new = |position: &&Position| self.graph.locate(position.board).is_none();
        let new = (!positions.is_empty()).then(|| positions.iter().filter(is_new).count());
        self.count(positions.into_iter(), lesson.result);
        new
    }

    fn count(&mut self, positions: impl Iterator<Item = Position>, result: Option<i32>) {
        for position in positions {
            let mut node = Node::new(position.board);
            if let Some(margin) = result {
                node.games[(1 - margin.signum() * position.side().pick(1, -1)) as usize] = 1;
            }
            node.games[3] = 1;
            self.added.push(node);
        }
        if self.added.len() > self.graph.len() + 100_000 {
            self.settle_games();
        }
    }

    /// How many positions to add before completing the book again. Each round walks the whole
    /// book, so rounds grow with it.
    pub(crate) fn round_len(&self) -> usize {
        (self.graph.len() / 64).clamp(16, 4096)
    }

    /// Sorts in the nodes of games, adding up their counts.
    fn settle_games(&mut self) {
        let added = std::mem::take(&mut self.added);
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
        for (fingerprint, theirs) in other.counted {
            let ours = self.graph.counted.entry(fingerprint).or_default();
            *ours = theirs.max(*ours);
        }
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
