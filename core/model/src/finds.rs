//! The finished sequences of a beam search.

use namebound_entity::{ErrorKind, Rendered, Request, Token};

use crate::{Candidate, Error, Evidence, Outcome, Reason, Result};

/// A sequence this many times less likely than the best accepted one is no alternative to it.
const ALTERNATIVE_ODDS: f32 = 200.0;

/// The best code that the language accepted, and why it rejected the rest.
pub(crate) struct Finds {
    width: usize,
    request_words: usize,
    /// Best first.
    accepted: Vec<Find>,
    /// The merit of the best rejected sequence, and the cause.
    rejection: Option<(f32, String)>,
    /// The same for those that the language refused.
    refusal: Option<(f32, namebound_entity::Error)>,
}

struct Find {
    candidate: Candidate,
    entity_scores: Vec<f32>,
}

impl Find {
    fn merit(&self) -> f32 {
        self.candidate.evidence.merit
    }
}

impl Finds {
    pub fn new(width: usize, request: &Request) -> Self {
        Self {
            width,
            request_words: request.len(),
            accepted: Vec::new(),
            rejection: None,
            refusal: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.accepted.is_empty()
    }

    /// The merit below which a sequence is given up, since sequences lose probability as they grow.
    pub fn floor(&self) -> f32 {
        let merit = |at: usize| self.accepted.get(at).map_or(f32::NEG_INFINITY, Find::merit);
        (merit(0) - ALTERNATIVE_ODDS.ln()).max(merit(self.width - 1))
    }

    /// Records the language's verdict on a sequence. Those that give the same code add up.
    pub fn add(
        &mut self,
        verdict: namebound_entity::Result<Rendered>,
        tokens: Vec<Token>,
        reasons: Vec<Reason>,
        log_probability: f32,
        merit: f32,
        entity_scores: Vec<f32>,
    ) {
        let rendered = match verdict {
            Ok(rendered) => rendered,
            Err(error) if error.kind == ErrorKind::Refused => {
                if self.refusal.as_ref().is_none_or(|(best, _)| merit > *best) {
                    self.refusal = Some((merit, error));
                }
                return;
            }
            Err(error) => {
                if self.rejection.as_ref().is_none_or(|(best, _)| merit > *best) {
                    self.rejection = Some((merit, error.message));
                }
                return;
            }
        };
        match self.accepted.iter_mut().find(|find| find.candidate.rendered.code == rendered.code) {
            Some(Find { candidate: Candidate { evidence, .. }, .. }) => {
                evidence.log_probability =
                    add_logarithms(evidence.log_probability, log_probability);
                evidence.merit = add_logarithms(evidence.merit, merit);
            }
            None => {
                let evidence = Evidence {
                    log_probability,
                    merit,
                    length: rendered.code.len(),
                    request_words: self.request_words,
                    doubts: rendered.doubts.clone(),
                };
                let candidate = Candidate {
                    rendered,
                    tokens,
                    probability: 0.0,
                    confidence: 0.0,
                    evidence,
                    reasons,
                };
                self.accepted.push(Find { candidate, entity_scores });
            }
        }
        self.accepted.sort_by(|left, right| right.merit().total_cmp(&left.merit()));
        self.accepted.truncate(self.width);
    }

    pub fn finish(mut self) -> Result<Outcome> {
        if let Some((merit, refusal)) = self.refusal
            && self.accepted.first().is_none_or(|best| merit > best.merit())
        {
            return Err(refusal.into());
        }
        let Some(best) = self.accepted.first_mut() else {
            let cause = self.rejection.map(|(_, cause)| cause);
            return Err(Error::NoCandidate(
                cause.unwrap_or_else(|| "no sequence came to an end".into()),
            ));
        };
        let entity_scores = std::mem::take(&mut best.entity_scores);
        let candidates = self.accepted.into_iter().map(|Find { candidate, .. }| {
            let probability = candidate.evidence.log_probability.exp().min(1.0);
            Candidate { probability, confidence: probability, ..candidate }
        });
        Ok(Outcome {
            candidates: candidates.collect(),
            entity_scores,
            shortlist: Vec::new(),
            attention: None,
        })
    }
}

fn add_logarithms(left: f32, right: f32) -> f32 {
    left.max(right) + (-(left - right).abs()).exp().ln_1p()
}
