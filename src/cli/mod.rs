//! The command line: one thin file for each subcommand.

mod analyze;
mod book;
mod convert;
mod explore;
mod gui;
mod jobs;
mod logging;
mod long_solve;
mod options;
mod play;
mod progress;
mod referee;
mod repeats;
mod review;
mod season;
mod serve;
mod signals;
mod split;
mod train;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, value_parser};
use outflank_core::error::{Result, printable};

use self::logging::Audience;
use self::signals::stop_on_signal;
use crate::protocol::Dialect;
use crate::{Bench, Error, Kernel, Position};

/// An Othello (Reversi) engine. With no subcommand it speaks GTP, NBoard's protocol, Cassio's
/// or JSON lines, as the first line shows.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::ServeArgs,
}

const EXAMPLES: &str = "Examples:
  outflank gui
  outflank play
  outflank review f5d6c3d3c4f4f6f3e6e7
  echo genmove b | outflank

With no limit and no clock, a search takes about a second. Set RUST_LOG=info for diagnostics.";

#[derive(Subcommand)]
enum Command {
    /// Open a board in the browser: play, analyse, review, explore and practise
    #[command(after_help = "Examples:\n  outflank gui\n  outflank gui game.ggf --archive wthor/")]
    Gui(gui::GuiArgs),
    /// Play a game in the terminal
    #[command(
        after_help = "Examples:\n  outflank play --level 3 --color white\n  outflank play --resume"
    )]
    Play(play::PlayArgs),
    /// Prove the score and best line of positions
    #[command(
        after_help = "Examples:\n  outflank solve problems.obf\n  outflank solve games.pgn --empties 20 --json"
    )]
    Solve(analyze::SolveArgs),
    /// Divide the proof of one position into problems for many machines, and collect their answers
    #[command(after_help = "Example:\n  outflank split hard.obf --folder proof --shards 16")]
    Split(split::SplitArgs),
    /// Find the best move and the score of positions [default: one second each]
    #[command(
        alias = "analyse",
        after_help = "Example:\n  outflank analyze f5d6c3 --moves all --depth 12"
    )]
    Analyze(analyze::AnalyzeArgs),
    /// Score every move of games against the best one [default: depth 14]
    #[command(
        after_help = "Examples:\n  outflank review game.ggf --html game.html\n  outflank review games.pgn --player \"surname forename\" --summary"
    )]
    Review(review::ReviewArgs),
    /// Show what the games of an archive played from a position [default: depth 8]
    #[command(
        after_help = "Examples:\n  outflank explore f5d6c3 --archive wthor/\n  outflank explore --archive wthor/ --player \"surname forename\" --color white --years 2015-2025"
    )]
    Explore(explore::ExploreArgs),
    /// Write games in another format
    #[command(after_help = "Example:\n  outflank convert WTH_2025.wtb --to pgn --out 2025.pgn")]
    Convert(convert::ConvertArgs),
    /// Referee a match between engines
    #[command(
        after_help = "Example:\n  outflank match --engine \"outflank --threads 1\" --engine \"gtp-rhino -l 3\" --games 100 --time 10+0.1"
    )]
    Match(referee::MatchArgs),
    /// Grow, inspect and exchange opening books
    #[command(after_help = "Example:\n  outflank book grow my.book --time 60")]
    Book(book::BookArgs),
    /// Make weights from self-play, step by step
    #[command(after_help = "Example:\n  outflank train selfplay --games 10000 --out 1.games")]
    Train(train::TrainArgs),
    /// Speak GTP
    #[command(after_help = "Example:\n  echo genmove b | outflank gtp --depth 8")]
    Gtp(serve::ServeArgs),
    /// Speak NBoard's protocol
    #[command(after_help = "Example:\n  printf 'set depth 8\\nhint 2\\n' | outflank nboard")]
    Nboard(serve::ServeArgs),
    /// Speak Cassio's engine protocol
    #[command(after_help = "Example:\n  echo ENGINE-PROTOCOL get-version | outflank cassio")]
    Cassio(serve::ServeArgs),
    /// Speak JSON lines
    #[command(
        after_help = "Example:\n  echo '{\"id\": 1, \"position\": \"f5d6\", \"depth\": 8}' | outflank json"
    )]
    Json(serve::ServeArgs),
    /// Count the leaves of the game tree at each depth
    #[command(after_help = "Example:\n  outflank perft 10")]
    Perft {
        /// The last depth; a pass counts as a move
        #[arg(value_name = "N", value_parser = value_parser!(u32).range(0..=20))]
        depth: u32,
        /// Force a kernel: scalar, avx2, avx512 or neon
        #[arg(long, default_value = "auto", value_name = "NAME")]
        kernel: Kernel,
    },
    /// Search fixed positions, always on one thread with a 16 MB table, and print nodes and speed
    #[command(after_help = "Example:\n  outflank bench --kernel scalar")]
    Bench(options::EngineArgs),
    /// Print a script that completes these commands in a shell
    #[command(
        after_help = "Example:\n  outflank completions bash > ~/.local/share/bash-completion/completions/outflank"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// The status that shells give to a program which Ctrl-C has ended.
