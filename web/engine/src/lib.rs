//! Outflank's JSON service for JavaScript. It runs one request at a time, on the caller's thread.
#![cfg(target_family = "wasm")]

mod archive_files;
mod arriving_file;
mod network;
mod page_host;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub use archive_files::ArchiveFiles;
pub use arriving_file::ArrivingFile;
pub use network::Network;
use outflank_core::error::{At, Error, Result};
use outflank_core::{Options, Scoring};
use outflank_service::{Job, Runner, Service, Session, Worker};
use outflank_study::Settings;
use outflank_study::human::HumanModel;
use outflank_study::opening::Openings;
use page_host::PageHost;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

/// Prepares the module. `seed` must be random, since the module has no entropy of its own.
#[wasm_bindgen]
pub fn start(seed: u64) {
    fastrand::seed(seed);
    page_host::install_hooks();
}

/// The settings that JavaScript can choose, by the names of the command-line options.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Chosen {
    hash: usize,
    kernel: Option<String>,
    level: Option<u8>,
    depth: Option<u32>,
    scoring: Option<String>,
}

fn settings(json: &str, network: Option<&Network>) -> Result<Settings> {
    let chosen: Chosen = serde_json::from_str(json).map_err(Error::new)?;
    let mut options = Options::default().threads(1).hash_mb(chosen.hash);
    if let Some(kernel) = chosen.kernel {
        options = options.kernel(kernel.parse().at("`kernel`")?);
    }
    if let Some(network) = network {
        options = options.loaded_weights(network.weights());
    }
    let mut settings = Settings::default();
    settings.options = options;
    settings.use_book = false;
    settings.effort.level = chosen.level;
    settings.effort.depth = chosen.depth;
    if chosen.scoring.as_deref() == Some(Scoring::European.name()) {
        settings.scoring = Scoring::European;
    }
    Ok(settings)
}

/// Runs each job as it is submitted.
struct AtOnce(Rc<RefCell<Worker>>);

impl Runner for AtOnce {
    fn submit(&mut self, job: Job) -> Result<()> {
        page_host::set_stop_flag(job.stop_flag().clone());
        job.run(&mut self.0.borrow_mut());
        Ok(())
    }

    fn finish(&mut self) {}
}

/// The service, with one worker.
#[wasm_bindgen]
pub struct Engine {
    settings: String,
    network: Option<Network>,
    network_name: Option<String>,
    book: Option<Arc<Vec<u8>>>,
    human_model: Option<Arc<HumanModel>>,
    service: Arc<Service>,
    worker: Rc<RefCell<Worker>>,
}

#[wasm_bindgen]
impl Engine {
    /// An engine that knows the rules and the formats, but has no network and no book yet.
    #[wasm_bindgen(constructor)]
    pub fn new(json: String) -> Result<Self, JsError> {
        let service = Service::new(page_host::host(), settings(&json, None)?, Openings::built_in());
        let service = Arc::new(service);
        let worker = Rc::new(RefCell::new(Worker::new(Arc::clone(&service))));
        Ok(Self {
            settings: json,
            network: None,
            network_name: None,
            book: None,
            human_model: None,
            service,
            worker,
        })
    }

    /// Searches with this network from now on.
    #[wasm_bindgen(js_name = useNetwork)]
    pub fn use_network(&mut self, network: &Network) -> Result<(), JsError> {
        self.network = Some(network.clone());
        self.rebuild()
    }

    /// Names the network in saved reviews. The usual one has no name.
    #[wasm_bindgen(js_name = nameNetwork)]
    pub fn name_network(&mut self, name: Option<String>) -> Result<(), JsError> {
        self.network_name = name;
        self.rebuild()
    }

    /// Plays from this book from now on.
    #[wasm_bindgen(js_name = useBook)]
    pub fn use_book(&mut self, book: Vec<u8>) -> Result<(), JsError> {
        self.book = Some(Arc::new(book));
        self.rebuild()
    }

    /// Plays from the book in `file` from now on.
    #[wasm_bindgen(js_name = useBookFile)]
    pub fn use_book_file(&mut self, file: ArrivingFile) -> Result<(), JsError> {
        self.use_book(file.into_bytes()?)
    }

    /// Takes the model of human play, which the human style and the coach need.
    #[wasm_bindgen(js_name = useHumanModel)]
    pub fn use_human_model(&mut self, model: &[u8]) -> Result<(), JsError> {
        self.human_model = Some(HumanModel::from_bytes(model)?.into());
        self.rebuild()
    }

    /// Answers a request of the JSON dialect, through `host`. A `review` may come with the JSON of
    /// a [`ReviewPart`](outflank_service::ReviewPart).
    pub fn ask(&self, request: &str, host: PageHost, part: Option<String>) -> Result<(), JsError> {
        if let Some(part) = part {
            self.worker.borrow_mut().take_part_in_review(serde_json::from_str(&part)?);
        }
        page_host::while_hosted(host, || {
            let runner = AtOnce(Rc::clone(&self.worker));
            Session::new(runner, Arc::new(page_host::send)).submit(request, page_host::send);
        });
        Ok(())
    }

    /// Returns the answer of the action `open_archive` to these files.
    #[wasm_bindgen(js_name = openArchive)]
    pub fn open_archive(&self, files: ArchiveFiles) -> String {
        let answer = outflank_service::open_archive_files(&self.service, files.0);
        answer.map_or_else(outflank_service::refusal, |counts| counts.to_string())
    }

    fn rebuild(&mut self) -> Result<(), JsError> {
        let settings = settings(&self.settings, self.network.as_ref())?;
        let mut service = Service::new(page_host::host(), settings, Openings::built_in())
            .with_archive_of(&self.service);
        if let Some(name) = &self.network_name {
            service = service.with_weights_name(name);
        }
        if let Some(book) = &self.book {
            service = service.with_book(Arc::clone(book));
        }
        if let Some(model) = &self.human_model {
            service = service.with_human_model(Arc::clone(model));
        }
        self.service = Arc::new(service);
        self.worker.replace(Worker::new(Arc::clone(&self.service)));
        Ok(())
    }
}
