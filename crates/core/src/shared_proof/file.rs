//! The file that keeps a shared proof's tree and its rounds. It holds no proven score.

use super::{Bounds, MOST_SHARDS, Node, Problem, SharedProof};
use crate::binary::{Fields, Format};
use crate::error::{Result, bail, error};
use crate::rules::{Color, Discs, Move, Position, Square};

const FORMAT: Format = Format { name: "shared proof", magic: b"OFSHARED", version: 1 };
/// The numbers of a pass and of no move. Any other move has that of its square.
const PASS: u8 = 64;
const NO_MOVE: u8 = 65;

fn position_bytes(position: &Position) -> Vec<u8> {
    let side = u8::from(position.side == Color::White);
    [bytemuck::bytes_of(&position.bitboards()), &[side]].concat()
}

fn take_position(fields: &mut Fields) -> Result<Position> {
    let [mover, opponent] = fields.take::<[u64; 2]>()?;
    let side = if fields.take::<u8>()? == 0 { Color::Black } else { Color::White };
    let position = Position::from_bitboards(mover, opponent, side);
    position.ok_or_else(|| error!("the file is damaged: a square has two discs"))
}

fn take_discs(fields: &mut Fields) -> Result<Discs> {
    let discs = i32::from(fields.take::<i8>()?);
    if discs.abs() > 64 || discs % 2 != 0 {
        bail!("the file is damaged: {discs} is no final score");
    }
    Ok(Discs::new(discs))
}

fn take_node(fields: &mut Fields) -> Result<(Position, Node)> {
    let position = take_position(fields)?;
    let guessed = Bounds { lower: take_discs(fields)?, upper: take_discs(fields)? };
    let [number, is_expanded] = fields.take::<[u8; 2]>()?;
    let choice =
        Square::from_index(number).map(Move::Place).or((number == PASS).then_some(Move::Pass));
    if guessed.lower > guessed.upper || choice.is_some_and(|it| position.play(it).is_err()) {
        bail!("the file is damaged: no search has such a result");
    }
    Ok((position, Node { guessed, choice, is_expanded: is_expanded != 0 }))
}

/// Reads a count, and then so many items.
fn take_list<T>(fields: &mut Fields, take: fn(&mut Fields) -> Result<T>) -> Result<Vec<T>> {
    (0..fields.take::<u32>()?).map(|_| take(fields)).collect()
}

fn list(items: Vec<Vec<u8>>) -> Vec<u8> {
    [(items.len() as u32).to_le_bytes().to_vec(), items.concat()].concat()
}

impl SharedProof {
    /// Whether `bytes` are the start of such a file, of any version.
    pub fn begins(bytes: &[u8]) -> bool {
        FORMAT.begins(bytes)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let node = |(position, node): (&Position, &Node)| {
            let choice = node.choice.map_or(NO_MOVE, |it| it.square().map_or(PASS, Square::index));
            let [lower, upper] = [node.guessed.lower, node.guessed.upper].map(|it| it.get() as u8);
            [position_bytes(position), vec![lower, upper, choice, node.is_expanded.into()]].concat()
        };
        let mut nodes: Vec<_> = self.tree.iter().map(node).collect();
        nodes.sort();
        let problem =
            |it: &Problem| [position_bytes(&it.position), vec![it.target.get() as u8]].concat();
        let round = |problems: &Vec<Problem>| list(problems.iter().map(problem).collect());
        FORMAT.seal(&[
            &position_bytes(&self.root),
            &self.shards.to_le_bytes(),
            &self.nodes.to_le_bytes(),
            &self.predicted_cost.to_le_bytes(),
            &list(nodes),
            &list(self.rounds.iter().map(round).collect()),
        ])
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let fields = &mut FORMAT.unseal(bytes)?;
        let take_round = |fields: &mut Fields| {
            take_list(fields, |it| {
                Ok(Problem { position: take_position(it)?, target: take_discs(it)? })
            })
        };
        let proof = Self {
            root: take_position(fields)?,
            shards: fields.take()?,
            nodes: fields.take()?,
            predicted_cost: fields.take()?,
            tree: take_list(fields, take_node)?.into_iter().collect(),
            rounds: take_list(fields, take_round)?,
        };
        fields.finish()?;
        let is_cost = (0.0..f64::INFINITY).contains(&proof.predicted_cost);
        if !(1..=MOST_SHARDS).contains(&proof.shards) || proof.nodes > u64::MAX / 2 || !is_cost {
            bail!("the file is damaged: a count is out of range");
        }
        Ok(proof)
    }
}
