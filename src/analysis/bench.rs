//! A fixed amount of searching, whose node count is the same on every kernel and machine.

use std::time::Duration;

use crate::error::Result;
use crate::record;
use crate::search::{Limits, Searcher, Setup};

/// From our own self-play: midgames to search to [`DEPTH`], and endgames to solve.
const POSITIONS: &str = include_str!("../../assets/bench.obf");
const DEPTH: u32 = 12;
const SOLVE_FROM: u32 = 20;

/// The nodes and the time, on one thread with a fresh table of 16 MB for each position.
pub(crate) fn run(setup: &Setup) -> Result<(u64, Duration)> {
    let mut searcher = Searcher::new(&Setup { threads: 1, hash_bytes: 16 << 20, ..setup.clone() })?;
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for record in record::read_text(POSITIONS) {
        let board = record?.game.position().board;
        searcher.clear();
        let report = searcher.run(
            board,
            &Limits::default().depth(if board.empties() <= SOLVE_FROM {
                SOLVE_FROM
            } else {
                DEPTH
            }),
        );
        (nodes, time) = (nodes + report.nodes, time + report.elapsed);
    }
    Ok((nodes, time))
}
