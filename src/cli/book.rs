//! `outflank book`.

mod archive;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use archive::{CoverageArgs, FollowArgs};
use clap::{Args, Subcommand};
use indicatif::ProgressBar;
use outflank_core::error::{Result, bail};
use outflank_service::rows::positions;

use super::options::{self, EngineArgs, ReadArgs};
use super::{Outcome, complain, note, print, progress, stop_on_signal};
use crate::analysis::input;
use crate::book::{self, Book, EditOptions, Editor, Lessons, Progress};
use crate::{Game, Options, Stop};

#[derive(Args)]
pub(super) struct BookArgs {
    #[command(subcommand)]
    action: Action,
    /// Look N moves ahead for the best move out of the book
    #[arg(long, global = true, default_value_t = book::DEFAULT_DEPTH, value_name = "N", value_parser = options::depth())]
    depth: u32,
    /// Replace a file that has content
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
        /// Grow only the lines after this transcript or board string [default: the start]
        #[arg(long, value_name = "POSITION")]
        from: Option<Game>,
    },
    /// Follow the sound lines of an archive to proofs, the most played first. The same command goes on after a stop
    #[command(after_help = "Example:\n  outflank book follow my.book games.pgn --time 3600")]
    Follow(FollowArgs),
    /// Mark all estimates as outdated, so that `follow` searches them again, as with new weights
    #[command(after_help = "Example:\n  outflank book expire my.book")]
    Expire {
        /// The book
        book: PathBuf,
    },
    /// Count the games of an archive that are in a book at a given move
    #[command(after_help = "Example:\n  outflank book coverage games.pgn --move 12")]
    Coverage(CoverageArgs),
    /// Learn the openings of games, each once, with their variations. The book is saved as it grows, and on Ctrl-C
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
    /// Write a copy that is a quarter of the size, without the counts of games
    #[command(after_help = "Example:\n  outflank book pack my.book --out small.book")]
    Pack {
        /// The book [default: the built-in one]
        book: Option<PathBuf>,
        /// The new file to write
        #[arg(long, value_name = "FILE")]
        out: PathBuf,
    },
    /// Convert a book of Edax's or Egaroucid's
    #[command(after_help = "Example:\n  outflank book import book.dat --out my.book")]
    Import {
        /// Edax's book.dat, or Egaroucid's .egbk3
        file: PathBuf,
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
    path.map_or_else(Book::built_in, options::open_book)
}

fn edit(path: &Path, options: &EditOptions) -> Result<Editor> {
    if options::is_built_in(path) {
        bail!(
            "the built-in book cannot be changed; copy it with `outflank book merge my.book built-in`, or write ./built-in for a file of that name"
        );
    }
    Editor::open(path, options)
}

pub(super) fn run(args: BookArgs) -> Result<Outcome> {
    let BookArgs { action, depth, force, engine } = args;
    let options = EditOptions::default().engine(engine.options()).depth(depth).force(force);
    match action {
        Action::Grow { book, time, size, from } => {
            let mut editor = edit(&book, &options)?;
            let stop = stop_on_signal()?;
            let root = from.unwrap_or_default().position();
            editor.grow_from(&root, size, time, &stop, watch(progress::bar("growing")))?;
            print_size(editor.positions())?;
            return Ok(outcome(&stop, Outcome::Done));
        }
        Action::Follow(args) => return follow(edit(&args.book, &options)?, &args),
        Action::Expire { book } => {
            let mut editor = edit(&book, &options)?;
            if editor.positions() == 0 {
                bail!("{}: there is no such book, or it is empty", book.display());
            }
            editor.expire()?;
            print(&format!("{} estimates are outdated\n", editor.outdated()))?;
        }
        Action::Coverage(args) => return archive::coverage(&open(args.book.as_deref())?, &args),
        Action::Add { book, inputs, read, plies } => {
            return add(edit(&book, &options)?, &inputs, read, plies);
        }
        Action::Merge { book, others } => {
            let mut editor = edit(&book, &options)?;
            let others =
                others.iter().map(|other| options::open_book(other)).collect::<Result<Vec<_>>>()?;
            let bar = progress::bar("searching");
            progress::without_end(&bar);
            editor.merge(&others, move |progress| bar.set_position(progress.searches))?;
            print_size(editor.positions())?;
        }
        Action::Show { position, book, json } => {
            show(&open(book.as_deref())?, &position.unwrap_or_default(), json)?
        }
        Action::Check { book } => return check(&open(book.as_deref())?, &engine.options()),
        Action::Import { file, out } => {
            let import = book::import(file, out, &options)?;
            if import.illegal_moves > 0 {
                log::warn!("{} illegal moves were left out", import.illegal_moves);
            }
            print_size(import.positions)?;
        }
        Action::Pack { book, out } => {
            let book = open(book.as_deref())?;
            book.pack(out, &options)?;
            print_size(book.positions())?;
        }
        Action::Export { book, out } => {
            let book = open(book.as_deref())?;
            book.export_edax(out, &options)?;
            print_size(book.positions())?;
        }
    }
    Ok(Outcome::Done)
}

