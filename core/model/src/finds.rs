//! The finished sequences of a beam search.

use namebound_entity::{Rendered, Token};

use crate::{Candidate, Error, Outcome, Result};

/// A sequence this many times less likely than the best accepted one is no alternative to it.
const ALTERNATIVE_ODDS: f32 = 200.0;

/// The best code that the language accepted, and why it rejected the rest.
pub(crate) struct Finds {
    width: usize,
    /// Best first.
    accepted: Vec<Find>,
    /// The merit of the best rejected sequence, and the cause.
    rejection: Option<(f32, String)>,
}

struct Find {
    candidate: Candidate,
    /// What candidates are ranked by: a log-probability, perhaps with bonuses.
    merit: f32,
    entity_scores: Vec<f32>,
}

impl Finds {
    pub fn new(width: usize) -> Self {
        Self { width, accepted: Vec::new(), rejection: None }
    }

    pub fn is_empty(&self) -> bool {
        self.accepted.is_empty()
    }

    /// The merit below which a sequence is given up, since sequences lose probability as they grow.
    pub fn floor(&self) -> f32 {
        let merit = |at: usize| self.accepted.get(at).map_or(f32::NEG_INFINITY, |find| find.merit);
        (merit(0) - ALTERNATIVE_ODDS.ln()).max(merit(self.width - 1))
    }

    /// Records the language's verdict on a sequence. Those that give the same code add up.
    pub fn add(
        &mut self,
        verdict: namebound_entity::Result<Rendered>,
        tokens: Vec<Token>,
        log_probability: f32,
        merit: f32,
        entity_scores: Vec<f32>,
    ) {
        let (rendered, probability) = match verdict {
            Ok(rendered) => (rendered, log_probability.exp()),
            Err(error) => {
                if self.rejection.as_ref().is_none_or(|(best, _)| merit > *best) {
                    self.rejection = Some((merit, error.message));
                }
                return;
            }
        };
        match self.accepted.iter_mut().find(|find| find.candidate.rendered.code == rendered.code) {
            Some(find) => {
                find.candidate.probability = (find.candidate.probability + probability).min(1.0);
                find.merit = find.merit.max(merit) + (-(find.merit - merit).abs()).exp().ln_1p();
            }
            None => {
                let candidate = Candidate { rendered, tokens, probability };
                self.accepted.push(Find { candidate, merit, entity_scores });
            }
        }
        self.accepted.sort_by(|left, right| right.merit.total_cmp(&left.merit));
        self.accepted.truncate(self.width);
    }

    pub fn finish(mut self) -> Result<Outcome> {
        let Some(best) = self.accepted.first_mut() else {
            let cause = self.rejection.map(|(_, cause)| cause);
            return Err(Error::NoCandidate(
                cause.unwrap_or_else(|| "no sequence came to an end".into()),
            ));
        };
        let entity_scores = std::mem::take(&mut best.entity_scores);
        let candidates = self.accepted.into_iter().map(|find| find.candidate).collect();
        Ok(Outcome { candidates, entity_scores })
    }
}
