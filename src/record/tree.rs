//! The syntax that GGF and SGF share: `KEY[value]` properties inside parentheses.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, tag_no_case, take_till};
use nom::character::complete::{alpha1, alphanumeric1, anychar, char, digit0, multispace0};
use nom::combinator::recognize;
use nom::multi::{many0_count, many1};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::error::{Result, bail, excerpt};

/// The deepest nesting of SGF variations.
const DEEPEST: usize = 10_000;

/// The text from the opening parenthesis, if a game starts here. Archives put a count before it.
pub(super) fn start(text: &str) -> Option<&str> {
    let (game, _) = (multispace0::<_, ()>, digit0, multispace0).parse(text).ok()?;
    let after = game.strip_prefix('(')?.trim_start();
    (after.is_empty() || after.starts_with(';')).then_some(game)
}

/// GGF names its game where SGF has a number, and knows no escapes.
pub(super) fn is_ggf(game: &str) -> bool {
    (tag::<_, _, ()>("(;"), multispace0, tag_no_case("GM["), alpha1).parse(game).is_ok()
}

/// Finds the end of a game in text that arrives piece by piece.
pub(super) struct Scanner {
    escapes: bool,
    depth: usize,
    in_value: bool,
    escaped: bool,
}

impl Scanner {
    pub(super) fn new(game: &str) -> Self {
        Self { escapes: !is_ggf(game), depth: 0, in_value: false, escaped: false }
    }

    /// How much of `piece` completes the game, if it does.
    pub(super) fn scan(&mut self, piece: &str) -> Result<Option<usize>> {
        for (at, byte) in piece.bytes().enumerate() {
            match byte {
                _ if self.escaped => self.escaped = false,
                b'\\' if self.in_value => self.escaped = self.escapes,
                b']' => self.in_value = false,
                _ if self.in_value => {}
                b'[' => self.in_value = true,
                b'(' if self.depth == DEEPEST => {
                    bail!("variations are nested beyond the limit of {DEEPEST}")
                }
                b'(' => self.depth += 1,
                b')' if self.depth <= 1 => return Ok(Some(at + 1)),
                b')' => self.depth -= 1,
                _ => {}
            }
        }
        self.escaped = false;
        Ok(None)
    }

    /// Whether `line` begins another game, which shows that this one was cut short.
    pub(super) fn is_overtaken_by(&self, line: &str) -> bool {
        start(line).is_some_and(|game| {
            is_ggf(game)
                || (!self.in_value && (game.starts_with("(;GM[") || game.starts_with("(;FF[")))
        })
    }
}

pub(super) struct Property<'a> {
    /// In upper case.
    pub(super) key: Cow<'a, str>,
    pub(super) values: Vec<Cow<'a, str>>,
}

fn value(escapes: bool) -> impl Fn(&str) -> IResult<&str, Cow<'_, str>> {
    move |input| {
        let open = (multispace0, char('['));
        if !escapes {
            return delimited(open, take_till(|c| c == ']'), char(']')).map(Cow::from).parse(input);
        }
        let text = recognize(many0_count(alt((is_not("\\]"), recognize((char('\\'), anychar))))));
        delimited(open, text, char(']')).map(unescape).parse(input)
    }
}

fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mut letters = text.chars();
    std::iter::from_fn(|| {
        letters.next().and_then(|c| if c == '\\' { letters.next() } else { Some(c) })
    })
    .collect()
}

/// The properties along the main line, which ends at the first closing parenthesis.
pub(super) fn main_line(game: &str) -> Result<Vec<Property<'_>>> {
    /// Far more than any game has, and few enough to hold.
    const MOST: usize = 100_000;
    let (mut rest, mut properties, escapes) = (game, Vec::new(), !is_ggf(game));
    if game.bytes().filter(|&byte| byte == b'[').count() > 10 * MOST {
        bail!("the game has more values than the limit of {}", 10 * MOST);
    }
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '(' || c == ';');
        if rest.starts_with(')') {
            return Ok(properties);
        }
        let Ok((after, (key, values))) =
            (preceded(multispace0, alphanumeric1), many1(value(escapes))).parse(rest)
        else {
            bail!(
                "expected a property such as B[f5], or the closing parenthesis, at {}",
                excerpt(rest)
            );
        };
        let key = if key.bytes().all(|byte| byte.is_ascii_uppercase()) {
            key.into()
        } else {
            key.to_ascii_uppercase().into()
        };
        properties.push(Property { key, values });
        rest = after;
    }
}

/// The first value of the first property with this key.
pub(super) fn find<'a>(properties: &'a [Property], key: &str) -> Option<&'a str> {
    Some(properties.iter().find(|property| property.key == key)?.values.first()?.as_ref())
}
