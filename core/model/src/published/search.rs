//! Beam search over pieces and entities, under a language's rules for text.

use namebound_entity::{ErrorKind, Fit, Request, TextGrammar, Token};
use namebound_kernels::top;

use super::describe;
use super::network::{PublishedIndex, PublishedNetwork, lead};
use crate::finds::Finds;
use crate::search::log_sum_exp;
use crate::{Error, Generator, Job, Outcome, Result, Search, Step, Values, Vocabulary};

/// The length at which a draft is given up.
const MAX_STEPS: usize = 160;
/// The log-probability at which a draft is given up, and how far below a refused one.
const FLOOR: f32 = -40.0;
const BELOW_REFUSED: f32 = 5.0;
/// After each draft, this many of the likeliest pieces are tried.
const PIECES_TRIED: usize = 32;
/// The retriever holds the states of all descriptions of this many requests at once.
const REQUESTS_TOGETHER: usize = 8;

#[derive(Clone, Default)]
struct Draft {
    text: String,
    /// Its entity tokens.
    tokens: Vec<Token>,
    log_probability: f32,
    after: Option<(usize, Token)>,
    entity_scores: Vec<f32>,
}

struct Beam<'a> {
    request: &'a Request,
    index: &'a PublishedIndex,
    rules: &'a dyn TextGrammar,
    /// Its place in the batch.
    place: usize,
    width: usize,
    live: Vec<Draft>,
    finds: Finds,
    /// The likeliest finished draft that the language did not accept.
    refused: Option<Draft>,
}

impl PublishedNetwork {
    pub(crate) async fn search(
        &self,
        jobs: &[Job<'_>],
        search: &Search,
    ) -> Result<Vec<Result<Outcome>>> {
        let mut outcomes = Vec::new();
        for some in jobs.chunks(REQUESTS_TOGETHER) {
            let beams = some.iter().enumerate().map(|(at, job)| Beam::new(job, at, search.beam));
            let mut beams = beams.collect::<Result<Vec<_>>>()?;
            self.write(some, &mut beams).await?;
            outcomes.extend(beams.into_iter().map(Beam::finish));
        }
        Ok(outcomes)
    }

    async fn write(&self, jobs: &[Job<'_>], beams: &mut [Beam<'_>]) -> Result<()> {
        let mut prompts = Vec::new();
        for (job, Beam { request, index, .. }) in jobs.iter().zip(&*beams) {
            let listed = match job.listed {
                Some(given) => given.to_vec(),
                None => self.nearest(request, index).await?,
            };
            prompts.push(self.prompt(request, index, &listed)?);
        }
        let weighed = beams.iter().filter_map(|beam| beam.index.descriptions());
        let mut decoder = self.generator.decoder(self.retrieve(&prompts, weighed)?)?;
        let mut fed = 0;
        for _ in 0..MAX_STEPS {
            let steps = Vec::from_iter(beams.iter().flat_map(Beam::steps));
            if steps.is_empty() {
                break;
            }
            let scores = Values::read(decoder.feed(&steps)?).await?;
            let mut scored = (0..steps.len()).map(|row| (fed + row, scores.row(row)));
            for beam in beams.iter_mut() {
                let own = Vec::from_iter(scored.by_ref().take(beam.live.len()));
                beam.advance(&own, decoder.vocabulary(), self.generator.keywords())?;
            }
            fed += steps.len();
        }
        Ok(())
    }
}

impl<'a> Beam<'a> {
    fn new(job: &Job<'a>, place: usize, width: usize) -> Result<Self> {
        let no_rules = "this pack spells its code, and the language has no rules for text";
        let rules = job.grammar.text();
        let rules =
            rules.ok_or_else(|| namebound_entity::Error::new(ErrorKind::Unsupported, no_rules))?;
        let index: &PublishedIndex = job.index.get()?;
        let width = width.max(1);
        let entity_scores = vec![0.0; index.catalog.entities.len()];
        let live = vec![Draft { entity_scores, ..Draft::default() }];
        let finds = Finds::new(width, job.request);
        Ok(Self { request: job.request, index, rules, place, width, live, finds, refused: None })
    }

