//! `outflank`, and `outflank` with the name of a dialect.

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use outflank_core::error::{At, Result, bail};
use outflank_records::files::{self, stream};

use super::options::{PlayerArgs, ServiceArgs};
use crate::protocol::{self, Dialect, Output};

#[derive(clap::Args)]
pub(super) struct ServeArgs {
    /// Think on the opponent's time
    #[arg(long)]
    ponder: bool,
    /// Add the whole exchange to a new file, or to an earlier log
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    service: ServiceArgs,
    #[command(flatten)]
    player: PlayerArgs,
}

fn open_log(path: &Path) -> Result<File> {
    const SAMPLE_BYTES: usize = 1 << 20;
    let name = path.display();
    if stream::is_stream(path) {
        return stream::open(path).at(name);
    }
    if files::is_among(path, ["-"]) {
        bail!(Refused: "{name}: it is also the input; name another file");
    }
    // A GUI may start several engines with the same options, so they all share the log.
    let file = files::open_shared_log(path)?;
    if !protocol::is_log(&files::head(path, SAMPLE_BYTES)) {
        bail!(Refused: "{name}: the file exists and is not a log; name another file");
    }
    Ok(file)
}

pub(super) fn run(args: ServeArgs, dialect: Option<Dialect>) -> Result<()> {
    let mut settings = args.player.settings();
    settings.ponder = args.ponder;
    let (player, service) = args.service.start(settings)?;
    let log = args.log.as_deref().map(open_log).transpose()?;
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        super::note(match dialect {
            None | Some(Dialect::Gtp) => {
                "Outflank is waiting for GTP commands: try `genmove b`, `list_commands` or `quit`. For a game, run `outflank play`."
            }
            Some(Dialect::Nboard) => {
                "Outflank is waiting for NBoard commands: try `hint 1`, `go` or `quit`."
            }
            Some(Dialect::Json) => {
                r#"Outflank is waiting for JSON requests: try {"id": 1, "position": "f5d6"}"#
            }
            Some(Dialect::Cassio) => {
                "Outflank is waiting for Cassio's commands: try `ENGINE-PROTOCOL get-version`."
            }
        });
    }
    protocol::serve(player, service, dialect, io::stdin(), Output::new(io::stdout(), log))
}
