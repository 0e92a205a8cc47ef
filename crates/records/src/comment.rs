//! Reads and writes comments, with the PGN commands in them that give a move's time and evaluation.

use nom::Parser;
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{alpha1, char};
use nom::sequence::delimited;
use outflank_core::notation::{decimal, seconds};

use crate::tree::{Annotation, Node};

impl Annotation {
    /// Adds a comment without the white space around it.
    pub(super) fn add_comment(&mut self, text: &str) {
        self.add_verbatim(text.trim());
    }

    pub(super) fn add_verbatim(&mut self, text: &str) {
        if !text.is_empty() && !self.comment.is_empty() {
            self.comment.push('\n');
        }
        self.comment += text;
    }
}

/// Adds a comment to a node, taking out `[%emt 0:00:12.5]`, `[%eval -2]` (for Black), `[%exact]`
/// and `[%exploring]`.
pub(super) fn read(node: &mut Node, mut text: &str) {
    let mut prose = String::new();
    while let Some(at) = text.find("[%") {
        prose += &text[..at];
        let argument = take_till(|c| c == '[' || c == ']');
        let parsed =
            delimited(tag::<_, _, ()>("[%"), (alpha1, argument), char(']')).parse(&text[at..]).ok();
        let sign = node.mover().pick(1.0, -1.0);
        let taken = parsed.and_then(|(rest, (name, value))| {
            match name {
                "emt" => node.annotation.seconds = Some(seconds(value)?),
                "eval" => node.annotation.evaluation = Some(sign * decimal(value)? + 0.0),
                "exact" if value.is_empty() => node.annotation.exact = true,
                "exploring" if value.is_empty() => node.annotation.exploring = true,
                _ => return None,
            }
            Some(rest)
        });
        prose += if taken.is_some() { "" } else { "[%" };
        text = taken.unwrap_or(&text[at + 2..]);
    }
    node.annotation.add_comment(&(prose + text));
}

pub(super) fn write(node: &Node, with_evaluation: bool) -> String {
    let Annotation { comment, evaluation, exact, exploring, seconds, .. } = &node.annotation;
    let evaluation = evaluation.filter(|_| with_evaluation).map(|discs| {
        // Adding zero turns -0 into 0.
        format!("[%eval {}]", node.mover().pick(discs, -discs) + 0.0)
    });
    let exact = exact.then(|| "[%exact]".to_owned());
    let exploring = exploring.then(|| "[%exploring]".to_owned());
    let time = seconds.map(|seconds| {
        let millis = (seconds * 1000.0).round() as u64;
        let minutes = millis / 60_000;
        let rest = (millis % 60_000) as f64 / 1000.0;
        let pad = if rest < 10.0 { "0" } else { "" };
        format!("[%emt {}:{:02}:{pad}{rest}]", minutes / 60, minutes % 60)
    });
    let prose = (!comment.is_empty()).then(|| printable_lines(comment));
    [evaluation, exact, exploring, time, prose].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub(super) fn printable_lines(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ")
}