fn print_size(positions: u64) -> Result<()> {
    print(&format!("{positions} positions\n"))
}

fn outcome(stop: &Stop, if_finished: Outcome) -> Outcome {
    if stop.is_stopped() { Outcome::Interrupted } else { if_finished }
}

/// Makes an observer that shows a job's progress. The bar disappears when the job drops it.
fn watch(bar: ProgressBar) -> impl FnMut(Progress) + Send {
    const STEPS: u64 = 1000;
    bar.set_length(STEPS);
    move |progress| {
        bar.set_position((STEPS as f64 * progress.share) as u64);
        bar.set_message(format!("{} positions", progress.positions));
    }
}

fn follow(mut editor: Editor, args: &FollowArgs) -> Result<Outcome> {
    let (popularity, if_finished) = args.games.popularity()?;
    let stop = stop_on_signal()?;
    editor.follow(&popularity, args.goal(), &stop, watch(progress::bar("following")))?;
    print_size(editor.positions())?;
    if editor.outdated() > 0 {
        note(&format!("{} estimates are still outdated", editor.outdated()));
    }
    Ok(outcome(&stop, if_finished))
}

fn add(mut editor: Editor, inputs: &[OsString], read: ReadArgs, plies: usize) -> Result<Outcome> {
    let mut lessons = Lessons::default();
    let mut flawed = false;
    for input in inputs.chunks(1) {
        let sources = input::records(input, read.options()).inspect(|source| {
            if let Err(cause) = source {
                complain(cause);
                flawed = true;
            }
        });
        lessons.add_input(sources.flatten().map(|source| source.record), plies);
    }
    let stop = stop_on_signal()?;
    let added = editor.add(&lessons, &stop, watch(progress::bar("learning")))?;
    print_size(editor.positions())?;
    if added.known > 0 {
        note(&format!("the book had {} of the {} games already", added.known, added.games));
    }
    if added.left > 0 {
        note(&format!("{} games are left: the same command adds them", added.left));
    }
    Ok(outcome(&stop, Outcome::flawed_if(flawed)))
}

fn check(book: &Book, options: &Options) -> Result<Outcome> {
    let faults = book.check(options)?;
    for fault in &faults {
        print(&format!("{fault}\n"))?;
    }
    let verdict = if faults.is_empty() {
        "all sound"
    } else {
        "to repair them, merge the book into a new one"
    };
    print(&format!("{} positions; {verdict}\n", book.positions()))?;
    Ok(Outcome::flawed_if(!faults.is_empty()))
}

fn show(book: &Book, game: &Game, json: bool) -> Result<()> {
    let choices = book.choices(&game.position())?;
    if json {
        for choice in &choices {
            print(&format!("{}\n", positions::book_move(choice)))?;
        }
        return Ok(());
    }
    if choices.is_empty() {
        return print("The position is not in the book.\n");
    }
    print("move   score depth  games\n")?;
    for choice in choices {
        let book::Choice { played, score, linked, depth, games, .. } = choice;
        let firmness = match (choice.is_drawn(), choice.firm) {
            (true, _) => "  drawn",
            (false, true) => "  firm",
            (false, false) => "",
        };
        let remark = if linked { "" } else { "  leaves the book" };
        print(&format!("{played:<4} {score:>7} {depth:>5} {games:>6}{firmness}{remark}\n"))?;
    }
    Ok(())
}
