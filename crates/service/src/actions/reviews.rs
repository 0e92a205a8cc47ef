//! The action that reviews a game, on threads or in parts that the host shares out.

use outflank_core::Batch;
use outflank_core::error::Result;
use outflank_study::book::Book;
use outflank_study::review::{
    Collected, Finding, Judgement, LONGEST_KEPT_REVIEW, Review, ReviewKey, Reviewer,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::host::{Folder, Storage};
use crate::records;
use crate::request::Request;
use crate::rows::review::{self, Sheet};
use crate::rows::{Source, html};
use crate::worker::Worker;

/// One worker's part in a review, for a host whose workers share no memory.
///
/// With a `step`, the answer is that step's `finding`. Without one, it lists the steps that are
/// `wanted` next, or is the whole review once all are known.
#[derive(Deserialize)]
pub struct ReviewPart {
    /// The findings so far, by the numbers of their steps.
    known: Vec<Option<Finding>>,
    step: Option<usize>,
}

/// Gives `"book": true` and `firm` to those `choices` of a review whose values are the book's.
fn mark_book_choices(fields: &mut Value, review: &Review, book: &Book) -> Result<()> {
    for (at, judged) in review.moves.iter().enumerate().filter(|(_, judged)| judged.from_book) {
        let known = book.choices(&judged.position)?;
        for (rank, &(played, _)) in judged.choices.iter().enumerate() {
            if let Some(choice) = known.iter().find(|choice| choice.played == played) {
                let fields = &mut fields["moves"][at]["choices"][rank];
                fields["book"] = true.into();
                fields["firm"] = choice.firm.into();
            }
        }
    }
    Ok(())
}

pub(super) fn kept(storage: &dyn Storage, key: &ReviewKey) -> Option<Review> {
    key.decode(&storage.read(Folder::Reviews, &key.name, LONGEST_KEPT_REVIEW).ok()?)
}

pub(super) fn review(worker: &mut Worker, request: &Request) -> Result<Value> {
    let part = worker.review_part.take();
    let source = Source::alone(request.game()?);
    let exact = request.within("exact", 0..=64)?;
    let effort = request.effort(worker.service.review_effort())?;
    let wants_book = request.get("book")?.unwrap_or(true);
    let wants_page = request.flag("page")?;
    let wants_record = request.flag("annotated")?;
    let streams = request.flag("progress")?;
    let book = if wants_book { worker.review_book()? } else { None };
    let mut reviewer = Reviewer::default().effort(effort).for_record(&source.record);
    if let Some(exact) = exact {
        reviewer = reviewer.exact(exact);
    }
    if let Some(book) = &book {
        reviewer = reviewer.book(book);
    }
    let game = &source.record.game;
    let observe = |judged: &Judgement| {
        if streams {
            request.progress(review::move_object(judged));
        }
    };
    let service = worker.service.clone();
    let storage = &*service.host.storage;
    let mut key = None;
    if request.flag("keep")? {
        key = Some(reviewer.key(game, service.weights_name()?));
    }
    let known = key.as_ref().and_then(|key| kept(storage, key));
    let new_key = key.filter(|_| known.is_none());
    let review = match part {
        _ if known.is_some() => known,
        None => {
            let batch = Batch::new(&worker.service.settings.options)?;
            reviewer.review_in(&batch, game, &request.stop, observe)?
        }
        Some(ReviewPart { known, step: Some(step) }) => {
            let finding = reviewer.run_step(worker.engine()?, game, &known, step, &request.stop)?;
            return Ok(json!({ "finding": finding }));
        }
        Some(ReviewPart { known, step: None }) => match reviewer.collect(game, &known, observe)? {
            Collected::Wanted(steps) => return Ok(json!({ "wanted": steps })),
            Collected::Done(review) => Some(review),
        },
    };
    let Some(review) = review else { return Ok(json!({})) };
    let sheet = Sheet::new(1, &source, &review, exact, &worker.service.openings);
    let mut fields = sheet.object();
    if let Some(book) = &book {
        mark_book_choices(&mut fields, &review, book)?;
    }
    // A review that cannot be kept is still of use.
    if let Some(key) = new_key
        && let Err(cause) = storage.write(Folder::Reviews, &key.name, &key.encode(&review))
    {
        fields["fault"] = cause.to_string().into();
    }
    if wants_page {
        fields["page"] = html::whole_page(fields.clone(), &source.record)?.into();
    }
    if wants_record {
        fields["annotated"] = records::object(&review.annotate(&source.record))?;
    }
    Ok(fields)
}
