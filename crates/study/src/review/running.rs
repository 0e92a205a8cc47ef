//! Runs the steps of reviews, on one engine or on all the threads of a batch.

use outflank_core::batch::Batch;
use outflank_core::engine::Engine;
use outflank_core::error::Result;
use outflank_core::rules::Game;
use outflank_core::search::Stop;
use outflank_records::Record;

use super::game::Review;
use super::judgement::Judgement;
use super::reviewer::Reviewer;
use super::steps::{Draft, Step, steps};

/// One job of a batch. Each step is a job of its own, so even a single game keeps all cores busy.
enum Job<S, T> {
    Step(S),
    /// This follows the last step of a game, and carries the game's label.
    End(T),
}

impl Reviewer<'_> {
    /// Reviews one game, and clears the engine for it. `observe` sees each judgement when it is
    /// made, from the last move back, and again whenever it changes. After a stop, the review holds
    /// what `observe` has seen.
    pub fn review(
        &self,
        engine: &mut Engine,
        game: &Game,
        stop: &Stop,
        mut observe: impl FnMut(&Judgement),
    ) -> Review {
        let mut draft = Draft::default();
        let outcomes = steps(*self, game, stop).map(|step| step.run(engine));
        for outcome in outcomes.take_while(|_| !stop.is_stopped()) {
            if let Some(judged) = draft.add(outcome) {
                observe(judged);
            }
        }
        draft.finish()
    }

    /// Reviews many games on all threads, with results that do not depend on their number. Each
    /// game comes with a label, which `deliver` gets back in order. After a stop it gets no more.
    pub fn review_all<T: Send>(
        &self,
        batch: &Batch,
        games: impl Iterator<Item = (T, Game)> + Send,
        stop: &Stop,
        observe: impl FnMut(&Judgement) + Send,
        deliver: impl FnMut(T, Review) -> Result<()> + Send,
    ) -> Result<()> {
        let records = games.map(|(label, game)| (label, game.into()));
        self.review_records(batch, records, stop, observe, deliver)
    }

    /// Like [`Self::review_all`], but it leaves out the moves of an XOT start.
    pub fn review_records<T: Send>(
        &self,
        batch: &Batch,
        records: impl Iterator<Item = (T, Record)> + Send,
        stop: &Stop,
        mut observe: impl FnMut(&Judgement) + Send,
        mut deliver: impl FnMut(T, Review) -> Result<()> + Send,
    ) -> Result<()> {
        let jobs = records.flat_map(|(label, record)| {
            let steps = steps(self.for_record(&record), &record.game, stop);
            steps.map(Job::Step).chain([Job::End(label)])
        });
        let run_job = |engine: &mut Engine, job: Job<Step, T>| match job {
            Job::Step(step) => Job::Step(step.run(engine)),
            Job::End(label) => Job::End(label),
        };
        let mut draft = Draft::default();
        batch.run(jobs.take_while(|_| !stop.is_stopped()), run_job, |job| match job {
            _ if stop.is_stopped() => Ok(()),
            Job::Step(outcome) => {
                if let Some(judged) = draft.add(outcome) {
                    observe(judged);
                }
                Ok(())
            }
            Job::End(label) => deliver(label, std::mem::take(&mut draft).finish()),
        })
    }

    /// Like [`Self::review`], with the results and the threads of [`Self::review_all`]. After a
    /// stop it returns `None`.
    pub fn review_in(
        &self,
        batch: &Batch,
        game: &Game,
        stop: &Stop,
        observe: impl FnMut(&Judgement) + Send,
    ) -> Result<Option<Review>> {
        let mut whole = None;
        self.review_all(batch, [((), game.clone())].into_iter(), stop, observe, |(), review| {
            whole = Some(review);
            Ok(())
        })?;
        Ok(whole)
    }
}
