//! A game's annotations and variations in our JSON. They are flat lists, because parsers of JSON
//! limit how deeply values may be nested.

use outflank_core::error::{At, Result, error};
use outflank_core::rules::Move;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::object::Object;
use crate::builder::Builder;
use crate::syntax::properties::{is_free_key, is_markup};
use crate::tree::{Annotation, NodeId, Tree};
use crate::warnings::Warnings;

#[derive(Serialize, Deserialize)]
struct Note {
    /// The number of the move in the game, from 1 and counting passes.
    #[serde(default)]
    ply: usize,
    #[serde(flatten)]
    annotation: Annotation,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
struct Variation {
    /// The line that this variation branches from: 0 for the game, or the number of an earlier
    /// variation, from 1.
    parent: usize,
    ply: usize,
    moves: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    annotations: Vec<Note>,
}

#[derive(Clone, Copy)]
struct Start {
    node: NodeId,
    ply: usize,
}

impl Start {
    const OF_GAME: Self = Self { node: Tree::ROOT, ply: 0 };

    fn node_at(self, ply: usize, tree: &Tree) -> Option<NodeId> {
        tree.line(self.node).nth(ply.checked_sub(self.ply)?)
    }
}

#[derive(Serialize)]
pub(super) struct Annotations {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    annotations: Vec<Note>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<Variation>,
}

impl Annotations {
    pub(super) fn of(tree: &Tree) -> Self {
        let mut starts = vec![(Start::OF_GAME, 0)];
        let mut lines = Vec::new();
        while let Some(&(Start { node, ply }, parent)) = starts.get(lines.len()) {
            let mut line = Variation { parent, ply, moves: Vec::new(), annotations: Vec::new() };
            for (ply, node) in (ply..).zip(tree.line(node).map(|id| &tree[id])) {
                line.moves.extend(node.played().map(|played| played.to_string()));
                for &node in node.children().iter().skip(1) {
                    starts.push((Start { node, ply: ply + 1 }, lines.len()));
                }
                if !node.annotation.is_empty() {
                    let annotation = node.annotation.clone();
                    line.annotations.push(Note { ply, annotation, unknown: Map::new() });
                }
            }
            lines.push(line);
        }
        Self { annotations: lines.remove(0).annotations, variations: lines }
    }
}

pub(super) fn read(
    object: &mut Object,
    builder: &mut Builder,
    warnings: &mut Warnings,
) -> Result<()> {
    let mut lines = vec![Start::OF_GAME];
    annotate(&mut builder.tree, Start::OF_GAME, take_list(object, "annotations")?, warnings)?;
    for (number, variation) in (1..).zip(take_list::<Variation>(object, "variations")?) {
        let place = format!("variation {number}");
        let start = add_variation(&variation, &lines, builder).at(&place)?;
        annotate(&mut builder.tree, start, variation.annotations, warnings).at(&place)?;
        lines.push(start);
    }
    Ok(())
}

fn add_variation(variation: &Variation, lines: &[Start], builder: &mut Builder) -> Result<Start> {
    let fork = || {
        let fork =
            lines.get(variation.parent)?.node_at(variation.ply.checked_sub(1)?, &builder.tree)?;
        (!builder.tree[fork].children().is_empty() && !variation.moves.is_empty()).then_some(fork)
    };
    builder.at = fork().ok_or_else(|| error!("it replaces no move of an earlier line"))?;
    let mut first = None;
    for name in &variation.moves {
        builder.play(None, name.parse::<Move>()?)?;
        first = first.or(Some(builder.at));
    }
    Ok(Start { node: first.unwrap_or(builder.at), ply: variation.ply })
}

/// Takes a list if its entries have a `ply`. Other programs may use the key in their own way.
fn take_list<T: DeserializeOwned>(object: &mut Object, key: &str) -> Result<Vec<T>> {
    let is_ours = object.0.get(key).is_some_and(|list| list[0].get("ply").is_some());
    Ok(if is_ours { object.take(key)?.unwrap_or_default() } else { Vec::new() })
}

pub(super) fn is_time(seconds: &f64) -> bool {
    const MOST_SECONDS: f64 = 1e9;
    (0.0..MOST_SECONDS).contains(seconds)
}

fn annotate(tree: &mut Tree, line: Start, notes: Vec<Note>, warnings: &mut Warnings) -> Result<()> {
    for Note { ply, annotation: new, unknown } in notes {
        let id =
            line.node_at(ply, tree).ok_or_else(|| error!("there is no ply {ply} to annotate"))?;
        let old = &mut tree[id].annotation;
        // Markup with a key such as `B` would turn into a move when it is written as SGF.
        let (markup, unfit): (Vec<_>, Vec<_>) =
            new.markup.into_iter().partition(|(key, values)| {
                !key.is_empty() && !values.is_empty() && (is_free_key(key) || is_markup(key))
            });
        // The board saves and reads a comment at each keystroke, so a space at its end must stay.
        old.add_verbatim(&new.comment);
        old.glyphs.extend(new.glyphs);
        old.markup.extend(markup);
        old.evaluation = old.evaluation.or(new.evaluation);
        old.exact |= new.exact;
        old.exploring |= new.exploring;
        old.seconds = old.seconds.or(new.seconds.filter(is_time));
        let is_kept = |new: Option<f64>, kept| new.is_none() || new == kept;
        if !unfit.is_empty()
            || !is_kept(new.evaluation, old.evaluation)
            || !is_kept(new.seconds, old.seconds)
        {
            warnings.lose(format_args!("a part of the annotations of ply {ply} is not kept"));
        }
        Object(unknown).report_rest(warnings);
    }
    Ok(())
}
