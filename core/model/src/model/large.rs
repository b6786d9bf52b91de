//! Answering from shortlists of a large catalog.

use std::sync::Arc;

use namebound_entity::{EntitySource, Request};

use super::{Index, Job, Kind, Model};
use crate::excerpt::{self, Narrowed};
use crate::rivals::Rivals;
use crate::{Encodings, Error, Outcome, Result, Search, Shortlist, Shortlister};

/// The index of a catalog that is too large for the retriever to weigh whole.
pub(super) struct Large {
    pub source: Arc<dyn EntitySource>,
    pub shortlister: Shortlister,
    pub encodings: Encodings,
}

/// What a [`Job`] on one shortlist refers to.
struct Part<'a> {
    /// The position of the job on the whole catalog.
    job: usize,
    request: Request,
    index: Index,
    grammar: Narrowed<'a>,
}

impl Model {
    /// The parts of a catalog that a request may be about, likeliest first. There are none if the
    /// catalog is weighed whole, or the model spells its code.
    pub fn shortlists(&self, index: &Index, request: &Request) -> Result<Vec<Shortlist>> {
        let (Kind::Tokens(retriever, _), Ok(large)) = (&self.kind, index.get::<Large>()) else {
            return Ok(Vec::new());
        };
        large.shortlister.shortlists(large.source.catalog(), request, &|it| retriever.direction(it))
    }

    /// Each round answers, in one batch, the next shortlist of every job that has one worth trying.
    pub(super) async fn answer_shortlisted(
        &self,
        jobs: &[Job<'_>],
        search: &Search,
    ) -> Result<Vec<Result<Outcome>>> {
        let mut all = Vec::new();
        let mut catalogs = Vec::new();
        for job in jobs {
            all.push(Rivals::new(self.shortlists(job.index, job.request)?));
            catalogs.push(job.index.get::<Large>()?.source.catalog());
        }
        loop {
            let mut parts = Vec::new();
            for (at, (job, rivals)) in jobs.iter().zip(&all).enumerate() {
                let Kind::Tokens(retriever, _) = &self.kind else {
                    return Err(Error::ForeignIndex);
                };
                let Some(list) = rivals.next() else { continue };
                let encodings = &job.index.get::<Large>()?.encodings;
                parts.push(Part {
                    job: at,
                    request: excerpt::request(job.request, &list.entities),
                    index: retriever
                        .index(&excerpt::catalog(catalogs[at], &list.entities), encodings)?,
                    grammar: Narrowed::new(job, catalogs[at], list)?,
                });
                encodings.settle().await?;
            }
            if parts.is_empty() {
                let finish =
                    |(rivals, catalog)| Rivals::finish(rivals, catalog, search.beam.max(1));
                return Ok(all.into_iter().zip(catalogs).map(finish).collect());
            }
            let narrowed = parts.iter().map(|Part { job, request, index, grammar }| {
                let Job { language, explains, .. } = jobs[*job];
                Job { explains, ..Job::new(request, index, language, grammar) }
            });
            let outcomes = self.answer(&Vec::from_iter(narrowed), search).await?;
            let widened = parts.into_iter().zip(outcomes).map(|(part, outcome)| {
                let count = catalogs[part.job].entities.len();
                (part.job, outcome.map(|outcome| part.grammar.widen(outcome, count)))
            });
            Vec::from_iter(widened).into_iter().for_each(|(job, outcome)| all[job].add(outcome));
        }
    }
}
