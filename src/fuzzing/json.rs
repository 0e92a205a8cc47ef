//! A whole session of the JSON dialect, whose files are in memory.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use outflank_core::Stop;
use outflank_core::error::Result;
use outflank_service::{Host, Job, MemoryStorage, Runner, Service, Session, Worker};
use outflank_study::human::HumanModel;
use outflank_study::opening::Openings;
use outflank_study::{Effort, Settings};
use serde_json::{Value, json};

use super::small_options;

/// A request is stopped after this long, as it may ask for any amount of work.
const TIME_LIMIT: Duration = Duration::from_millis(20);

/// Sets each flag that it is sent, at the time that comes with it.
static TIMER: LazyLock<Sender<(Instant, Stop)>> = LazyLock::new(|| {
    let (sender, flags) = mpsc::channel::<(Instant, Stop)>();
    std::thread::spawn(move || {
        for (time, flag) in flags {
            std::thread::sleep(time.saturating_duration_since(Instant::now()));
            flag.stop();
        }
    });
    sender
});

/// Answers each request before it takes the next.
struct TimedRunner(Worker);

impl Runner for TimedRunner {
    fn submit(&mut self, job: Job) -> Result<()> {
        TIMER.send((Instant::now() + TIME_LIMIT, job.stop_flag().clone())).unwrap();
        job.run(&mut self.0);
        Ok(())
    }

    fn finish(&mut self) {}
}

struct Client {
    session: Session<TimedRunner>,
    messages: Receiver<String>,
}

impl Client {
    fn new() -> Self {
        static HUMAN: LazyLock<Arc<HumanModel>> =
            LazyLock::new(|| HumanModel::built_in().unwrap().into());
        let storage = Box::new(MemoryStorage::default());
        let host = Host { storage, clock: || Duration::from_secs(1000), read_archive: None };
        let mut settings = Settings::default();
        settings.options = small_options();
        settings.effort = Effort::at_depth(1);
        let service = Service::new(host, settings, Openings::default());
        let worker = Worker::new(service.with_human_model(HUMAN.clone()).into());
        let (sender, messages) = mpsc::channel();
        let outlet = Arc::new(move |message| sender.send(message).is_ok());
        Self { session: Session::new(TimedRunner(worker), outlet), messages }
    }

    /// The final answer, of which there must be exactly one.
    fn ask(&mut self, request: &str) -> Value {
        let reply = self.session.submit(request, |reply| reply);
        let messages = self.messages.try_iter().chain(reply);
        let mut answers = messages
            .map(|message| serde_json::from_str::<Value>(&message).unwrap())
            .filter(|message| message["progress"] != true);
        let answer = answers.next().unwrap();
        assert_eq!(answers.next(), None);
        assert_ne!(answer["error"], "the engine has failed on this request");
        answer
    }
}

/// Sends each line as a request. An edited game must open again as it was shown, and the coach's
/// progress must stay readable.
pub fn json(bytes: &[u8]) {
    let mut client = Client::new();
    for request in String::from_utf8_lossy(bytes).lines() {
        let answer = client.ask(request);
        if answer["saved"] == true {
            let again = json!({ "action": "edit", "name": answer["name"] });
            let again = client.ask(&again.to_string());
            for field in ["error", "game", "state", "fixed", "play"] {
                assert_eq!(again[field], answer[field], "{field}");
            }
        }
    }
    assert_eq!(client.ask(r#"{"action": "due"}"#)["error"], Value::Null);
}
