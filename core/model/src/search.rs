//! Batched beam search under a language's mask.

use namebound_entity::{Rendered, Token};

use crate::finds::Finds;
use crate::reason::Attended;
use crate::{Decoder, Error, Evidence, Job, Reason, Result, Step, Values, Vocabulary};

/// How hard to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Search {
    /// How many sequences are kept at each step, and how many candidates at the end.
    pub beam: usize,
    /// The length at which a sequence of a T5 pack is given up.
    pub max_tokens: usize,
}

impl Default for Search {
    fn default() -> Self {
        Self { beam: 5, max_tokens: 96 }
    }
}

impl Search {
    /// The default search with another beam width.
    pub fn with_beam(beam: usize) -> Self {
        Self { beam, ..Self::default() }
    }
}

/// Code that passed its language's check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// The code, its entities and its warnings.
    pub rendered: Rendered,
    /// The likeliest tokens that render to it. Of code that was spelled, only its entity tokens.
    pub tokens: Vec<Token>,
    /// The model's probability of it. What the mask forbade is not shared out, so a model that
    /// wanted to write something else reports a low one.
    pub probability: f32,
    /// How often such code is right, if the pack has a [`Calibration`](crate::Calibration).
    /// Otherwise it is `probability`.
    pub confidence: f32,
    /// What it was ranked by.
    pub evidence: Evidence,
    /// One for each of the rendered entities, if the job [asks](Job::explains).
    pub reasons: Vec<Reason>,
}

/// What the search found for one request.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// At least one candidate, best first, no two with the same code.
    pub candidates: Vec<Candidate>,
    /// For each entity, its highest probability at any step of the likeliest candidate. It is zero
    /// for one that was never weighed.
    pub entity_scores: Vec<f32>,
    /// The entities of the [`Shortlist`](crate::Shortlist) that the best candidate was written
    /// from. It is empty if none was made.
    pub shortlist: Vec<namebound_entity::EntityId>,
    /// What the weighed entities attended to, until that goes into the candidates' reasons.
    pub(crate) attention: Option<Vec<(namebound_entity::EntityId, Attended)>>,
}

#[derive(Clone, Default)]
struct Sequence {
    /// In the language's numbering of keywords.
    tokens: Vec<Token>,
    log_probability: f32,
    /// What to feed next, in the generator's numbering.
    after: Option<(usize, Token)>,
    entity_scores: Vec<f32>,
    reasons: Vec<Reason>,
}

/// The search for one request.
struct Beam<'a> {
    job: Job<'a>,
    request: usize,
    width: usize,
    /// The generator's number for each of the language's keywords, if it has learned it.
    keywords: Vec<Option<usize>>,
    live: Vec<Sequence>,
    finds: Finds,
    failure: Option<Error>,
}

