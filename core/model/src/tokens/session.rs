//! A T5 pack's part in a search.

use namebound_entity::{EntityId, Token, word_spans};
use namebound_search::{AttentionWeights, BoundRequest, Choice, Result, Scored, Session, Step};

use super::generator::T5Decoder;
use crate::HostMatrix;
use crate::layers::{AttentionInputs, mean_weights};
use crate::vocabulary::{Decoder, DecoderInput, log_sum_exp};

pub(super) struct T5Session<'a> {
    decoder: T5Decoder<'a>,
    batch: &'a [BoundRequest<'a>],
    /// For each request and each keyword of its language, the pack's number if it has learned it.
    keywords: Vec<Vec<Option<usize>>>,
    attention: Vec<AttentionInputs>,
}

impl<'a> T5Session<'a> {
    pub fn new(
        decoder: T5Decoder<'a>,
        learned: &[String],
        batch: &'a [BoundRequest<'a>],
        attention: Vec<AttentionInputs>,
    ) -> Self {
        let numbers = |bound: &BoundRequest| {
            let keywords = bound.language.keywords().iter();
            keywords.map(|keyword| learned.iter().position(|it| *it == keyword.text)).collect()
        };
        Self { decoder, batch, keywords: batch.iter().map(numbers).collect(), attention }
    }

    fn input(&self, step: &Step) -> DecoderInput {
        let after = step.after.and_then(|(parent, choice)| match choice.token()? {
            Token::Keyword(at) => Some((parent, Token::Keyword(self.keywords[step.request][at]?))),
            token => Some((parent, token)),
        });
        DecoderInput::new(step.request, after)
    }

    /// All of a request's tokens under one softmax.
    fn options(&self, request: usize, scores: &[f32]) -> Vec<Scored> {
        let [common, entities, words] =
            self.decoder.vocabulary().rows(request).map(|it| &scores[it]);
        let total = log_sum_exp(common.iter().chain(entities).chain(words));
        let keywords = self.keywords[request].iter().enumerate();
        let options = [(Choice::End, common[0])]
            .into_iter()
            .chain(keywords.filter_map(|(at, &own)| Some((Choice::Keyword(at), common[1 + own?]))))
            .chain(entities.iter().enumerate().map(|(id, &score)| (Choice::Entity(id, ""), score)))
            .chain(words.iter().enumerate().map(|(at, &score)| (Choice::Word(at), score)));
        options.map(|(choice, score)| Scored::new(choice, score - total)).collect()
    }
}

impl Session for T5Session<'_> {
    async fn score(&mut self, steps: &[Step<'_>]) -> Result<Vec<Vec<Scored>>> {
        let inputs = Vec::from_iter(steps.iter().map(|step| self.input(step)));
        let scores = HostMatrix::read(self.decoder.feed(&inputs)?).await?;
        let options = |(row, step): (usize, &Step)| self.options(step.request, scores.row(row));
        Ok(steps.iter().enumerate().map(options).collect())
    }

    fn openings(&self, request: usize) -> Vec<Choice> {
        let bound = &self.batch[request];
        // The search will meet an error of the mask by itself.
        let mask = bound.grammar.allowed(bound.request, &[]).unwrap_or_default();
        let learned = |token| match token {
            Token::Keyword(at) => self.keywords[request].get(at)?.map(|_| Choice::Keyword(at)),
            _ => None,
        };
        mask.tokens().filter_map(learned).collect()
    }

    async fn attention(&self, request: usize) -> Result<Vec<(EntityId, AttentionWeights)>> {
        let weights = mean_weights(&self.attention).await?;
        let own = weights.get(self.decoder.vocabulary().entities.of(request)).unwrap_or_default();
        let words = word_spans(self.batch[request].request.typed());
        let of_words = |row: &Vec<f32>| words.iter().cloned().zip(row.iter().copied()).collect();
        Ok(own.iter().map(of_words).enumerate().collect())
    }
}
