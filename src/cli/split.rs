//! `outflank split`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, value_parser};
use outflank_core::error::{Result, bail};
use outflank_core::shared_proof::{Answers, Bounds, MOST_SHARDS, Progress, SharedProof};
use outflank_service::rows::positions::{self, Pick};
use serde_json::json;

use super::options::{EngineArgs, ReadArgs};
use super::{Outcome, print};
use crate::analysis::input;
use crate::analysis::proof_folder::ProofFolder;
use crate::{Discs, Engine, Move, Position};

const USUAL_SHARDS: u32 = 16;

#[derive(Args)]
pub(super) struct SplitArgs {
    /// A file in any format, or a transcript or board string itself. It must hold one position
    #[arg(value_name = "INPUT")]
    input: OsString,
    #[command(flatten)]
    read: ReadArgs,
    /// Of a game, take the position with N empty squares [default: its last]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=64))]
    empties: Option<u32>,
    /// The folder for the problems and their answers
    #[arg(long, value_name = "FOLDER")]
    folder: PathBuf,
    /// Divide each round among N machines [default: 16]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MOST_SHARDS.into()))]
    shards: Option<u32>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

/// The nodes that the shards have taken.
#[derive(Default)]
struct Work {
    in_all: u64,
    /// The sum of each round's slowest shard.
    slowest: u64,
}

pub(super) fn run(args: SplitArgs) -> Result<Outcome> {
    let position = args.position()?;
    let mut folder = ProofFolder::open(&args.folder)?;
    let mut proof = args.proof(&folder, position)?;
    let mut answers = Answers::default();
    let mut work = Work::default();
    for (round, problems) in (1..).zip(proof.rounds()) {
        if round == proof.rounds().len() && !folder.has_parts(round)? {
            return args.ask_for_round(&folder, &proof, &answers);
        }
        let nodes = folder.read_round(round, problems, proof.shards() as usize, &mut answers)?;
        work.in_all = nodes.iter().copied().fold(work.in_all, u64::saturating_add);
        work.slowest = work.slowest.saturating_add(nodes.into_iter().max().unwrap_or_default());
    }
    let progress = proof.advance(&mut Engine::new(&args.engine.options())?, &answers)?;
    folder.save(&proof)?;
    match progress {
        Progress::Solved { best, score } => args.print_result(&proof, best, score, &work),
        Progress::Unsolved => args.ask_for_round(&folder, &proof, &answers),
    }
}

impl SplitArgs {
    fn position(&self) -> Result<Position> {
        let mut sources = input::records(std::slice::from_ref(&self.input), self.read.options());
        let (Some(source), None) = (sources.next().transpose()?, sources.next()) else {
            bail!("{}: it must hold exactly one position or game", self.input.display());
        };
        let pick = self.empties.map_or(Pick::Last, Pick::Empties);
        Ok(positions::problems(source, pick).swap_remove(0)?.position)
    }

    /// The proof in the folder, or a new one.
    fn proof(&self, folder: &ProofFolder, position: Position) -> Result<SharedProof> {
        let name = self.folder.display();
        match folder.read()? {
            None => Ok(SharedProof::new(position, self.shards.unwrap_or(USUAL_SHARDS))),
            Some(proof) if proof.root() != position => {
                bail!("{name}: it holds the proof of another position, {}", proof.root())
            }
            Some(proof) if self.shards.is_some_and(|shards| shards != proof.shards()) => {
                bail!("{name}: the proof was begun with --shards {}", proof.shards())
            }
            Some(proof) => Ok(proof),
        }
    }

    fn ask_for_round(
        &self,
        folder: &ProofFolder,
        proof: &SharedProof,
        answers: &Answers,
    ) -> Result<Outcome> {
        let round = proof.rounds().len();
        let problems = &proof.rounds()[round - 1];
        folder.write_problems(round, problems)?;
        let Bounds { lower, upper } = proof.proven(answers)?;
        let expected = proof.expected();
        let path = folder.problems_path(round);
        print(&if self.json {
            let fields = json!({
                "round": round,
                "exact": false,
                "file": path.to_string_lossy(),
                "problems": problems.len(),
                "shards": proof.shards(),
                "expected": expected.get(),
                "lower": lower.get(),
                "upper": upper.get(),
            });
            format!("{fields}\n")
        } else {
            let shards = proof.shards();
            let rows = folder.rows_path(round, "I");
            let [path, rows] = [path, rows].map(|it| quoted(&it.to_string_lossy()));
            format!(
                "The score is expected to be {expected}, and is proven to lie from {lower} to {upper}.\n\
                 Round {round} has {} problems. For each I from 1 to {shards}, run this on any machine:\n  \
                 outflank solve {path} --shard I/{shards} --json --resume --out {rows}\n\
                 Then run this command again.\n",
                problems.len()
            )
        })?;
        Ok(Outcome::Unfinished)
    }

    fn print_result(
        &self,
        proof: &SharedProof,
        best: Option<Move>,
        score: Discs,
        work: &Work,
    ) -> Result<Outcome> {
        let root = proof.root();
        let best = best.map(|played| played.to_string());
        let rounds = proof.rounds().len();
        let nodes = work.in_all.saturating_add(proof.nodes());
        print(&if self.json {
            let fields = json!({
                "empties": root.empties(),
                "move": best,
                "score": score.get(),
                "exact": true,
                "board": root.squares_text(['X', 'O', '-']),
                "side": root.side().to_string(),
                "rounds": rounds,
                "nodes": nodes,
                "prediction_nodes": proof.nodes(),
                "slowest_shard_nodes": work.slowest,
            });
            format!("{fields}\n")
        } else {
            format!(
                "{} {score}, exact\n\
                 Rounds: {rounds}. Nodes: {nodes} in all, {} in the predictions, {} in the slowest shards.\n",
                best.unwrap_or("(game over)".into()),
                proof.nodes(),
                work.slowest
            )
        })?;
        Ok(Outcome::Done)
    }
}

/// A path as one word of a shell's command.
fn quoted(path: &str) -> String {
    // On Windows a backslash escapes nothing, and a path cannot hold a double quote.
    if cfg!(windows) {
        return format!("\"{path}\"");
    }
    shlex::try_quote(path).map_or(path.into(), Into::into)
}
