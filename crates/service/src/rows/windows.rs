//! Problems with a window, and the rows that answer them. A shared proof is made of these.

use outflank_core::error::{Error, Result, bail, error, excerpt};
use outflank_core::shared_proof::Problem;
use outflank_core::{Bound, Discs};
use serde_json::{Value, json};

use super::values::flatten;

/// The tag of a record, and the field of a row, that holds the window.
pub const TAG: &str = "window";
const BOUNDS: [(Bound, &str); 3] =
    [(Bound::Equal, "equal"), (Bound::AtLeast, "at least"), (Bound::AtMost, "at most")];
/// The fields on which a proof rests, and which the checksum covers.
const CHECKED: [&str; 7] = ["board", "side", TAG, "score", "bound", "confidence", "nodes"];

fn text((lower, upper): (Discs, Discs)) -> String {
    format!("{}..{}", lower.get(), upper.get())
}

pub(super) fn parse(text: &str) -> Result<(Discs, Discs)> {
    let discs = |end: &str| end.trim().parse().ok().filter(|it| (-64..=64).contains(it));
    match text.split_once("..").map(|(lower, upper)| (discs(lower), discs(upper))) {
        Some((Some(lower), Some(upper))) if lower < upper => {
            Ok((Discs::new(lower), Discs::new(upper)))
        }
        _ => bail!(
            "the window {} must be two rising scores from -64 to 64, such as -2..2",
            excerpt(text)
        ),
    }
}

fn checksum(row: &Value) -> String {
    let fields = CHECKED.map(|name| flatten(&row[name])).join(" ");
    format!("{:08x}", crc32fast::hash(fields.as_bytes()))
}

pub(super) fn add_fields(row: &mut Value, window: (Discs, Discs), bound: Bound) {
    row[TAG] = text(window).into();
    row["bound"] = BOUNDS.iter().find(|it| it.0 == bound).map(|it| it.1).into();
    row["checksum"] = checksum(row).into();
}

/// The record from which `solve` reads a problem.
pub fn record(problem: &Problem) -> Value {
    json!({
        "board": problem.position.squares_text(['X', 'O', '-']),
        "side": problem.position.side().to_string(),
        TAG: text(problem.window()),
    })
}

/// What a row says of one of the problems of a file.
pub struct Answer {
    /// The problem's place in its file, from 0.
    pub index: usize,
    pub score: Discs,
    pub bound: Bound,
    pub nodes: u64,
}

/// Reads a line of `solve --json`. Fails unless it is a whole and proven answer to one of `problems`.
pub fn answer(line: &str, problems: &[Problem]) -> Result<Answer> {
    let damaged = |cause| error!("it is damaged or cut short: {cause}");
    let row: Value = serde_json::from_str(line).map_err(|it| damaged(Error::new(it)))?;
    if row.get("checksum").is_none() {
        bail!("it is not an answer to a problem with a window");
    }
    if row["checksum"] != checksum(&row) {
        bail!("it is damaged: its checksum does not match");
    }
    let is_asked = |&index: &usize| {
        let asked = problems.get(index).map(record);
        asked.is_some_and(|asked| ["board", "side", TAG].iter().all(|&it| asked[it] == row[it]))
    };
    let index = row["index"].as_u64().and_then(|it| usize::try_from(it.checked_sub(1)?).ok());
    let Some(index) = index.filter(is_asked) else {
        bail!("it answers a problem of another proof or another round");
    };
    if row["confidence"] != 100 {
        bail!("it is not proven; solve its shard again without --confidence");
    }
    let score = row["score"].as_i64().filter(|it| (-64..=64).contains(it));
    let bound = BOUNDS.iter().find(|it| row["bound"] == it.1);
    match (score, bound, row["nodes"].as_u64()) {
        (Some(score), Some(&(bound, _)), Some(nodes)) => {
            Ok(Answer { index, score: Discs::new(score as i32), bound, nodes })
        }
        _ => bail!("it is damaged: it lacks a score, a bound or the nodes"),
    }
}