const INTERRUPTED_STATUS: u8 = 130;
/// An error has status 1, and clap gives 2 to a misuse.
const UNFINISHED_STATUS: u8 = 3;

/// Runs the program.
pub fn main() -> ExitCode {
    signals::exit_on_panic();
    #[cfg(unix)]
    signals::exit_on_abort();
    let mut arguments: Vec<OsString> = std::env::args_os().map(protect_board).collect();
    #[cfg(unix)]
    if arguments.get(1).is_some_and(|first| first == crate::arena::guard::SUBCOMMAND) {
        crate::arena::guard::watch();
        return ExitCode::SUCCESS;
    }
    #[cfg(windows)]
    if arguments.len() == 1 && gui::is_double_clicked() {
        arguments.push("gui".into());
    }
    let has_optional_book =
        |name: &OsString| name == "analyze" || name == "analyse" || name == "review";
    if arguments.get(1).is_some_and(has_optional_book) {
        jobs::separate_book_from_input(&mut arguments);
    }
    let outcome = parse_and_run(arguments).and_then(|outcome| {
        std::io::stdout().flush()?;
        Ok(outcome)
    });
    log::logger().flush();
    match outcome {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Flawed) => ExitCode::FAILURE,
        Ok(Outcome::Interrupted) => ExitCode::from(INTERRUPTED_STATUS),
        Ok(Outcome::Unfinished) => ExitCode::from(UNFINISHED_STATUS),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            complain(&error);
            ExitCode::FAILURE
        }
    }
}

fn parse_and_run(arguments: Vec<OsString>) -> Result<Outcome> {
    let matches = match Cli::command().try_get_matches_from(arguments) {
        Ok(matches) => matches,
        Err(misuse) if misuse.use_stderr() => misuse.exit(),
        // The help and the version come this way. Clap's own exit would ignore a failure to write.
        Err(answer) => return Ok(answer.print().map(|()| Outcome::Done)?),
    };
    let cli: Cli =
        clap::FromArgMatches::from_arg_matches(&matches).unwrap_or_else(|misuse| misuse.exit());
    logging::start(match cli.command {
        None
        | Some(Command::Gtp(_) | Command::Nboard(_) | Command::Cassio(_) | Command::Json(_)) => {
            Audience::Client
        }
        Some(Command::Play(_)) => Audience::Player,
        Some(_) => Audience::Command,
    });
    run(cli, &matches)
}

enum Outcome {
    Done,
    /// Some input was bad, and has been reported.
    Flawed,
    Interrupted,
    /// A shared proof needs another round.
    Unfinished,
}

impl Outcome {
    fn flawed_if(flawed: bool) -> Self {
        if flawed { Self::Flawed } else { Self::Done }
    }
}