    fn steps(&self) -> impl Iterator<Item = Step> + '_ {
        self.live.iter().map(|draft| Step { request: self.place, after: draft.after })
    }

    /// Extends the live drafts, given each one's step number and scores.
    fn advance(
        &mut self,
        scored: &[(usize, &[f32])],
        vocabulary: &Vocabulary,
        pieces: &[String],
    ) -> Result<()> {
        let mut parents = std::mem::take(&mut self.live);
        let mut options = Vec::new();
        for (at, (parent, (_, scores))) in parents.iter_mut().zip(scored).enumerate() {
            let likely = self.likely(parent, scores, vocabulary)?;
            options.extend(likely.into_iter().map(|(token, total)| (total, at, token)));
        }
        options.sort_by(|left, right| right.0.total_cmp(&left.0));
        for (log_probability, at, token) in options {
            if self.live.len() == self.width || log_probability < self.floor() {
                break;
            }
            let after = Some((scored[at].0, token));
            let mut draft = Draft { log_probability, after, ..parents[at].clone() };
            match token {
                Token::Keyword(piece) if pieces[piece].is_empty() => continue,
                Token::Keyword(piece) => draft.text += &pieces[piece],
                Token::Entity(id) => {
                    draft.text.extend([lead(&draft.text), &self.index.catalog.entities[id].name]);
                    draft.tokens.push(token);
                }
                _ => {
                    self.judge(draft);
                    continue;
                }
            }
            if self.rules.fit(self.request, &draft.text)? == Fit::Open {
                self.live.push(draft);
            }
        }
        Ok(())
    }

    fn floor(&self) -> f32 {
        let refused = self.refused.as_ref().map(|draft| draft.log_probability - BELOW_REFUSED);
        self.finds.floor().max(refused.unwrap_or(FLOOR))
    }

    fn judge(&mut self, draft: Draft) {
        let verdict = self.rules.finish(self.request, &draft.text);
        let merit = draft.log_probability;
        if verdict.is_err() && self.refused.as_ref().is_none_or(|it| it.log_probability < merit) {
            self.refused = Some(draft.clone());
        }
        self.finds.add(verdict, draft.tokens, Vec::new(), merit, merit, draft.entity_scores);
    }

    fn finish(self) -> Result<Outcome> {
        let text = self.refused.unwrap_or_default().text;
        self.finds.finish().map_err(|error| match error {
            Error::NoCandidate(cause) => {
                Error::Refused { cause, named: describe::named(&self.index.catalog, &text) }
            }
            other => other,
        })
    }

    /// The tokens worth trying after a draft, each with the log-probability that it would then have.
    fn likely(
        &self,
        draft: &mut Draft,
        scores: &[f32],
        vocabulary: &Vocabulary,
    ) -> Result<Vec<(Token, f32)>> {
        let [common, entities, _] = vocabulary.rows(self.place).map(|rows| &scores[rows]);
        let total = log_sum_exp(common.iter().chain(entities))?;
        for (best, score) in draft.entity_scores.iter_mut().zip(entities) {
            *best = best.max((score - total).exp());
        }
        let pieces = top(&common[1..], PIECES_TRIED, f32::NEG_INFINITY).into_iter();
        let mut tokens = vec![(Token::End, common[0])];
        tokens.extend(pieces.map(|(piece, score)| (Token::Keyword(piece), score)));
        if !entities.is_empty() {
            let names =
                self.rules.names(self.request, &[&draft.text, lead(&draft.text)].concat())?;
            tokens.extend(names.into_iter().map(|id| (Token::Entity(id), entities[id])));
        }
        tokens.iter_mut().for_each(|(_, score)| *score += draft.log_probability - total);
        Ok(tokens)
    }
}
