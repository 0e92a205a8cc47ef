//! The search against plain alpha-beta, under every condition that could spoil a proof.
//!
//! These tests are outside the crate so that the search is not compiled a second time for them.

use std::time::Duration;

use fastrand::Rng;
use outflank_core::binary::{self, Fields, Format};
use outflank_core::cpu::AnyKernel;
use outflank_core::eval::Weights;
use outflank_core::rules::{Board, Move, Score, Symmetry};
use outflank_core::search::*;
use outflank_core::shared_proof::{Answers, Progress, SharedProof};
use outflank_core::{Color, Engine, Options, Position};

fn searcher(threads: usize, hash_bytes: usize, kernel: AnyKernel) -> Searcher {
    Searcher::new(&Setup {
        threads,
        hash_bytes,
        kernel,
        weights: Weights::built_in().unwrap(),
        tuning: Tuning::default(),
    })
    .unwrap()
}

/// Plain alpha-beta, with no table and no evaluation. Its only shortcut is to try the move with the
/// fewest replies first.
fn oracle(board: Board, mut alpha: i32, beta: i32) -> i32 {
    let mut children: arrayvec::ArrayVec<_, 40> =
        board.legal_moves().map(|played| board.play_unchecked(played)).collect();
    if children.is_empty() {
        return board.final_margin().get();
    }
    if board.empties() > 6 {
        children.sort_by_key(|child| child.moves().count_ones());
    }
    for child in children {
        alpha = alpha.max(-oracle(child, -beta, -alpha));
        if alpha >= beta {
            break;
        }
    }
    alpha
}

/// Checks that the line is legal, reaches the end, and ends at its score.
fn check_line(mut board: Board, line: &Line) {
    let mut sign = 1;
    for &played in &line.moves {
        assert!(board.legal_moves().any(|legal| legal == played), "{line:?}");
        board = board.play_unchecked(played);
        sign = -sign;
    }
    assert!(board.is_over(), "{line:?}");
    assert_eq!(Score::from_discs(sign * board.final_margin().get()), line.score);
}

fn check_proof(searcher: &mut Searcher, board: Board, discs: i32) {
    let report = searcher.run(board, &Limits::default());
    assert!(report.is_exact());
    assert_eq!(report.score(), Score::from_discs(discs), "{board:?}");
    check_line(board, &report.lines[0]);
}

/// Asks with a window near the value, as Cassio does. Its ends may be odd, even or fractions.
fn check_window(searcher: &mut Searcher, board: Board, discs: i32, rng: &mut Rng) {
    let lower = Score::from_discs(discs) + Score(rng.i32(-16..8) * Score::DISC / 2);
    let upper = lower + Score(rng.i32(1..12) * Score::DISC / 2);
    let limits = Limits::default().window(lower, upper);
    let report = searcher.run(board, &limits);
    let value = Score::from_discs(discs);
    let Line { score, bound, .. } = report.lines[0].clone();
    let is_right = match bound {
        Bound::Equal => score == value,
        Bound::AtLeast => upper <= score && score <= value,
        Bound::AtMost => value <= score && score <= lower,
    };
    assert!(report.is_proven() && is_right, "{board:?}, {lower} to {upper}: {bound:?} {score}");
}

/// Leaves guesses and unfinished work in the tables.
fn fill_with_guesses(searcher: &mut Searcher, board: Board, rng: &mut Rng) {
    let limits = match rng.u32(..4) {
        0 => Limits::default().depth(rng.u32(1..8)),
        1 => Limits::default().confidence(rng.u8(..68)),
        2 => Limits::default().nodes(rng.u64(1..20_000)),
        _ => return,
    };
    searcher.run(board, &limits);
}