pub(crate) async fn run(
    decoder: &mut dyn Decoder,
    keywords: &[String],
    jobs: &[Job<'_>],
    search: &Search,
) -> Result<Vec<Result<Outcome>>> {
    let mut beams: Vec<Beam> = (jobs.iter().enumerate())
        .map(|(request, &job)| Beam::new(job, request, keywords, search.beam.max(1)))
        .collect();
    let mut fed = 0;
    for _ in 0..=search.max_tokens {
        let steps: Vec<Step> = beams.iter().flat_map(Beam::steps).collect();
        if steps.is_empty() {
            break;
        }
        let scores = Values::read(decoder.feed(&steps)?).await?;
        let mut first = 0;
        for beam in &mut beams {
            let rows = first..first + beam.live.len();
            first = rows.end;
            let scored = rows.map(|row| (fed + row, scores.row(row)));
            if let Err(error) = beam.advance(scored, decoder.vocabulary()) {
                beam.failure = Some(error);
            }
        }
        fed += steps.len();
    }
    Ok(beams.into_iter().map(Beam::finish).collect())
}

impl<'a> Beam<'a> {
    fn new(job: Job<'a>, request: usize, known: &[String], width: usize) -> Self {
        let keywords = job.language.keywords().iter();
        Self {
            job,
            request,
            width,
            keywords: keywords
                .map(|keyword| known.iter().position(|text| *text == keyword.text))
                .collect(),
            live: vec![Sequence::default()],
            finds: Finds::new(width, job.request),
            failure: None,
        }
    }

    fn steps(&self) -> impl Iterator<Item = Step> + '_ {
        self.live.iter().map(|sequence| Step { request: self.request, after: sequence.after })
    }

    fn for_generator(&self, token: Token) -> Option<Token> {
        match token {
            Token::Keyword(index) => (*self.keywords.get(index)?).map(Token::Keyword),
            other => Some(other),
        }
    }

    /// Extends the live sequences, given each one's step number and scores.
    fn advance<'s>(
        &mut self,
        scored: impl Iterator<Item = (usize, &'s [f32])>,
        vocabulary: &Vocabulary,
    ) -> Result<()> {
        let mut parents = std::mem::take(&mut self.live);
        let own_rows = vocabulary.rows(self.request);
        let mut options = Vec::new();
        for (at, (parent, (step, scores))) in parents.iter_mut().zip(scored).enumerate() {
            let total = log_sum_exp(own_rows.iter().flat_map(|rows| &scores[rows.clone()]))?;
            parent.entity_scores.resize(own_rows[1].len(), f32::MIN_POSITIVE);
            for (best, score) in parent.entity_scores.iter_mut().zip(&scores[own_rows[1].clone()]) {
                *best = best.max((score - total).exp());
            }
            for token in self.job.grammar.allowed(self.job.request, &parent.tokens)?.tokens() {
                let Some(fed) = self.for_generator(token) else { continue };
                let Some(row) = vocabulary.row(self.request, fed) else { continue };
                options.push((
                    parent.log_probability + scores[row] - total,
                    at,
                    token,
                    (step, fed),
                ));
            }
        }
        options.sort_by(|left, right| right.0.total_cmp(&left.0));
        for &(log_probability, parent, token, after) in &options {
            if self.live.len() == self.width || log_probability < self.finds.floor() {
                break;
            }
            let mut sequence =
                Sequence { log_probability, after: Some(after), ..parents[parent].clone() };
            if let (Token::Entity(entity), true) = (token, self.job.explains) {
                let before = parents[parent].log_probability;
                let offered = options.iter().filter_map(|&(total, from, token, _)| match token {
                    Token::Entity(id) if from == parent => Some((id, (total - before).exp())),
                    _ => None,
                });
                sequence.reasons.push(Reason::of_choice(entity, offered));
            }
            if token == Token::End {
                self.judge(sequence);
            } else {
                sequence.tokens.push(token);
                self.live.push(sequence);
            }
        }
        Ok(())
    }

    fn judge(&mut self, sequence: Sequence) {
        let Job { grammar, request, .. } = self.job;
        let Sequence { tokens, log_probability, entity_scores, reasons, .. } = sequence;
        let checked = grammar.render(request, &tokens).and_then(|mut rendered| {
            grammar.check(&rendered.code)?;
            rendered.rivals.retain(|rival| grammar.check(&rival.code).is_ok());
            Ok(rendered)
        });
        self.finds.add(checked, tokens, reasons, log_probability, log_probability, entity_scores);
    }

    fn finish(self) -> Result<Outcome> {
        self.failure.map_or_else(|| self.finds.finish(), Err)
    }
}

pub(crate) fn log_sum_exp<'a>(scores: impl Iterator<Item = &'a f32> + Clone) -> Result<f32> {
    if !scores.clone().all(|score| score.is_finite()) {
        return Err(Error::NotFinite);
    }
    let largest = scores.clone().fold(f32::MIN, |largest, &score| largest.max(score));
    Ok(largest + scores.map(|score| (score - largest).exp()).sum::<f32>().ln())
}
