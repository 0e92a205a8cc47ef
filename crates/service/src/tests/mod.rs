//! Hosts the service with no threads, no disk and a clock that stands still.

mod edits;

use std::sync::Arc;
use std::time::Duration;

use outflank_core::error::Result;
use outflank_study::Settings;
use outflank_study::opening::Openings;
use serde_json::{Value, json};

use crate::{Host, Job, MemoryStorage, Runner, Service, Session, Worker};

const NOW: Duration = Duration::from_secs(1000);

struct AtOnce(Worker);

impl Runner for AtOnce {
    fn submit(&mut self, job: Job) -> Result<()> {
        job.run(&mut self.0);
        Ok(())
    }

    fn finish(&mut self) {}
}

/// Starts a service, and returns the function that asks it.
fn client() -> impl FnMut(Value) -> Value {
    let host =
        Host { storage: Box::new(MemoryStorage::default()), clock: || NOW, read_archive: None };
    let mut settings = Settings::default();
    settings.options = settings.options.threads(1);
    settings.use_book = false;
    let service = Arc::new(Service::new(host, settings, Openings::built_in()));
    let (sender, answers) = std::sync::mpsc::channel();
    let outlet = Arc::new(move |answer| sender.send(answer).is_ok());
    let mut session = Session::new(AtOnce(Worker::new(service)), outlet);
    move |request| {
        assert_eq!(session.submit(&request.to_string(), |refusal| refusal), None);
        serde_json::from_str(&answers.try_recv().unwrap()).unwrap()
    }
}

#[test]
fn a_host_without_threads_or_files_gets_searches_reviews_and_saved_games() {
    let mut ask = client();
    assert_eq!(ask(json!({ "action": "about" }))["started"], 1_000_000);
    assert_eq!(ask(json!({ "position": "f5d6", "depth": 3 }))["depth"], 3);
    let review = ask(json!({ "action": "review", "game": "f5d6c3", "depth": 2 }));
    assert_eq!(review["moves"][2]["move"], "c3");

    let name = ask(json!({ "action": "save", "game": "f5d6" }))["name"].clone();
    assert!(name.as_str().unwrap().starts_with("1000000-"));
    assert_eq!(ask(json!({ "action": "saved" }))["games"][0]["name"], name);
    assert_eq!(
        ask(json!({ "action": "load", "name": name }))["game"]["moves"],
        json!(["f5", "d6"])
    );
    ask(json!({ "action": "discard", "name": name }));
    assert_eq!(ask(json!({ "action": "saved" }))["count"], 0);
}

#[test]
fn the_numbers_in_a_saved_state_keep_every_digit() {
    let mut ask = client();
    let mut rng = fastrand::Rng::with_seed(1);
    let state: Value = (0..100).map(|_| 60.0 * rng.f64()).collect();
    ask(json!({ "action": "save", "name": "a", "game": "f5", "state": state }));
    assert_eq!(ask(json!({ "action": "load", "name": "a" }))["state"], state);
}
