//! The options that several subcommands share, so that each means the same everywhere.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches, value_parser};
use outflank_core::error::{At, Result};
use outflank_records::named;
use outflank_service::Service;

use crate::book::Book;
use crate::data_folder::data_folder;
use crate::human::{Habits, STRENGTHS};
use crate::opening::Openings;
use crate::record::{Encoding, Format, ReadOptions};
use crate::{Color, Effort, Kernel, LEVELS, Options, Player, Score, Scoring, Settings, Tuning};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum Side {
    #[value(alias = "b")]
    Black,
    #[value(alias = "w")]
    White,
}

impl Side {
    pub(super) fn color(self) -> Color {
        Color::BOTH[self as usize]
    }
}

/// The values of `--scoring`.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(super) enum ScoringRule {
    /// Empty squares go to the winner: 34-27 is +10
    Japanese,
    /// Empty squares are split: 34-27 is +7
    European,
}

impl From<ScoringRule> for Scoring {
    fn from(rule: ScoringRule) -> Self {
        match rule {
            ScoringRule::Japanese => Self::Japanese,
            ScoringRule::European => Self::European,
        }
    }
}

/// The value of `--book` that names the built-in book.
pub(super) const BUILT_IN: &str = "built-in";

pub(super) fn is_built_in(book: &Path) -> bool {
    book.as_os_str() == BUILT_IN
}

pub(super) fn open_book(book: &Path) -> Result<Book> {
    if is_built_in(book) { Book::built_in() } else { Book::open(book) }
}

/// The `--encoding` option. Several groups of one command may include it, and they then share it.
#[derive(Clone, Copy)]
struct EncodingArg(Option<Encoding>);

impl EncodingArg {
    const ID: &str = "encoding";

    fn options(self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.encoding = self.0;
        options
    }
}

