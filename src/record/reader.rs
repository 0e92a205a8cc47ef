//! Splits an input into records, telling each one's format from how it starts.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use super::lines::{self, Input, LONGEST, Lines};
use super::notation::to_ascii;
use super::tree::{self, Scanner};
use super::{Record, ggf, json, pgn, sgf, transcript, wthor};
use crate::error::{At, Result, bail, error, excerpt};

/// Lines of prose that may come before the first record.
const TITLE_LINES: u32 = 5;

/// A record, or the reason why it could not be read, with its place in front.
pub(crate) struct Entry {
    /// Its number in its input, from 1.
    pub(crate) number: u64,
    pub(crate) record: Result<Record>,
}

enum Content {
    Text(Box<Text>),
    Wthor(wthor::Games),
    Ended,
}

pub(crate) struct Reader {
    /// The input's name for messages, with its separator.
    prefix: String,
    content: Content,
    count: u64,
}

impl Reader {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let name = path.display();
        Self::new(Box::new(File::open(path).at(&name)?), format!("{name}: "), Some(path)).at(&name)
    }

    pub(crate) fn of_stdin() -> Result<Self> {
        let mut reader = Self::new(Box::new(std::io::stdin()), "standard input: ".into(), None)
            .at("standard input")?;
        if let Content::Text(text) = &mut reader.content {
            text.interactive = true;
        }
        Ok(reader)
    }

    pub(crate) fn of_text(text: &str) -> Self {
        let lines = Lines::new(Box::new(Cursor::new(text.to_owned())), None);
        Self { prefix: String::new(), content: Content::Text(Text::new(lines)), count: 0 }
    }

    /// Whether `text` looks like a record, good or bad, rather than the name of a missing file.
    pub(crate) fn recognises(text: &str) -> bool {
        let is_record = |line: &str| {
            tree::start(line).is_some()
                || is_tag(line)
                || line.starts_with('{')
                || !transcript::is_title(&to_ascii(line))
        };
        text.lines().any(is_record)
    }

    pub(crate) fn new(mut input: Input, prefix: String, path: Option<&Path>) -> Result<Self> {
        // Read no more than it takes to decide: a script may be waiting for our answer.
        let mut start = Vec::new();
        input.by_ref().take(2).read_to_end(&mut start)?;
        if start.iter().any(|byte| !byte.is_ascii_graphic())
            || start.first().is_some_and(|&byte| byte <= 21)
        {
            input.by_ref().take(6).read_to_end(&mut start)?;
        }
        let (is_wthor, utf_16) = (wthor::is_header(&start), lines::utf_16(&start));
        let input = Box::new(Cursor::new(start).chain(input));
        let content = match is_wthor
            && utf_16.is_none_or(|_| {
                path.is_some_and(|path| {
                    path.extension().is_some_and(|found| found.eq_ignore_ascii_case("wtb"))
                })
            }) {
            true => Content::Wthor(wthor::Games::new(input, path)?),
            false => Content::Text(Text::new(Lines::new(input, utf_16))),
        };
        Ok(Self { prefix, content, count: 0 })
    }
}

impl Iterator for Reader {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        // The outer error ends the input, and the inner one only spoils a record.
        let (next, line) = match &mut self.content {
            Content::Ended => return None,
            Content::Wthor(games) => (games.next(), None),
            Content::Text(text) => (text.next(), Some(text.first_line)),
        };
        if !matches!(next, Ok(Some(_))) {
            self.content = Content::Ended;
        }
        let record = next.unwrap_or_else(|fatal| Some(Err(fatal)))?;
        self.count += 1;
        let record = record.map_err(|cause| {
            let line = line.map(|line| format!("line {line}, ")).unwrap_or_default();
            cause.at(format_args!("{}{line}game {}", self.prefix, self.count))
        });
        Some(Entry { number: self.count, record })
    }
}

struct Text {
    lines: Lines,
    /// The line on which the latest record began.
    first_line: u64,
    /// A line that holds several games, and where the next of them starts.
    shared_line: (String, usize),
    /// The first title, while no record has followed it.
    title: Option<(u64, String)>,
    titles_left: u32,
    /// Whether the next line may not come until this one is answered.
    interactive: bool,
}

fn is_blank(line: &str) -> bool {
    let text = line.trim_start_matches(|c: char| c.is_whitespace() || ",;\"".contains(c));
    text.is_empty() || text.starts_with(['%', '#', '％', '＃']) || text.starts_with("//")
}

fn is_tag(line: &str) -> bool {
    line.trim_start().starts_with('[')
}

impl Text {
    fn new(lines: Lines) -> Box<Self> {
        Box::new(Self {
            lines,
            first_line: 0,
            shared_line: Default::default(),
            title: None,
            titles_left: TITLE_LINES,
            interactive: false,
        })
    }

