//! `outflank`, `outflank gtp`, `outflank nboard` and `outflank cassio`.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::options::PlayerArgs;
use crate::error::{At, Result};
use crate::player::{Player, Settings};
use crate::protocol::{self, Dialect, Output};

#[derive(clap::Args)]
pub(super) struct ServeArgs {
    /// Think on the opponent's time
    #[arg(long)]
    ponder: bool,
    /// Append the whole exchange to a file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    player: PlayerArgs,
}

pub(super) fn run(args: ServeArgs, dialect: Option<Dialect>) -> Result<()> {
    let player = Player::new(Settings { ponder: args.ponder, ..args.player.settings() })?;
    let log = args
        .log
        .map(|path| File::options().append(true).create(true).open(&path).at(path.display()))
        .transpose()?;
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        super::note(match dialect {
            None | Some(Dialect::Gtp) => {
                "Outflank is waiting for GTP commands: try `genmove b`, `list_commands` or `quit`. For a game, run `outflank play`."
            }
            Some(Dialect::Nboard) => {
                "Outflank is waiting for NBoard commands: try `hint 1`, `go` or `quit`."
            }
            Some(Dialect::Cassio) => {
                "Outflank is waiting for Cassio's commands: try `ENGINE-PROTOCOL get-version`."
            }
        });
    }
    protocol::serve(player, dialect, io::stdin(), Output::new(io::stdout(), log))
}
