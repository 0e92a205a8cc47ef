//! `outflank gui`.

use std::ffi::OsString;
use std::io::Write;
use std::sync::Arc;

use outflank_core::error::Result;
use outflank_service::Games;

use super::options::{PlayerArgs, ReadArgs, ServiceArgs};
use super::{note, print};
use crate::analysis::input;
use crate::gui::{self, Address};

#[derive(clap::Args)]
pub(super) struct GuiArgs {
    /// What to open: a file or folder in any format, a transcript or a board string
    #[arg(value_name = "INPUT")]
    input: Option<OsString>,
    #[command(flatten)]
    read: ReadArgs,
    /// Listen on this port of this computer; 0 is the last one if it is free, or else any
    #[arg(long, default_value_t = 0, value_name = "N")]
    port: u16,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    service: ServiceArgs,
    #[command(flatten)]
    player: PlayerArgs,
}

/// Whether the program reads a console that it shares with no other process, as after a double
/// click. A shell stays attached to its console, and a GUI gives its engine a pipe.
#[cfg(windows)]
pub(super) fn is_double_clicked() -> bool {
    use std::io::IsTerminal;
    let attached = win32console::console::WinConsole::get_process_list().unwrap_or_default();
    // The list is padded with zeros.
    let is_alone = attached.into_iter().filter(|&id| id != 0).eq([std::process::id()]);
    is_alone && std::io::stdin().is_terminal()
}

pub(super) fn run(args: GuiArgs) -> Result<()> {
    // Making a player reports a bad option now, and not at the first move.
    let (_, service) = args.service.start(args.player.settings())?;
    let records =
        input::records(args.input.as_slice(), args.read.options()).map(|it| Ok(it?.record));
    let opened = args.input.is_some().then(|| Games::gather(records)).transpose()?;
    let service = service.with_input(opened.unwrap_or_default());
    let service = Arc::new(service);
    let (listener, address) = Address::bind(args.port)?;
    print(&format!("{}\n", address.url()))?;
    std::io::stdout().flush()?;
    note("The board is at that address until you press Ctrl-C.");
    if !args.no_open && open::that_detached(address.ticket()?).is_err() {
        note("No browser could be opened: paste the address into one.");
    }
    // The archive is read in the background, so that it is ready when the explorer is opened.
    let shared = Arc::clone(&service);
    std::thread::Builder::new().spawn(move || {
        for fault in shared.archive().into_iter().flat_map(|archive| &archive.faults) {
            note(&format!("error: {fault}"));
        }
    })?;
    gui::serve(listener, address, service)
}