    fn next(&mut self) -> Result<Option<Result<Record>>> {
        loop {
            let (mut line, mut from) = std::mem::take(&mut self.shared_line);
            if line.is_empty() {
                self.first_line = self.lines.number + 1;
                let Some(next) = self.lines.next()? else { return self.end() };
                (line, from) = (next, 0);
            }
            let text = &line[from..];
            if is_blank(text) {
                continue;
            }
            if text.contains('\0') && tree::start(text).is_none() {
                bail!("this is not a text file, nor a WTHOR file of games");
            }
            let record = if let Some(game) = tree::start(text) {
                let from = line.len() - game.len();
                self.read_tree(line, from)?
            } else if is_tag(text) {
                self.read_pgn(text.to_owned())?
            } else if text.trim_start().starts_with("{\"") {
                json::read(text)
            } else if self.titles_left > 0 && transcript::is_title(&to_ascii(text)) && !is_row(text)
            {
                log::warn!("line {} is taken as a title: {}", self.first_line, excerpt(text));
                self.titles_left -= 1;
                self.title.get_or_insert((self.first_line, excerpt(text)));
                continue;
            } else {
                self.read_transcript(&to_ascii(text))?
            };
            (self.title, self.titles_left) = (None, 0);
            return Ok(Some(record));
        }
    }

    fn end(&mut self) -> Result<Option<Result<Record>>> {
        let Some((line, title)) = self.title.take() else { return Ok(None) };
        self.first_line = line;
        bail!("{title} is not a game or a position in any format that Outflank reads");
    }

    fn read_tree(&mut self, mut line: String, mut from: usize) -> Result<Result<Record>> {
        let (mut scanner, mut game) = (Scanner::new(&line[from..]), String::new());
        loop {
            if let Some(len) = scanner.scan(&line[from..])? {
                game += &line[from..from + len];
                self.shared_line = (line, from + len);
                break;
            }
            append(&mut game, &line[from..])?;
            match self.lines.next()? {
                Some(next) if !scanner.is_overtaken_by(&next) => (line, from) = (next, 0),
                next => {
                    next.into_iter().for_each(|next| self.lines.put_back(next));
                    return Ok(Err(error!(
                        "the game is cut short: its closing parenthesis is missing"
                    )));
                }
            }
        }
        Ok(tree::main_line(&game).and_then(|properties| {
            match tree::is_ggf(&game) || tree::find(&properties, "BO").is_some() {
                true => ggf::from_properties(&properties),
                false => sgf::from_properties(&properties),
            }
        }))
    }

    fn read_pgn(&mut self, first: String) -> Result<Result<Record>> {
        let (mut record, mut moves, mut fault) = (Record::default(), String::new(), None);
        let (mut next, mut in_comment, mut has_moves) = (Some(first), false, false);
        while let Some(line) = next {
            let mut text = line.as_str();
            if is_tag(text) && !in_comment {
                if has_moves {
                    self.lines.put_back(line);
                    break;
                }
                text = pgn::read_tags(&mut record, text).unwrap_or_else(|cause| {
                    fault.get_or_insert(cause);
                    ""
                });
            }
            has_moves |= !is_blank(text);
            if in_comment || !is_blank(text) {
                in_comment =
                    text.rfind(['{', '}']).map_or(in_comment, |at| text[at..].starts_with('{'));
                append(&mut moves, text)?;
            }
            next = self.lines.next()?;
            // No comment runs on into the next game.
            in_comment &= !next.as_ref().is_some_and(|line| line.starts_with("[Event "));
        }
        Ok(fault.map_or_else(|| pgn::read_moves(&mut record, &moves), Err).map(|()| record))
    }

    /// One line, and those after it that hold the rest of its board or its moves.
    fn read_transcript(&mut self, first: &str) -> Result<Result<Record>> {
        let mut text = first.to_owned();
        for rows in 1..=8 {
            if !is_row(first) || transcript::board_symbols(&text) != 8 * rows {
                break;
            }
            match self.lines.next()? {
                Some(line) if rows == 8 || transcript::board_symbols(&to_ascii(&line)) <= 9 => {
                    append(&mut text, &to_ascii(&line))?
                }
                Some(line) => self.lines.put_back(line),
                None => break,
            }
        }
        let mut record = match transcript::read(&text) {
            Ok(record) => record,
            fault => return Ok(fault),
        };
        let may_wait = !self.interactive || first.trim_start().starts_with("1.");
        while may_wait
            && !record.game.moves().is_empty()
            && !record.game.position().is_over()
            && let Some(line) = self.lines.next()?
        {
            match transcript::continued(&record, &to_ascii(&line)) {
                Some(longer) => record = longer,
                None if is_blank(&line) => {}
                None => {
                    self.lines.put_back(line);
                    break;
                }
            }
        }
        Ok(Ok(record))
    }
}

/// Whether the line is one row of a board.
fn is_row(line: &str) -> bool {
    transcript::board_symbols(line) == 8 && line.chars().filter(|c| !c.is_whitespace()).count() == 8
}

fn append(record: &mut String, line: &str) -> Result<()> {
    if record.len() + line.len() > LONGEST {
        bail!("the record is longer than the limit of {} MB", LONGEST >> 20);
    }
    record.extend([line, "\n"]);
    Ok(())
}
