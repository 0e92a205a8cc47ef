//! The folder of a shared proof: its tree, the problems of each round, and the rows that answer them.
//!
//! The rows of all rounds are read again each time, so a result always rests on files that are there.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use outflank_core::binary::Format;
use outflank_core::error::{At, Result, bail};
use outflank_core::shared_proof::{Answers, Problem, SharedProof};
use outflank_records::files::{self, Destination, LockedFile};
use outflank_service::rows::windows;

/// The most bytes of the tree, and of one file of rows.
const LARGEST_FILE: usize = 1 << 30;
/// A message names at most this many shards.
const SHARDS_NAMED: usize = 20;

pub(crate) struct ProofFolder {
    path: PathBuf,
    /// It stays locked, so that two commands cannot both add a round.
    tree: LockedFile,
}

fn tree_path(folder: &Path) -> PathBuf {
    folder.join("tree")
}

impl ProofFolder {
    /// Makes the folder if it is missing.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        std::fs::create_dir_all(path).at(path.display())?;
        let is_tree = |path: &Path| SharedProof::begins(&files::head(path, Format::HEADER_LEN));
        let tree = Destination::new(tree_path(path)).remaking(is_tree).lock()?;
        Ok(Self { path: path.into(), tree })
    }

    /// The proof that has been begun here, if there is one.
    pub(crate) fn read(&self) -> Result<Option<SharedProof>> {
        let path = tree_path(&self.path);
        let bytes = files::read_limited(&path, LARGEST_FILE)?;
        (!bytes.is_empty()).then(|| SharedProof::from_bytes(&bytes)).transpose().at(path.display())
    }

    pub(crate) fn save(&mut self, proof: &SharedProof) -> Result<()> {
        self.tree.save(&proof.to_bytes())
    }

    /// The file of the problems of a round. Rounds count from 1.
    pub(crate) fn problems_path(&self, round: usize) -> PathBuf {
        self.path.join(format!("round-{round}.jsonl"))
    }

    /// The name that is suggested for the rows of a shard.
    pub(crate) fn rows_path(&self, round: usize, shard: &str) -> PathBuf {
        self.path.join(format!("round-{round}.{shard}.rows"))
    }

    /// Writes the problems of a round, unless they are there already.
    pub(crate) fn write_problems(&self, round: usize, problems: &[Problem]) -> Result<()> {
        let path = self.problems_path(round);
        let text: String = problems.iter().map(|it| format!("{}\n", windows::record(it))).collect();
        if files::head(&path, text.len() + 1) == text.as_bytes() {
            return Ok(());
        }
        Destination::new(path).save(text.as_bytes())
    }

    /// The files that hold rows of a round: `round-N.rows`, and any `round-N.*.rows`.
    fn parts(&self, round: usize) -> Result<BTreeSet<PathBuf>> {
        let mut parts = BTreeSet::new();
        for entry in std::fs::read_dir(&self.path).at(self.path.display())? {
            let entry = entry.at(self.path.display())?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with(&format!("round-{round}.")) && name.ends_with(".rows") {
                parts.insert(entry.path());
            }
        }
        Ok(parts)
    }

    /// Whether any shard of a round has started.
    pub(crate) fn has_parts(&self, round: usize) -> Result<bool> {
        Ok(!self.parts(round)?.is_empty())
    }

    /// Adds the rows of a round to `answers`, and returns the nodes of each shard. Fails unless
    /// every problem has an answer and every row is one.
    pub(crate) fn read_round(
        &self,
        round: usize,
        problems: &[Problem],
        shards: usize,
        answers: &mut Answers,
    ) -> Result<Vec<u64>> {
        let mut nodes = vec![None; problems.len()];
        for path in self.parts(round)? {
            let bytes = files::read_limited(&path, LARGEST_FILE)?;
            let text = String::from_utf8_lossy(&bytes);
            let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
            for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
                let place = format_args!("{}: line {number}", path.display());
                let answer = windows::answer(line, problems).at(place)?;
                answers.add(problems[answer.index].position, answer.score, answer.bound);
                nodes[answer.index] = Some(answer.nodes);
            }
        }
        let missing: Vec<_> = (0..problems.len()).filter(|&at| nodes[at].is_none()).collect();
        if !missing.is_empty() {
            let unfinished: BTreeSet<_> = missing.iter().map(|at| at % shards + 1).collect();
            let named: Vec<_> =
                unfinished.iter().take(SHARDS_NAMED).map(usize::to_string).collect();
            let more = if unfinished.len() > SHARDS_NAMED { " and more" } else { "" };
            bail!(
                "{}: {} of its {} problems have no answer; the unfinished shards are {}{more}",
                self.problems_path(round).display(),
                missing.len(),
                problems.len(),
                named.join(", ")
            );
        }
        let of_shard = |shard| nodes.iter().skip(shard).step_by(shards).flatten().copied();
        Ok((0..shards).map(|shard| of_shard(shard).fold(0, u64::saturating_add)).collect())
    }
}
