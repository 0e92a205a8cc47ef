//! Iterative deepening. Each pass is one search of the root. The passes first grow deeper; once
//! they reach the end of the game, they prune less and less.

use super::clock::{Allowance, Pace};
use super::node::{Best, Kind, Node};
use super::order::List;
use super::passes::{Finished, Passes, Running};
use super::probcut::LOPSIDED;
use super::table::Stored;
use super::worker::{Aborted, Worker};
use super::{Bound, Limits, Line, Report, Selectivity, Tuning, sharing};
use crate::cpu::{Kernel, enter};
use crate::eval::Features;
use crate::eval::ordering::NETWORK_FROM;
use crate::platform::Instant;
use crate::rules::{Board, Discs, Move, Score, Square};
use crate::sync::locked;

const DISC: Score = Score::of(1);

/// Before a proof, midgame passes estimate the score. They stop at least this many moves before the
/// end of the game.
const GUESS_SHORT_OF_END: u32 = 10;
/// The selective passes that run before a proof, to find the likely score and moves. Each entry has
/// the fewest empties at which it applies, and each pass's ProbCut margin in standard deviations.
const PROOF_SIGMAS: [(u32, &[f64]); 4] =
    [(14, &[0.9]), (17, &[1.9]), (21, &[1.2, 2.2]), (25, &[1.1, 1.8, 2.6])];
/// The margins of the selective passes under a limit on time or nodes, in standard deviations. Each
/// is added to [`Tuning::first_end_cut`].
const BUDGETED_SIGMAS: [f64; 4] = [0.0, 0.41, 0.91, 1.71];
const BUDGETED_SIGMAS_FROM: u32 = 18;
/// Shallower passes are so cheap that they search the whole window.
const ASPIRATION_FROM: u32 = 4;
/// After this many failures, the window of a selective pass to the end only widens and no longer
/// shifts.
const MOST_SHIFTS: i32 = 4;

/// One search of the root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pass {
    depth: u32,
    selectivity: Selectivity,
}

/// Plans the passes. With a limit on time or nodes they aim at a good move early, and otherwise at
/// the least total work.
fn plan(empties: u32, limits: &Limits, tuning: &Tuning) -> Vec<Pass> {
    let midgame = |depth| Pass { depth, selectivity: limits.midgame(tuning) };
    if let Some(target) = limits.depth.filter(|&depth| depth < empties) {
        let wanted =
            |depth: &u32| limits.is_budgeted() || *depth == 1 || (target - depth).is_multiple_of(2);
        return (1..=target).filter(wanted).map(midgame).collect();
    }
    // A search this short is never stopped, so it needs no earlier pass to have a move ready.
    if empties < NETWORK_FROM {
        return vec![Pass { depth: empties, selectivity: limits.endgame }];
    }
    let mut passes = vec![midgame(1)];
    let first = f64::from(tuning.first_end_cut) / 32.0;
    let selective: &[f64] = if limits.is_budgeted() {
        // Midgame passes go on almost to the end. They reduce late moves, and so find a good move
        // sooner than a selective pass to the end does.
        passes.extend((2..=empties.saturating_sub(tuning.short_of_end as u32)).map(midgame));
        if empties < BUDGETED_SIGMAS_FROM { &[] } else { &BUDGETED_SIGMAS.map(|more| first + more) }
    } else {
        let deepest = empties.saturating_sub(GUESS_SHORT_OF_END).min(empties / 2 + 2);
        // These passes guess the score, which a test of one bound does not need.
        if !limits.is_test_of_bound() {
            passes.extend((2..=deepest).step_by(2).map(midgame));
        }
        PROOF_SIGMAS.iter().rfind(|(from, _)| empties >= *from).map_or(&[], |(_, sigmas)| sigmas)
    };
    let levels = selective
        .iter()
        .map(|&sigmas| Selectivity::sigmas(sigmas))
        .filter(|&level| level < limits.endgame);
    passes.extend(
        levels.chain([limits.endgame]).map(|selectivity| Pass { depth: empties, selectivity }),
    );
    passes
}

/// How far past the score the window reaches, once a search has fallen outside it `failures` times
/// before.
fn widening(failures: i32, reaches_end: bool) -> Score {
    /// Final scores come in steps, and testing them one at a time is cheapest at first. With this
    /// divisor, the window first grows by a step at the sixth failure, and ever faster after that.
    const PATIENCE: i32 = 24;
    if reaches_end {
        DISC + Discs::STEP.fine().times(failures * failures / PATIENCE)
    } else {
        Score::of(2 << failures.min(6))
    }
}

/// The state of the deepening, for a board on which the mover has a move.
pub(super) struct Deepening<'a, 'w, K> {
    pub(super) worker: Worker<'w, K>,
    pub(super) board: Board,
    pub(super) limits: &'a Limits,
    pub(super) started: Instant,
    /// The time for this move, if the search is on a clock.
    pub(super) allowance: Option<Allowance>,
    pub(super) pace: &'a mut Pace,
    pub(super) observe: &'a mut dyn FnMut(&Report),
    pub(super) report: Report,
}

