//! The object through which JavaScript takes the answers, keeps the games and stops a search.

use std::any::Any;
use std::cell::RefCell;
use std::time::Duration;

use outflank_core::error::{Error, Result, bail};
use outflank_core::{Stop, platform};
use outflank_service::{Folder, Host, Listed, Storage};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What JavaScript passes with each request. `web/site/bindings.d.ts` describes it.
    pub type PageHost;

    #[wasm_bindgen(method)]
    fn send(this: &PageHost, message: &str);
    #[wasm_bindgen(method, js_name = isStopped)]
    fn is_stopped(this: &PageHost) -> bool;
    #[wasm_bindgen(method)]
    fn list(this: &PageHost, folder: &str) -> String;
    #[wasm_bindgen(method)]
    fn contains(this: &PageHost, folder: &str, name: &str) -> bool;
    #[wasm_bindgen(method)]
    fn read(this: &PageHost, folder: &str, name: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    fn write(this: &PageHost, folder: &str, name: &str, bytes: &[u8]) -> Option<String>;
    #[wasm_bindgen(method)]
    fn rename(this: &PageHost, folder: &str, name: &str, to: &str, new: &str) -> Option<String>;

    #[wasm_bindgen(js_namespace = Date)]
    fn now() -> f64;
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

thread_local! {
    /// The host and the stop flag of the request that is being answered.
    static HOST: RefCell<Option<PageHost>> = const { RefCell::new(None) };
    static STOP: RefCell<Stop> = RefCell::default();
}

fn with_host<T>(work: impl FnOnce(&PageHost) -> T) -> T {
    HOST.with_borrow(|host| work(host.as_ref().expect("a request is being answered")))
}

pub(crate) fn while_hosted(host: PageHost, work: impl FnOnce()) {
    HOST.set(Some(host));
    work();
    HOST.set(None);
}

pub(crate) fn set_stop_flag(stop: Stop) {
    STOP.set(stop);
}

pub(crate) fn install_hooks() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
    platform::set_poll_hook(|| {
        if with_host(PageHost::is_stopped) {
            STOP.with_borrow(Stop::stop);
        }
    });
}

pub(crate) fn send(message: String) -> bool {
    with_host(|host| host.send(&message));
    true
}

pub(crate) fn host() -> Host {
    Host {
        storage: Box::new(PageStorage),
        clock: || Duration::from_millis(now() as u64),
        read_archive: None,
    }
}

struct PageStorage;

fn folder_name(folder: Folder) -> &'static str {
    match folder {
        Folder::Saved => "saved",
        Folder::Discarded => "discarded",
        Folder::Reviews => "reviews",
        Folder::Coach => "coach",
    }
}

fn unless(fault: Option<String>) -> Result<()> {
    fault.map_or(Ok(()), |fault| Err(Error::new(fault)))
}

impl Storage for PageStorage {
    fn location(&self, _: Folder) -> Result<String> {
        Ok("this browser".into())
    }

    fn place(&self, folder: Folder, name: &str) -> String {
        if folder == Folder::Coach { format!("{name}.json") } else { format!("game-{name}.json") }
    }

    /// JavaScript runs each request within one transaction, which already keeps others waiting.
    fn lock(&self) -> Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }

    fn list(&self, folder: Folder) -> Result<Vec<Listed>> {
        let json = with_host(|host| host.list(folder_name(folder)));
        let games: Vec<(String, u64)> = serde_json::from_str(&json).map_err(Error::new)?;
        let listed = |(name, time)| Listed { name, modified: Duration::from_millis(time) };
        Ok(games.into_iter().map(listed).collect())
    }

    fn contains(&self, folder: Folder, name: &str) -> bool {
        with_host(|host| host.contains(folder_name(folder), name))
    }

    fn read(&self, folder: Folder, name: &str, limit: usize) -> Result<Vec<u8>> {
        match with_host(|host| host.read(folder_name(folder), name)) {
            Some(bytes) if bytes.len() <= limit => Ok(bytes),
            Some(_) => bail!("{}: it is longer than {limit} bytes", self.place(folder, name)),
            None => bail!("there is no saved game named {name}"),
        }
    }

    fn write(&self, folder: Folder, name: &str, bytes: &[u8]) -> Result<()> {
        unless(with_host(|host| host.write(folder_name(folder), name, bytes)))
    }

    fn rename(&self, from: (Folder, &str), to: (Folder, &str)) -> Result<()> {
        unless(with_host(|host| host.rename(folder_name(from.0), from.1, folder_name(to.0), to.1)))
    }
}