impl Args for EncodingArg {
    fn augment_args(command: Command) -> Command {
        if command.get_arguments().any(|known| known.get_id() == Self::ID) {
            return command;
        }
        let help = "The encoding of text files, such as gbk or windows-1250 [default: detected]";
        let option = Arg::new(Self::ID).long(Self::ID).value_name("NAME").help(help);
        command.arg(option.value_parser(value_parser!(Encoding)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for EncodingArg {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.get_one(Self::ID).copied()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

#[derive(Args)]
pub(super) struct NameArgs {
    /// Add names of openings from a file with lines such as `f5d6c3d3c4 Tiger`
    #[arg(long, value_name = "FILE")]
    pub(super) opening_names: Option<PathBuf>,
    #[command(flatten)]
    encoding: EncodingArg,
}

impl NameArgs {
    pub(super) fn openings(&self) -> Result<Openings> {
        let mut openings = Openings::built_in();
        if let Some(path) = &self.opening_names {
            for (game, name) in named::read_with(path, self.encoding.options()).at(path.display())?
            {
                openings.add(&game.position(), name);
            }
        }
        Ok(openings)
    }
}

/// The archive and the names of openings, which a player or the JSON dialect may use.
#[derive(Args)]
pub(super) struct ServiceArgs {
    /// A file or folder of games for the explorer and --opens-like; it may be given several times
    #[arg(long, value_name = "FILE_OR_FOLDER")]
    archive: Vec<OsString>,
    /// Open as this player of the archive does
    #[arg(long, value_name = "NAME", requires = "archive")]
    opens_like: Option<String>,
    #[command(flatten)]
    pub(super) names: NameArgs,
}

impl ServiceArgs {
    /// Makes the player and the service. Both open like the player of `--opens-like`.
    pub(super) fn start(self, settings: Settings) -> Result<(Player, Service)> {
        for path in &self.archive {
            std::fs::metadata(path).at(path.display())?;
        }
        let host = crate::host::this_computer(self.archive, self.names.encoding.options());
        let service = Service::new(host, settings.clone(), self.names.openings()?);
        let mut player = Player::new(settings)?;
        if let Some(name) = &self.opens_like
            && let Some(archive) = service.archive()
        {
            archive.faults.iter().for_each(|fault| log::warn!("{fault}"));
            player.set_habits(Some(Habits::of(&archive.games, name)?));
        }
        Ok((player, service.opening_like(self.opens_like)))
    }
}

/// How to read an input, where the input itself does not say.
#[derive(Args, Clone, Copy)]
pub(super) struct ReadArgs {
    /// Read the input in this format, as lists of numbers need [default: told from the content]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    from: Option<Format>,
    /// The side to move on boards that do not say
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
    #[command(flatten)]
    encoding: EncodingArg,
}

impl ReadArgs {
    pub(super) fn options(self) -> ReadOptions {
        let mut options = self.encoding.options();
        options.format = self.from;
        options.side = self.side.map(Side::color);
        options
    }
}

pub(super) fn between(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|value| (least..=most).contains(value))
            .ok_or(format!("expected a number from {least} to {most}"))
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, String> {
    const MOST_SECONDS: f64 = 1e9;
    between(0.0, MOST_SECONDS)(text).map(Duration::from_secs_f64)
}

pub(super) fn count_up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

pub(super) fn depth() -> clap::builder::RangedI64ValueParser<u32> {
    value_parser!(u32).range(1..=64)
}

pub(super) fn even(text: &str) -> Result<u64, &'static str> {
    let count = text.parse::<u32>().ok().filter(|count| *count > 0 && count.is_multiple_of(2));
    count
        .map(u64::from)
        .ok_or("expected an even number, since each opening is played with both colours")
}

/// Parses the value of `--moves`, which is a count or `all`.
pub(super) fn moves(text: &str) -> Result<usize, &'static str> {
    let count = text.parse().ok().filter(|&count| count > 0);
    count
        .or(text.eq_ignore_ascii_case("all").then_some(usize::MAX))
        .ok_or("expected a number from 1, or `all`")
}

/// `GLOBAL` lets the options follow a nested subcommand.
#[derive(Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs<const GLOBAL: bool = false> {
    /// Threads to use [default: all cores]
    #[arg(long, global = GLOBAL, value_name = "N", value_parser = count_up_to(Options::MAX_THREADS))]
    threads: Option<usize>,
    /// Size of the hash table [default: 256]
    #[arg(long, global = GLOBAL, value_name = "MB", value_parser = count_up_to(Options::MAX_HASH_MB))]
    hash: Option<usize>,
    /// Force a kernel: scalar, avx2, avx512 or neon
    #[arg(long, global = GLOBAL, default_value = "auto", value_name = "NAME")]
    pub(super) kernel: Kernel,
    /// Use weights made by `outflank train` instead of the built-in ones
    #[arg(long, global = GLOBAL, value_name = "FILE")]
    pub(super) weights: Option<PathBuf>,
    /// Change tuned numbers of the search, which `outflank train tuning` lists
    #[arg(long, global = GLOBAL, value_name = "NAME=N,...", hide_short_help = true)]
    pub(super) tuning: Option<Tuning>,
}

impl<const GLOBAL: bool> EngineArgs<GLOBAL> {
    pub(super) fn options(&self) -> Options {
        let mut options = Options::default().hash_mb(self.hash_mb()).kernel(self.kernel);
        if let Some(threads) = self.threads {
            options = options.threads(threads);
        }
        if let Some(weights) = &self.weights {
            options = options.weights(weights);
        }
        options.tuning(self.tuning.unwrap_or_default())
    }

    pub(super) fn hash_mb(&self) -> usize {
        self.hash.unwrap_or(Options::DEFAULT_HASH_MB)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Search limits (the first one reached counts)")]
pub(super) struct EffortArgs {
    /// Strength, from 1 (a beginner's opponent) to 10 (full); 0 moves at random
    #[arg(long, value_name = "0-10", value_parser = value_parser!(u8).range(i64::from(*LEVELS.start())..=i64::from(*LEVELS.end())))]
    level: Option<u8>,
    /// Look N moves ahead: a proof once N or fewer squares are empty
    #[arg(long, value_name = "N", value_parser = depth())]
    depth: Option<u32>,
    /// Stop after about N nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Stop after this long on each position
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    move_time: Option<Duration>,
}

impl EffortArgs {
    pub(super) fn effort(&self) -> Effort {
        let mut effort = Effort::default();
        effort.level = self.level;
        effort.depth = self.depth;
        effort.nodes = self.nodes;
        effort.move_time = self.move_time;
        effort
    }
}

/// Everything about the engine as an opponent.
#[derive(Args)]
pub(super) struct PlayerArgs {
    /// Play like a person who gives up so many discs a game: 20 is a master, 50 a club player, 90 a beginner
    #[arg(long, value_name = "DISCS", conflicts_with_all = ["level", "depth", "nodes"], value_parser = value_parser!(u8).range(i64::from(*STRENGTHS.start())..=i64::from(*STRENGTHS.end())))]
    human: Option<u8>,
    /// Use a model made by `outflank train human` instead of the built-in one
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    human_model: Option<PathBuf>,
    /// Who gets the empty squares of a finished game. Search scores are always Japanese
    #[arg(long, default_value = "japanese", value_name = "RULE", ignore_case = true)]
    scoring: ScoringRule,
    /// Make the random choices repeatable
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use this opening book instead of the built-in one
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Use no opening book
    #[arg(long, conflicts_with = "book")]
    no_book: bool,
    /// How much a book move may give up for variety; after move 7, a tenth of this [default: 0.5 at full strength, and otherwise 2]
    #[arg(long, value_name = "DISCS", value_parser = between(0.0, 64.0))]
    book_margin: Option<f64>,
    #[command(flatten)]
    effort: EffortArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl PlayerArgs {
    pub(super) fn settings(self) -> Settings {
        let mut settings = Settings::default();
        settings.options = self.engine.options();
        settings.effort = self.effort.effort();
        settings.human = self.human;
        settings.human_model = self.human_model;
        settings.scoring = self.scoring.into();
        settings.seed = self.seed;
        settings.use_book = !self.no_book;
        if !self.book.as_deref().is_some_and(is_built_in) {
            settings.book_file = self.book;
            settings.learnt_book = data_folder().ok().map(|folder| folder.join("learnt.book"));
        }
        if let Some(discs) = self.book_margin {
            settings.book_margin = Score::nearest(discs);
        }
        settings
    }
}