impl<K: Kernel> Deepening<'_, '_, K> {
    /// The bias to subtract from a pass's scores before they are reported. A pass with no pruning
    /// reports its minimax value unchanged.
    fn correction(&self, pass: Pass) -> Score {
        match pass.selectivity {
            Selectivity::NONE => Score::ZERO,
            _ => self.worker.optimism(self.board.empties(), pass.depth),
        }
    }

    /// Runs the passes. `call_helpers` is called before the first one that is worth sharing.
    pub(super) fn run(mut self, call_helpers: impl FnOnce()) -> Report {
        let mut call_helpers = Some(call_helpers);
        let legal = self.board.moves();
        let moves = if legal & self.limits.among == 0 { legal } else { legal & self.limits.among };
        let mut steady_passes = 0;
        let mut passes = plan(self.board.empties(), self.limits, self.worker.tuning());
        self.resume(&mut passes);
        for (number, &pass) in (1..).zip(&passes) {
            if sharing::needs_helpers(pass.depth, pass.depth >= self.board.empties())
                && let Some(call) = call_helpers.take()
            {
                call();
            }
            let previous = self.report.best_move();
            let nodes = self.report.nodes;
            let elapsed = self.report.elapsed;
            let Ok(lines) = self.search_lines(pass, moves) else {
                self.keep_unfinished_best(pass);
                break;
            };
            self.report.lines = lines;
            self.report.depth = pass.depth;
            self.report.confidence =
                (pass.depth >= self.board.empties()).then(|| pass.selectivity.confidence());
            self.publish(None);
            if number < passes.len() {
                self.note_finished(pass);
            }
            let nodes = self.report.nodes - nodes;
            let time = self.report.elapsed - elapsed;
            self.pace.note(nodes, time, pass.depth >= self.board.empties());
            steady_passes = if self.report.best_move() == previous { steady_passes + 1 } else { 0 };
            if self.is_time_to_move(moves, steady_passes) {
                break;
            }
        }
        self.worker.flush_nodes();
        Report { pending: None, ..self.report }
    }

    /// Changes what a watching thread sees, if there is one.
    fn tell_watcher(&self, change: impl FnOnce(&mut Passes)) {
        if let Some(passes) = self.worker.shared.passes {
            change(&mut locked(passes));
        }
    }

    fn note_finished(&self, Pass { depth, selectivity }: Pass) {
        let Report { nodes, .. } = self.report;
        let square = self.report.best_move().and_then(Move::square);
        let score = self.report.score();
        let finished = square.map(|square| Finished { square, score, depth, selectivity, nodes });
        self.tell_watcher(|passes| passes.finished = finished);
    }

    /// Takes over the outcome of the passes that an earlier run has finished, and drops those from
    /// the plan. The last pass always runs, so the result never rests on the earlier run's word.
    fn resume(&mut self, passes: &mut Vec<Pass>) {
        let empties = self.board.empties();
        let earlier = self.worker.shared.passes.and_then(|passes| locked(passes).finished);
        let Some(earlier) = earlier.filter(|earlier| earlier.depth >= empties) else { return };
        let last = passes.pop();
        passes.retain(|pass| pass.depth >= empties && pass.selectivity > earlier.selectivity);
        passes.extend(last);
        let Finished { square, score, depth, selectivity, nodes } = earlier;
        let line = Line::of_search(vec![square.into()], score, Bound::Equal);
        let confidence = Some(selectivity.confidence());
        self.report = Report { lines: vec![line], depth, confidence, nodes, ..Report::blank() };
    }

    fn is_time_to_move(&self, moves: u64, steady_passes: u32) -> bool {
        let Some(allowance) = self.allowance else { return false };
        let soft_limit = allowance.soft(steady_passes, self.worker.tuning());
        moves.count_ones() == 1 || self.started.elapsed() >= soft_limit
    }

    fn publish(&mut self, pending: Option<(u8, Score, Score)>) {
        self.report.nodes = self.worker.flush_nodes();
        self.report.elapsed = self.started.elapsed();
        self.report.pending = pending;
        (self.observe)(&self.report);
    }

    /// Keeps a move that the unfinished pass had shown to beat the previous best.
    fn keep_unfinished_best(&mut self, pass: Pass) {
        let found = locked(&self.worker.shared.root_best.0).take();
        if let Some(best) =
            found.filter(|best| best.square.map(Move::Place) != self.report.best_move())
            && self.limits.lines == 1
        {
            self.report.lines = vec![self.line(pass, &best, Bound::Equal)];
        }
    }

