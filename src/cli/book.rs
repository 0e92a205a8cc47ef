//! `outflank book`.

use std::ffi::OsString;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, Subcommand};
use indicatif::ProgressBar;

use super::options::{self, EngineArgs, ReadArgs};
use super::{Outcome, complain, note, print, progress, stop_on_signal};
use crate::analysis::{input, number};
use crate::book::{self, Book, Editor, Lesson, Lessons, edax};
use crate::error::{At, Result};
use crate::files::Destination;
use crate::rules::Game;
use crate::search::{Setup, Stop};

const SAVE_EVERY: Duration = Duration::from_secs(20);

#[derive(Args)]
pub(super) struct BookArgs {
    #[command(subcommand)]
    action: Action,
    /// Look N moves ahead for the best move out of the book
    #[arg(long, global = true, default_value_t = book::DEFAULT_DEPTH, value_name = "N", value_parser = options::depth())]
    depth: u32,
    /// Replace a file that would otherwise be refused
    #[arg(long, global = true)]
    force: bool,
    #[command(flatten)]
    engine: EngineArgs<true>,
}

#[derive(Subcommand)]
enum Action {
    /// Extend the soundest lines first. The book is saved as it grows, and on Ctrl-C
    #[command(after_help = "Example:\n  outflank book grow my.book --time 3600")]
    #[command(group = clap::ArgGroup::new("goal").required(true).multiple(true))]
    Grow {
        /// The book; it is started if it does not exist
        book: PathBuf,
        /// Stop after about this long
        #[arg(long, group = "goal", value_name = "SECONDS", value_parser = options::seconds)]
        time: Option<Duration>,
        /// Stop when the book has N positions
        #[arg(long, group = "goal", value_name = "N", alias = "positions")]
        size: Option<usize>,
    },
    /// Learn the openings of games, each once. The book is saved as it grows, and on Ctrl-C
    #[command(after_help = "Example:\n  outflank book add my.book games.pgn --plies 16")]
    Add {
        /// The book; it is started if it does not exist
        book: PathBuf,
        /// Files or folders in any format, `-` for standard input, or a transcript itself
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<OsString>,
        #[command(flatten)]
        read: ReadArgs,
        /// Learn the first N moves of each game
        #[arg(long, default_value_t = book::LEARNT_PLIES, value_name = "N")]
        plies: usize,
    },
    /// Print the moves and values at a position
    #[command(after_help = "Example:\n  outflank book show f5d6 --book my.book")]
    Show {
        /// A transcript or a board string [default: the start]
        position: Option<Game>,
        /// Use this opening book instead of the built-in one
        #[arg(long, value_name = "FILE")]
        book: Option<PathBuf>,
        /// Print one JSON object a line
        #[arg(long)]
        json: bool,
    },
    /// Add other books to a book; where they overlap, the deeper search stands
    #[command(after_help = "Example:\n  outflank book merge my.book theirs.book")]
    Merge {
        /// The book; it is started if it does not exist
        book: PathBuf,
        /// The books to add
        #[arg(required = true)]
        others: Vec<PathBuf>,
    },
    /// Read a whole book, and verify its checksums, moves and values
    #[command(after_help = "Example:\n  outflank book check my.book")]
    Check {
        /// The book [default: the built-in one]
        book: Option<PathBuf>,
    },
    /// Convert an Edax book
    #[command(after_help = "Example:\n  outflank book import book.dat --out my.book")]
    Import {
        /// Edax's book.dat
        edax_book: PathBuf,
        /// The new file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Write a book for Edax
    #[command(after_help = "Example:\n  outflank book export my.book --out book.dat")]
    Export {
        /// The book [default: the built-in one]
        book: Option<PathBuf>,
        /// The new file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
}

fn open(path: Option<&Path>) -> Result<Book> {
    path.map_or_else(Book::built_in, Book::open)
}

/// A book may be months of work, so a slip of the hand must not replace one.
fn require_new(destination: Destination<'_>, force: bool) -> Result<Destination<'_>> {
    let destination = destination.force(force).keep_if(true, "the file exists");
    destination.check().map(|()| destination)
}

pub(super) fn run(args: BookArgs) -> Result<Outcome> {
    let BookArgs { action, depth, force, engine } = args;
    let setup = engine.options().setup()?;
    match action {
        Action::Grow { book, time, size } => {
            return grow(
                Editor::open_or_start(&book, force)?,
                &setup,
                depth,
                time,
                size.unwrap_or(usize::MAX),
            );
        }
        Action::Add { book, inputs, read, plies } => {
            let (editor, mut flawed) = (Editor::open_or_start(&book, force)?, false);
            let mut lessons = Vec::new();
            for input in inputs.chunks(1) {
                let mut of_input = Lessons::default();
                for source in input::records(input, read.options()) {
                    let lesson = source.map(|source| of_input.of(source.record, plies));
                    flawed |=
                        lesson.map(|lesson| lessons.push(lesson)).inspect_err(complain).is_err();
                }
            }
            return match add(editor, &lessons, &setup, depth)? {
                Outcome::Done => Ok(Outcome::flawed_if(flawed)),
                other => Ok(other),
            };
        }
        Action::Merge { book, others } => {
            let mut editor = Editor::open_or_start(&book, force)?;
            for other in others {
                editor.merge(Book::open(&other)?.load()?);
            }
            finish(editor, &setup, depth)?;
        }
        Action::Show { position, book, json } => {
            show(&open(book.as_deref())?, &position.unwrap_or_default(), json)?
        }
        Action::Check { book } => {
            let graph = open(book.as_deref())?.load()?;
            let faults = Setup::pool(setup.threads)?.install(|| graph.faults());
            let lines: String = faults
                .iter()
                .map(|(fault, count)| format!("{count} positions {fault}\n"))
                .collect();
            let verdict = if faults.is_empty() {
                "all sound"
            } else {
                "to repair them, merge the book into a new one"
            };
            print(&format!("{lines}{} positions; {verdict}\n", graph.len()))?;
            return Ok(Outcome::flawed_if(!faults.is_empty()));
        }
        Action::Import { edax_book, out } => {
            let editor = Editor::with(&out, Some(force), || {
                require_new(Editor::destination(&out), force)?;
                import(&edax_book).at(edax_book.display())
            })?;
            editor.save()?;
            print(&format!("{} positions\n", editor.graph.len()))?;
        }
        Action::Export { book, out } => {
            let destination = require_new(Destination::new(out, &edax::KIND), force)?;
            let mut graph = open(book.as_deref())?.load()?;
            graph.complete(&setup, depth, &Stop::new(), &|| {})?;
            destination.write(|output| edax::write(&graph, output))?;
            print(&format!("{} positions\n", graph.len()))?;
        }
    }
    Ok(Outcome::Done)
}

fn import(path: &Path) -> Result<book::Graph> {
    let file = File::open(path)?;
    let len = file.metadata()?.len();
    let import = edax::read(BufReader::with_capacity(1 << 16, file), len)?;
    if import.illegal_leaves > 0 {
        note(&format!("warning: {} illegal moves were left out", import.illegal_leaves));
    }
    Ok(import.graph)
}

fn finish(mut editor: Editor, setup: &Setup, depth: u32) -> Result<()> {
    let bar = progress::bar("searching");
    progress::without_end(&bar);
    editor.complete(setup, depth, &Stop::new(), &|| bar.inc(1))?;
    bar.finish_and_clear();
    editor.save()?;
    print(&format!("{} positions\n", editor.graph.len()))
}

/// Completes the book after each round that `extend` adds, until that says there was no more.
/// A round is never cut off, so the book is whole whenever it is saved.
fn in_rounds(
    mut editor: Editor,
    setup: &Setup,
    depth: u32,
    bar: &ProgressBar,
    mut extend: impl FnMut(&mut Editor) -> bool,
) -> Result<Outcome> {
    let (stop, mut saved_at) = (stop_on_signal()?, Instant::now());
    while !stop.is_stopped() && extend(&mut editor) {
        editor.complete(setup, depth, &Stop::new(), &|| bar.tick())?;
        bar.set_message(format!("{} positions", editor.graph.len()));
        if saved_at.elapsed() >= SAVE_EVERY {
            editor.save()?;
            saved_at = Instant::now();
        }
    }
    bar.finish_and_clear();
    editor.save()?;
    print(&format!("{} positions\n", editor.graph.len()))?;
    Ok(if stop.is_stopped() { Outcome::Interrupted } else { Outcome::Done })
}

fn add(editor: Editor, lessons: &[Lesson], setup: &Setup, depth: u32) -> Result<Outcome> {
    let (bar, mut left, mut known) = (progress::bar("learning"), lessons.iter(), 0);
    bar.set_length(lessons.len() as u64);
    let outcome = in_rounds(editor, setup, depth, &bar, |editor| {
        let (before, mut new) = (left.len(), 0);
        bar.set_position((lessons.len() - before) as u64);
        while new < editor.round_len()
            && let Some(lesson) = left.next()
        {
            match editor.add_lesson(lesson) {
                Some(positions) => new += positions,
                None => known += 1,
            }
        }
        before > 0
    })?;
    if known > 0 {
        note(&format!("the book had {known} of the {} games already", lessons.len()));
    }
    if left.len() > 0 {
        note(&format!("{} games are left: the same command adds them", left.len()));
    }
    Ok(outcome)
}

fn grow(
    editor: Editor,
    setup: &Setup,
    depth: u32,
    time: Option<Duration>,
    size: usize,
) -> Result<Outcome> {
    let (bar, started, first_len) = (progress::bar("growing"), Instant::now(), editor.graph.len());
    bar.set_length(1000);
    in_rounds(editor, setup, depth, &bar, |editor| {
        let len = editor.graph.len();
        let by_size = (len - first_len) as f64 / size.saturating_sub(first_len).max(1) as f64;
        let by_time = time.map_or(0.0, |time| started.elapsed().div_duration_f64(time));
        bar.set_position((1000.0 * by_time.max(by_size)) as u64);
        time.is_none_or(|time| started.elapsed() < time)
            && editor.extend(editor.round_len().min(size.saturating_sub(len))) > 0
    })
}

fn show(book: &Book, game: &Game, json: bool) -> Result<()> {
    let choices = book.choices(game.position().board)?;
    if !json {
        print(if choices.is_empty() {
            "The position is not in the book.\n"
        } else {
            "move   score depth  games\n"
        })?;
    }
    for choice in choices {
        let book::Choice { played, score, linked, depth, games } = choice;
        print(&match json {
            true => format!(
                "{}\n",
                serde_json::json!({ "move": played.to_string(), "score": number(score), "depth": depth, "games": games, "in_book": linked })
            ),
            false => format!(
                "{played:<4} {score:>7} {depth:>5} {games:>6}{}\n",
                if linked { "" } else { "  leaves the book" }
            ),
        })?;
    }
    Ok(())
}
