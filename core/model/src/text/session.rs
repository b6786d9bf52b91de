//! A decoder-only generator's part in a search.

use burn::tensor::Tensor;
use namebound_entity::EntityId;
use namebound_kernels::{log_sum_exp, top};
use namebound_search::{
    AttentionWeights, BoundRequest, Choice, Error, Result, Scored, Session, Step,
};

use super::batch::{BatchDecoder, Input};
use super::bonus::Bonuses;
use super::menus::{Offer, Place};
use super::{Menus, TextGenerator};
use crate::HostMatrix;

/// At most this many pieces are tried after a draft,
const MOST_TRIED: usize = 200;
/// and none with a log-probability below this.
const LEAST_LIKELY: f32 = -16.0;

pub(super) struct TextSession<'a> {
    decoder: BatchDecoder<'a>,
    batch: &'a [BoundRequest<'a>],
    /// The states at the prompts' ends, until the first steps are scored.
    prompt_ends: Option<Tensor<2>>,
    /// The names that were offered at each step.
    offers: Vec<Vec<Offer>>,
}

impl<'a> TextSession<'a> {
    pub fn new(
        generator: &'a TextGenerator,
        batch: &'a [BoundRequest<'a>],
        picks: &[Vec<EntityId>],
        menus: Option<Menus>,
    ) -> Result<Self> {
        let mut prompts = Vec::new();
        for (bound, picks) in batch.iter().zip(picks) {
            prompts.push(generator.prompt(bound.request, bound.rules()?, picks)?);
        }
        let (decoder, ends) = BatchDecoder::start(generator, prompts, menus)?;
        Ok(Self { decoder, batch, prompt_ends: Some(ends), offers: Vec::new() })
    }

    fn input(&self, step: &Step) -> Option<(usize, Input)> {
        let (parent, choice) = step.after?;
        let input = match choice {
            Choice::Piece(piece) => Input::Piece(piece),
            _ => Input::Name(*self.offers[parent].iter().find(|it| it.choice() == choice)?),
        };
        Some((parent, input))
    }

    /// The likeliest pieces, given their logits and the logarithm of the softmax's denominator.
    fn likely_pieces(&self, logits: &[f32], total: f32) -> Vec<Scored> {
        let tokenizer = &self.decoder.generator.model.pieces;
        let mut best = top(logits, MOST_TRIED, total + LEAST_LIKELY);
        // However unlikely, ending may be all that the language allows.
        let end = tokenizer.end() as usize;
        if best.iter().all(|&(piece, _)| piece != end) {
            best.push((end, logits[end]));
        }
        let choice =
            |piece| if tokenizer.is_end(piece) { Choice::End } else { Choice::Piece(piece) };
        best.into_iter()
            .map(|(piece, logit)| Scored::new(choice(piece as u32), logit - total))
            .collect()
    }
}

impl Session for TextSession<'_> {
    /// The likely pieces and the offered names, under one softmax.
    async fn score(&mut self, steps: &[Step<'_>]) -> Result<Vec<Vec<Scored>>> {
        let states = match self.prompt_ends.take() {
            Some(ends) => ends,
            None => {
                let inputs: Option<Vec<_>> = steps.iter().map(|step| self.input(step)).collect();
                let unknown = || Error::Model("a step follows no choice that was offered".into());
                self.decoder.feed(&inputs.ok_or_else(unknown)?)?
            }
        };
        let mut places = Vec::new();
        for step in steps {
            let rules = self.batch[step.request].rules()?;
            places.push(self.decoder.place(step.request, rules, step.draft).await?);
        }
        let logits = self.decoder.generator.model.logits(states.clone());
        let mut totals = log_sum_exp(logits.clone());
        let mut names = None;
        if let Some(scored) = self.decoder.score_names(states, &places)? {
            totals = log_sum_exp(Tensor::cat(vec![totals, scored.scores.clone()], 1));
            names = Some((HostMatrix::read(scored.scores).await?, scored.columns));
        }
        let logits = HostMatrix::read(logits).await?;
        let totals = HostMatrix::read(totals).await?.data;

        let mut all = Vec::new();
        for (row, (step, Place { offers, .. })) in steps.iter().zip(places).enumerate() {
            let mut options = self.likely_pieces(logits.row(row), totals[row]);
            if let Some((scores, columns)) = &names {
                let score = |offer: &Offer| scores.row(row)[columns[offer]] - totals[row];
                options
                    .extend(offers.iter().map(|offer| Scored::new(offer.choice(), score(offer))));
            }
            let hints = self.decoder.menus.as_ref().map(|menus| menus.hints(step.request));
            let bonuses = Bonuses::new(self.decoder.generator.decoding, hints, step.draft);
            options.iter_mut().for_each(|option| option.bonus = bonuses.of(option.choice));
            self.offers.push(offers);
            all.push(options);
        }
        Ok(all)
    }

    fn spell(&self, pieces: &[u32]) -> Result<String> {
        Ok(self.decoder.generator.model.pieces.sequel(pieces)?)
    }

    async fn attention(&self, request: usize) -> Result<Vec<(EntityId, AttentionWeights)>> {
        match &self.decoder.menus {
            Some(menus) => Ok(menus.attention(request).await?),
            None => Ok(Vec::new()),
        }
    }
}