    /// Finds the best move, then the best of the others, and so on.
    fn search_lines(&mut self, pass: Pass, mut moves: u64) -> Result<Vec<Line>, Aborted> {
        let mut lines: Vec<Line> = Vec::new();
        while moves != 0 && lines.len() < self.limits.lines {
            let first_square = |line: &Line| line.moves.first()?.square();
            let earlier = self
                .report
                .lines
                .iter()
                .find(|line| first_square(line).is_some_and(|at| moves & at.bit() != 0));
            let hint = if pass.depth >= self.board.empties() && self.limits.is_test_of_bound() {
                // Any move that reaches the bound will do, and the best is seldom the cheapest.
                let known = self.worker.shared.table.probe(self.board);
                let of_table = known.filter(|it| it.reaches(pass.depth)).and_then(Stored::best);
                self.report.confidence.and(earlier).and_then(first_square).or(of_table)
            } else {
                earlier.and_then(first_square)
            };
            let guess = earlier.or(lines.last()).map(|line| line.score);
            let (best, bound) = self.aspirate(pass, moves, hint, guess, lines.is_empty())?;
            moves &= !best.square.map_or(!0, Square::bit);
            lines.push(self.line(pass, &best, bound));
        }
        lines.sort_by_key(|line| -line.score);
        Ok(lines)
    }

    /// Searches a narrow window around `guess`, and moves it until the score falls inside.
    fn aspirate(
        &mut self,
        pass: Pass,
        moves: u64,
        mut hint: Option<Square>,
        guess: Option<Score>,
        is_first: bool,
    ) -> Result<(Best, Bound), Aborted> {
        let reaches_end = pass.depth >= self.board.empties();
        let (floor, ceiling) = self.limits.window;
        let round = |centre: Score, reach: Score| (centre - reach, centre + reach);
        let (mut alpha, mut beta) = match guess {
            Some(guess) if reaches_end => round((guess + DISC).even_floor().fine(), DISC),
            Some(guess) if pass.depth >= ASPIRATION_FROM => {
                round(guess + self.correction(pass), Score(self.worker.tuning().aspiration))
            }
            _ => (floor, ceiling),
        };
        let (mut lower, mut upper) = (-Score::WIPE_OUT, Score::WIPE_OUT);
        self.tell_watcher(|passes| passes.running = None);
        *locked(&self.worker.shared.root_best.0) = None;
        let mut failures = 0;
        loop {
            (alpha, beta) = (
                alpha.clamp(floor, ceiling - Score::TICK),
                beta.clamp(floor + Score::TICK, ceiling),
            );
            if reaches_end && is_first {
                let running = Running { selectivity: pass.selectivity, lower, upper };
                self.tell_watcher(|passes| passes.running = Some(running));
            }
            let node = Node {
                board: self.board,
                depth: pass.depth,
                alpha,
                beta,
                selectivity: pass.selectivity,
                kind: Kind::Root,
                guess: alpha.halfway_to(beta),
            };
            let best = self.search_root(&node, moves, hint)?;
            let reach = widening(failures, reaches_end);
            // After a failure, the whole window shifts towards the score. A selective search can
            // contradict itself and shift back and forth for ever, so after a few failures its
            // window only widens.
            let follow =
                reaches_end && (failures < MOST_SHIFTS || pass.selectivity == Selectivity::NONE);
            if best.score <= alpha {
                if alpha == floor {
                    return Ok((best, Bound::AtMost));
                }
                upper = best.score;
                (alpha, beta) = (upper - reach, if follow { upper + DISC } else { beta });
            } else if best.score >= beta {
                if beta == ceiling {
                    return Ok((best, Bound::AtLeast));
                }
                lower = best.score;
                hint = best.square;
                (alpha, beta) = (if follow { lower - DISC } else { alpha }, lower + reach);
            } else {
                return Ok((best, Bound::Equal));
            }
            // Only a false entry in the table, as from a faulty checkpoint, lets a proof contradict
            // itself. The window would then shift for ever, so the search ends without a proof.
            if node.is_proof() && lower > upper {
                log::error!("the hash table holds a false score, so the proof is given up");
                return Err(Aborted);
            }
            failures += 1;
            if reaches_end && is_first && !self.report.lines.is_empty() {
                self.publish(Some((pass.selectivity.confidence(), lower.min(upper), upper)));
            }
        }
    }

    fn search_root(
        &mut self,
        node: &Node,
        moves: u64,
        hint: Option<Square>,
    ) -> Result<Best, Aborted> {
        let worker = &mut self.worker;
        enter!(worker.kernel, {
            worker.nodes += 1;
            let mut list = List::new();
            let candidates = worker.list(node.board, moves, &mut list);
            worker.search_moves(node, &Features::of(worker.kernel, node.board), candidates, hint)
        })
    }

    /// Turns a result into a line, and inserts the forced passes that `best` leaves out.
    fn line(&self, pass: Pass, best: &Best, bound: Bound) -> Line {
        let mut board = self.board;
        let mut moves = Vec::with_capacity(best.sequel.len() + 2);
        for &square in best.square.iter().chain(best.sequel.iter().rev()) {
            if board.flips(square) == 0 {
                board = board.passed();
                moves.push(Move::Pass);
            }
            board = board.play_unchecked(square);
            moves.push(square.into());
        }
        // Only estimates are corrected. A line that ends the game has its true score, and a
        // corrected bound could move into its window.
        let is_estimate = bound == Bound::Equal && !board.is_over() && best.score.abs() < LOPSIDED;
        let score = if is_estimate { best.score - self.correction(pass) } else { best.score };
        Line::of_search(moves, score, bound)
    }
}
