//! `outflank play`.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use outflank_core::error::{Result, bail};
use outflank_study::play::Strength;

use super::options::{self, PlayerArgs, ReadArgs, ServiceArgs, Side};
use crate::analysis::input;
use crate::tui::{self, Appearance, Plan, RandomOpenings, SaveFile, Session};
use crate::{Color, Effort, Record, TimeControl};

/// This level gives a casual player an even game.
const DEFAULT_LEVEL: u8 = 3;

#[derive(clap::Args)]
pub(super) struct PlayArgs {
    /// A game to continue or replay: a file in any format, a transcript or a board string. Of a
    /// list of openings, a random one is played
    #[arg(value_name = "INPUT", conflicts_with = "resume")]
    input: Option<OsString>,
    #[command(flatten)]
    read: ReadArgs,
    /// Your colour [default: the side to move]
    #[arg(long, alias = "colour", ignore_case = true)]
    color: Option<Side>,
    /// Play another person
    #[arg(long, conflicts_with_all = ["color", "watch"])]
    two_players: bool,
    /// Watch the computer play itself
    #[arg(long, conflicts_with = "color")]
    watch: bool,
    /// Each side's clock in seconds: 5:00, 60+2 or 10/move
    #[arg(long, value_name = "CLOCK")]
    time: Option<TimeControl>,
    /// Start as in XOT: from a random game of INPUT, or else from a random balanced opening
    #[arg(long, visible_alias = "xot")]
    random_opening: bool,
    /// Play a match of N games with alternating colours
    #[arg(long, value_name = "N", value_parser = options::even)]
    games: Option<u64>,
    /// Save the game here after every move [default: in the data folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Carry on the last game, or the one in the file of --save
    #[arg(long)]
    resume: bool,
    /// Replace a file that has content
    #[arg(long)]
    force: bool,
    /// Draw with ASCII characters only
    #[arg(long)]
    ascii: bool,
    /// Use plain lines instead of the full screen, as for a screen reader
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    service: ServiceArgs,
    #[command(flatten)]
    player: PlayerArgs,
}

/// Whether a record is a bare list of moves or a position, as the lines of a file of openings are.
fn is_opening(record: &Record) -> bool {
    let has_names = !record.black.is_empty() || !record.white.is_empty();
    !has_names && record.outcome().is_none() && Plan::of_record(record).is_none()
}

/// Reads the records that a game may start from. Several are taken only from a list of openings,
/// or if the user has asked for a random one.
fn read_starts(input: &OsString, args: &PlayArgs) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    let mut are_openings = true;
    for source in input::records(std::slice::from_ref(input), args.read.options()) {
        let record = source?.record;
        are_openings &= is_opening(&record);
        records.push(record);
        if records.len() > 1 && !are_openings && !args.random_opening {
            bail!(
                "{}: it holds several games; start from one of them with --random-opening, or \
                 carry on a saved match with --resume --save FILE",
                input.display()
            );
        }
    }
    if records.is_empty() {
        bail!("there is no game to open");
    }
    Ok(records)
}

pub(super) fn run(args: PlayArgs) -> Result<()> {
    let mut starts = match &args.input {
        Some(input) => read_starts(input, &args)?,
        None => Vec::new(),
    };
    let mut settings = args.player.settings();
    let openings = args.service.names.openings()?;
    let is_random = args.random_opening || starts.len() > 1;
    let opened = if is_random { None } else { starts.pop() };
    let mut random_openings = RandomOpenings::new(starts, settings.seed);
    let is_from_file = args.input.as_ref().is_some_and(|input| Path::new(input).is_file());
    let opened_file = opened.as_ref().filter(|_| is_from_file);
    let (file, earlier) = SaveFile::open(args.save, args.resume, args.force, opened_file)?;
    let opened = opened.or_else(|| is_random.then(|| random_openings.draw().into()));
    let mut plan = earlier
        .last()
        .and_then(Plan::of_record)
        .unwrap_or_else(|| Plan::starting_with(earlier.last().or(opened.as_ref())));
    if let Some(color) = args.color {
        plan.humans = Color::BOTH.map(|side| side == color.color());
    }
    if args.two_players || args.watch {
        plan.humans = [args.two_players; 2];
    }
    if settings.effort == Effort::default() && settings.human.is_none() {
        match plan.strength.unwrap_or(Strength::Level(DEFAULT_LEVEL)) {
            Strength::Level(level) => settings.effort.level = Some(level),
            Strength::Human(discs) => settings.human = Some(discs),
        }
    }
    plan.strength = Strength::of(settings.effort.level, settings.human);
    plan.time = args.time.or(plan.time);
    plan.games = args.games.map_or(plan.games, |games| games as usize);
    plan.random_opening |= is_random;
    let records = if earlier.is_empty() { opened.into_iter().collect() } else { earlier };
    let scoring = settings.scoring;
    let (player, _) = args.service.start(settings)?;
    let session = Session::new(plan, records, file, openings, scoring, random_openings)?;
    let full_screen = std::io::stdin().is_terminal()
        && std::io::stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    if args.plain || !full_screen {
        tui::play_in_lines(session, player)
    } else {
        tui::play_on_screen(
            session,
            player,
            Appearance::detect(args.ascii),
            &super::stop_on_signal()?,
        )
    }
}