/// Cuts a search short, and carries on from its checkpoint with empty tables.
fn check_resumed(searcher: &mut Searcher, board: Board, discs: i32, rng: &mut Rng) {
    let cut_short = match rng.u32(..3) {
        0 => Limits::default().confidence(rng.u8(..=100)),
        1 => Limits::default().win_loss_draw(),
        _ => Limits::default().nodes(rng.u64(1..50_000)),
    };
    let mut checkpoint = None;
    let keep = |watch: &Watch| {
        while watch.wait(Duration::MAX) {}
        checkpoint = Some(Checkpoint::from_bytes(&watch.checkpoint().to_bytes()).unwrap());
    };
    searcher.search_watched(board, &cut_short, &Stop::new(), None, keep).unwrap();
    searcher.clear();
    let (limits, stop) = (Limits::default(), Stop::new());
    let report =
        searcher.search_watched(board, &limits, &stop, checkpoint.as_ref(), |_| {}).unwrap();
    assert!(report.is_exact() && report.score() == Score::from_discs(discs), "{board:?}");
    check_line(board, &report.lines[0]);
}

/// An engine that takes its shallow searches to be free of error, so that it often predicts wrongly.
fn rash_engine() -> Engine {
    let file = Weights::built_in().unwrap().to_bytes();
    let (header, body) = file.split_at(Format::HEADER_LEN);
    let mut fields = Fields(body);
    let mut blocks = [(); 3].map(|()| fields.block().unwrap().to_vec());
    blocks[2].fill(0);
    let file = [header.to_vec(), blocks.map(|block| binary::block(&block)).concat()].concat();
    let weights = outflank_core::Weights::from_bytes(&file).unwrap();
    Engine::new(&Options::default().threads(1).hash_mb(1).loaded_weights(weights)).unwrap()
}

/// Shares a proof out, has `searcher` solve its problems, and returns the number of rounds.
fn check_shared(
    predictor: &mut Engine,
    searcher: &mut Searcher,
    board: Board,
    discs: i32,
    shards: u32,
) -> usize {
    let position = Position::from_bitboards(board.mover, board.opponent, Color::Black).unwrap();
    let mut proof = SharedProof::new(position, shards);
    let mut answers = Answers::default();
    loop {
        if let Progress::Solved { best, score } = proof.advance(predictor, &answers).unwrap() {
            assert_eq!(score.get(), discs, "{board:?}");
            assert_eq!(best.is_none(), board.is_over());
            let reply = best.map(|best| oracle(board.play_unchecked(best), -discs, 1 - discs));
            assert!(reply.is_none_or(|reply| reply == -discs), "{board:?}: {best:?}");
            return proof.rounds().len();
        }
        proof = SharedProof::from_bytes(&proof.to_bytes()).unwrap();
        let known = proof.proven(&answers).unwrap();
        assert!((known.lower.get()..=known.upper.get()).contains(&discs), "{board:?}");
        for problem in proof.rounds().last().unwrap() {
            let (lower, upper) = problem.window();
            let limits = Limits::default().window(lower.score(), upper.score());
            let report = searcher.run(problem.position.board, &limits);
            assert!(report.is_proven());
            answers.add(problem.position, report.score().whole(), report.lines[0].bound);
        }
    }
}

/// `OUTFLANK_PROOFS` sets the number of positions, for a long run.
#[test]
fn proofs_agree_with_plain_alpha_beta() {
    let count = std::env::var("OUTFLANK_PROOFS").map_or(1500, |count| count.parse().unwrap());
    let fastest = AnyKernel::fastest();
    let mut rng = Rng::with_seed(1);
    let mut kernels = AnyKernel::available().into_iter().cycle();
    let mut next = || kernels.next().unwrap();
    let setups = [
        (1, 64, fastest),
        (1, 1 << 30, next()),
        (2, 4096, next()),
        (3, 1 << 20, next()),
        (8, 1 << 16, fastest),
        (32, 1 << 24, fastest),
    ];
    let mut searchers =
        setups.map(|(threads, hash_bytes, kernel)| searcher(threads, hash_bytes, kernel));
    let mut predictor = rash_engine();
    let mut most_rounds = 0;
    for number in 0..count {
        // Most positions are small, so that many can be checked. The larger ones reach the table,
        // ProbCut and the splits.
        let empties = match number % 200 {
            0 => 16,
            1..4 => 14,
            4..30 => rng.u32(12..=13),
            _ => rng.u32(0..12),
        };
        let board = Board::START.random_walk(empties, &mut rng);
        let discs = oracle(board, -65, 65);
        let searcher = &mut searchers[rng.usize(2 * usize::from(empties > 13)..setups.len())];
        for symmetry in
            Symmetry::all().filter(|_| number % 10 == 0).chain([Symmetry::numbered(rng.u8(..))])
        {
            fill_with_guesses(searcher, symmetry.board(board), &mut rng);
            if rng.bool() {
                check_window(searcher, symmetry.board(board), discs, &mut rng);
            }
            check_proof(searcher, symmetry.board(board), discs);
        }
        searcher.clear();
        check_resumed(searcher, board, discs, &mut rng);
        let rounds = check_shared(&mut predictor, searcher, board, discs, rng.u32(1..5));
        most_rounds = most_rounds.max(rounds);
    }
    assert!(most_rounds > 2, "no prediction has failed twice");
}

