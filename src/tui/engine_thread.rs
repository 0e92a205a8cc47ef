//! Runs the engine on a thread of its own, so that the screen stays alive.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use outflank_core::error::Result;

use crate::book::Book;
use crate::review::{Judgement, Review, Reviewer};
use crate::{Batch, Clock, Game, Limits, Move, Player, Position, Report, Stop};

#[derive(Clone, PartialEq)]
pub(super) enum Task {
    Move(Position),
    Hints(Position),
    /// The review of a game, without so many of its first moves.
    Review(Game, usize),
}

pub(super) enum Answer {
    Move(Move),
    Hints(Report),
    Judgement(Judgement),
    Reviewed(Result<Review>),
}

/// Hints get a second of search at full strength, whatever the opponent's level.
pub(super) fn hint_limits() -> Limits {
    Limits::default().time(Duration::from_secs(1)).lines(usize::MAX)
}

/// A task on its way to the engine's thread.
struct Job {
    task: Task,
    clock: Option<Clock>,
    stop: Stop,
    answers: Sender<Answer>,
}

/// The task under way. Each task has its own channel, so a late answer is never seen.
struct Running {
    task: Task,
    stop: Stop,
    answers: Receiver<Answer>,
}

pub(super) struct EngineThread {
    jobs: Sender<Job>,
    running: Option<Running>,
}

impl EngineThread {
    pub(super) fn start(mut player: Player) -> Result<Self> {
        let (jobs, queue) = channel::<Job>();
        let thread = std::thread::Builder::new().stack_size(outflank_core::sync::STACK_BYTES);
        thread.spawn(move || queue.into_iter().for_each(|job| job.run(&mut player)))?;
        Ok(Self { jobs, running: None })
    }

    /// Starts `wanted` unless it is under way, and stops any other task.
    pub(super) fn set_task(&mut self, wanted: Option<Task>, clock: Option<Clock>) {
        if self.running.as_ref().map(|running| &running.task) == wanted.as_ref() {
            return;
        }
        if let Some(running) = self.running.take() {
            running.stop.stop();
        }
        if let Some(task) = wanted {
            let stop = Stop::new();
            let (sender, answers) = channel();
            let job = Job { task: task.clone(), clock, stop: stop.clone(), answers: sender };
            self.jobs.send(job).ok();
            self.running = Some(Running { task, stop, answers });
        }
    }

    pub(super) fn answer(&self) -> Option<Answer> {
        self.running.as_ref()?.answers.try_recv().ok()
    }
}

impl Job {
    fn send(&self, answer: Answer) {
        self.answers.send(answer).ok();
    }

    fn run(self, player: &mut Player) {
        match &self.task {
            Task::Move(position) => {
                let report = player.choose(position, self.clock, &self.stop);
                self.send(Answer::Move(report.best_move().unwrap_or(Move::Pass)));
            }
            Task::Hints(position) => {
                let observe = |report: &Report| self.send(Answer::Hints(report.clone()));
                player.hints(position, &hint_limits(), &self.stop, observe);
            }
            Task::Review(game, skip) => {
                self.send(Answer::Reviewed(self.review(player, game, *skip)));
            }
        }
    }

    /// Reviews a game as `outflank review` does by default, whatever the opponent's settings.
    fn review(&self, player: &Player, game: &Game, skip: usize) -> Result<Review> {
        let book = Book::built_in()?;
        let batch = Batch::new(&player.settings().options)?;
        let observe = |judged: &Judgement| self.send(Answer::Judgement(judged.clone()));
        let review = Reviewer::default()
            .skip(skip)
            .book(&book)
            .review_in(&batch, game, &self.stop, observe)?;
        Ok(review.unwrap_or_default())
    }
}
