//! NBoard lines into commands.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit1, i32 as integer, space0, space1, u32 as whole};
use nom::combinator::{all_consuming, opt, rest, value};
use nom::number::complete::double;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::record::notation::any_move;
use crate::rules::Move;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Command<'a> {
    Hello,
    SetGame(&'a str),
    SetDepth(u32),
    /// In hundredths of a disc.
    SetContempt(i32),
    /// A move, and the seconds that it took.
    Move(Move, f64),
    Ping(&'a str),
    Go,
    Hint(u32),
    Analyze,
    Learn,
    Quit,
}

fn timed_move(input: &str) -> IResult<&str, Command<'_>> {
    let field = || opt(preceded(char('/'), opt(double)));
    let seconds = |time: Option<Option<f64>>| {
        time.flatten().filter(|time| (0.0..1e9).contains(time)).unwrap_or(0.0)
    };
    (any_move, field(), field())
        .map(|(played, _, time)| Command::Move(played, seconds(time)))
        .parse(input)
}

/// The command in a line. The protocol says to ignore all other lines.
pub(crate) fn parse(line: &str) -> Option<Command<'_>> {
    let key = |name| (tag(name), space1);
    let setting = alt((
        preceded(key("game"), rest).map(Command::SetGame),
        preceded(key("depth"), whole).map(Command::SetDepth),
        preceded(key("contempt"), integer).map(Command::SetContempt),
    ));
    let command = alt((
        value(Command::Hello, (key("nboard"), digit1)),
        preceded(key("set"), setting),
        preceded(key("move"), timed_move),
        preceded(key("ping"), digit1).map(Command::Ping),
        value(Command::Ping("0"), tag("ping")),
        preceded(key("hint"), whole).map(Command::Hint),
        value(Command::Go, tag("go")),
        value(Command::Analyze, tag("analyze")),
        value(Command::Learn, tag("learn")),
        value(Command::Quit, tag("quit")),
    ));
    all_consuming(delimited(space0, command, space0)).parse(line).ok().map(|(_, command)| command)
}