#[test]
fn a_resumed_proof_does_not_repeat_its_work() {
    let mut searcher = searcher(1, 1 << 24, AnyKernel::fastest());
    let board = Board::START.random_walk(20, &mut Rng::with_seed(7));
    let (limits, stop) = (Limits::default(), Stop::new());
    let mut checkpoint = None;
    let keep = |watch: &Watch| {
        while watch.wait(Duration::MAX) {}
        checkpoint = Some(watch.checkpoint());
    };
    let first = searcher.search_watched(board, &limits, &stop, None, keep).unwrap();
    searcher.clear();
    let again =
        searcher.search_watched(board, &limits, &stop, checkpoint.as_ref(), |_| {}).unwrap();
    // The second count includes the first.
    assert!(again.nodes > first.nodes && again.nodes - first.nodes < first.nodes / 50);
    let other = board.play_unchecked(again.best_move().unwrap());
    assert!(searcher.search_watched(other, &limits, &stop, checkpoint.as_ref(), |_| {}).is_err());
}

#[test]
fn answers_that_contradict_each_other_prove_nothing() {
    let board = Board::START.random_walk(10, &mut Rng::with_seed(8));
    let position = Position::from_bitboards(board.mover, board.opponent, Color::Black).unwrap();
    let (mut proof, mut answers) = (SharedProof::new(position, 1), Answers::default());
    let mut engine = Engine::new(&Options::default().hash_mb(1)).unwrap();
    assert_eq!(proof.advance(&mut engine, &answers).unwrap(), Progress::Unsolved);
    let problem = proof.rounds()[0][0];
    answers.add(problem.position, problem.window().0, Bound::AtMost);
    answers.add(problem.position, problem.window().1, Bound::AtLeast);
    assert!(proof.advance(&mut engine, &answers).unwrap_err().to_string().contains("contradict"));
}

#[test]
fn threads_in_lockstep_prove_the_same_score_and_always_take_the_same_time() {
    let board = Board::START.random_walk(19, &mut Rng::with_seed(9));
    let [one, eight, again] = [1, 8, 8].map(|threads| {
        let mut searcher = searcher(threads, 1 << 24, AnyKernel::fastest());
        let (report, time) = searcher.search_in_lockstep(board, &Limits::default());
        assert!(report.is_exact() && report.nodes <= time * threads as u64);
        (report.score(), report.nodes, time)
    });
    assert_eq!((one.0, one.1), (eight.0, one.2));
    assert!(eight == again && eight.2 < one.2 / 2, "{one:?} {eight:?} {again:?}");
}

#[test]
fn many_threads_prove_what_one_does() {
    let mut rng = Rng::with_seed(2);
    let mut searchers = [(1, 1 << 24), (2, 1 << 10), (5, 1 << 24), (32, 1 << 20)]
        .map(|(threads, bytes)| searcher(threads, bytes, AnyKernel::fastest()));
    for _ in 0..12 {
        let board = Board::START.random_walk(18, &mut rng);
        let discs = searchers[0].run(board, &Limits::default()).score().rounded();
        for searcher in &mut searchers[1..] {
            fill_with_guesses(searcher, board, &mut rng);
            check_proof(searcher, board, discs);
        }
    }
}