/// Puts a space before a board string that starts with dashes, so that it is not taken for an
/// option.
fn protect_board(argument: OsString) -> OsString {
    // No option starts with this many of the symbols for squares.
    const TELLING_SQUARES: usize = 16;
    let is_board = |text: &&str| {
        let start = text.chars().filter(|&c| c != ' ').take(TELLING_SQUARES);
        let squares = start.filter(|c| "-.XxOo*bBwW".contains(*c)).count();
        text.starts_with('-') && squares == TELLING_SQUARES
    };
    argument.to_str().filter(is_board).map_or(argument.clone(), |board| format!(" {board}").into())
}

fn run(cli: Cli, matches: &clap::ArgMatches) -> Result<Outcome> {
    match cli.command {
        Some(Command::Solve(args)) => return analyze::solve(args),
        Some(Command::Split(args)) => return split::run(args),
        Some(Command::Analyze(args)) => return analyze::analyze(args),
        Some(Command::Review(args)) => return review::run(args),
        Some(Command::Explore(args)) => return explore::run(args),
        Some(Command::Convert(args)) => return convert::run(args),
        Some(Command::Match(args)) => {
            return referee::run(args, matches.subcommand().map_or(matches, |(_, own)| own));
        }
        Some(Command::Book(args)) => return book::run(args),
        Some(Command::Gui(args)) => gui::run(args)?,
        Some(Command::Play(args)) => play::run(args)?,
        Some(Command::Train(args)) => train::run(args)?,
        None => serve::run(cli.serve, None)?,
        Some(Command::Gtp(args)) => serve::run(args, Some(Dialect::Gtp))?,
        Some(Command::Nboard(args)) => serve::run(args, Some(Dialect::Nboard))?,
        Some(Command::Cassio(args)) => serve::run(args, Some(Dialect::Cassio))?,
        Some(Command::Json(args)) => serve::run(args, Some(Dialect::Json))?,
        Some(Command::Perft { depth: last, kernel }) => {
            for depth in last.min(1)..=last {
                print(&format!("{depth:>2} {}\n", kernel.perft(&Position::START, depth)))?;
            }
        }
        Some(Command::Bench(engine)) => {
            let Bench { nodes, elapsed, .. } = crate::bench(&engine.options())?;
            let seconds = elapsed.as_secs_f64();
            let kernel = engine.kernel;
            print(&format!(
                "{nodes} nodes {:.0} nodes/s {seconds:.3} s {kernel}\n",
                nodes as f64 / seconds
            ))?;
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "outflank", &mut script);
            std::io::stdout().write_all(&script)?;
        }
    }
    Ok(Outcome::Done)
}

/// Writes to standard output. Unlike `print!`, it returns an error instead of panicking.
fn print(text: &str) -> Result<()> {
    Ok(std::io::stdout().write_all(text.as_bytes())?)
}

/// Writes a line to standard error. A failure is ignored, since there is nowhere to report it.
fn note(text: &str) {
    writeln!(std::io::stderr(), "{}", printable(text)).ok();
}

/// Whether the reader of our output has closed it, as `head` does. That is not a failure.
fn is_closed_pipe(error: &Error) -> bool {
    let cause =
        std::error::Error::source(error).and_then(|cause| cause.downcast_ref::<std::io::Error>());
    cause.is_some_and(|cause| cause.kind() == std::io::ErrorKind::BrokenPipe)
}

fn complain(error: &Error) {
    note(&format!("error: {error}"));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_examples(command: &clap::Command) {
        let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
        assert!(
            help.contains("Example") && help.contains("outflank"),
            "{} has no example",
            command.get_name()
        );
        command.get_subcommands().for_each(check_examples);
    }

    #[test]
    fn the_definitions_are_sound_and_every_help_has_an_example() {
        Cli::command().debug_assert();
        check_examples(&Cli::command());
    }
}