#[test]
fn several_lines_and_windows_agree_with_plain_alpha_beta() {
    let mut searcher = searcher(2, 1 << 20, AnyKernel::fastest());
    let mut rng = Rng::with_seed(3);
    for _ in 0..100 {
        let board = Board::START.random_walk(rng.u32(1..=12), &mut rng);
        let discs = oracle(board, -65, 65);
        let outcome = searcher.run(board, &Limits::default().win_loss_draw());
        assert!(outcome.is_proven() && outcome.score().0.signum() == discs.signum());
        assert!(
            outcome.score().rounded().abs() <= discs.abs() && (outcome.is_exact() || discs != 0)
        );

        let report = searcher.run(board, &Limits::default().lines(64));
        assert_eq!(report.lines.len(), board.legal_moves().count().max(1));
        for line in report.lines.iter().filter(|line| !line.moves.is_empty()) {
            assert_eq!(line.score.rounded(), -oracle(board.play_unchecked(line.moves[0]), -65, 65));
            check_line(board, line);
        }
    }
}

#[test]
fn an_unpruned_midgame_search_is_minimax_over_the_evaluation() {
    fn minimax(searcher: &mut Searcher, board: Board, depth: u32) -> Score {
        let moves: Vec<Move> = board.legal_moves().filter(|_| depth > 0).collect();
        let values = moves.into_iter().map(|played| {
            -minimax(
                searcher,
                board.play_unchecked(played),
                depth - u32::from(played != Move::Pass),
            )
        });
        values.max().unwrap_or_else(|| searcher.evaluate(board))
    }
    let mut searcher = searcher(1, 1 << 20, AnyKernel::fastest());
    let mut rng = Rng::with_seed(4);
    for _ in 0..40 {
        let board = Board::START.random_walk(rng.u32(6..56), &mut rng);
        let depth = rng.u32(1..=4);
        searcher.clear();
        let report = searcher.run(board, &Limits::default().depth(depth).midgame_confidence(100));
        assert_eq!(report.score(), minimax(&mut searcher, board, depth));
    }
}

#[test]
fn threads_that_share_their_estimates_find_the_same_unpruned_score() {
    // With this tuning, the moves are ordered by searches that are deep enough to be shared.
    let options = Options::default().hash_mb(4).tuning("estimate_from=5".parse().unwrap());
    let limits = Limits::default().depth(9).midgame_confidence(100);
    let mut rng = Rng::with_seed(6);
    let [mut one, mut many] = [1, 6]
        .map(|threads| Searcher::new(&Setup { threads, ..options.setup().unwrap() }).unwrap());
    for _ in 0..5 {
        let board = Board::START.random_walk(rng.u32(24..44), &mut rng);
        let score = one.run(board, &limits).score();
        many.clear();
        assert_eq!(many.search_in_lockstep(board, &limits).0.score(), score);
        many.clear();
        assert_eq!(many.run(board, &limits).score(), score);
    }
}

#[test]
fn a_search_that_is_cut_short_has_a_legal_move_and_claims_no_proof() {
    let mut searcher = searcher(3, 1 << 20, AnyKernel::fastest());
    let mut rng = Rng::with_seed(5);
    let stopped = Stop::new();
    stopped.stop();
    for _ in 0..60 {
        let board = Board::START.random_walk(rng.u32(30..60), &mut rng);
        let reports = [
            searcher.search(board, &Limits::default(), &stopped, &mut |_| {}),
            searcher.run(board, &Limits::default().nodes(rng.u64(1..50_000))),
            searcher.run(board, &Limits::default().time(Duration::ZERO)),
        ];
        for report in reports.into_iter().filter(|_| !board.is_over()) {
            assert!(board.legal_moves().any(|played| Some(played) == report.best_move()));
            assert!(!report.is_proven() && report.score().0.abs() <= 64 * Score::DISC);
        }
    }
}

#[test]
fn scores_stay_on_the_scale_in_lopsided_positions() {
    let mut searcher = searcher(1, 1 << 20, AnyKernel::fastest());
    let mut rng = Rng::with_seed(6);
    for _ in 0..300 {
        let occupied = !Board::START.random_walk(rng.u32(8..30), &mut rng).empty_squares();
        let few = occupied & rng.u64(..) & rng.u64(..) & rng.u64(..) & rng.u64(..);
        for board in [
            Board { mover: few, opponent: occupied ^ few },
            Board { mover: occupied ^ few, opponent: few },
        ] {
            let report = searcher.run(board, &Limits::default().depth(rng.u32(2..7)));
            assert!(report.score().0.abs() <= 64 * Score::DISC, "{board:?}");
        }
    }
}
