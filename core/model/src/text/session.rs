//! A decoder-only generator's part in a search.

use burn::tensor::Tensor;
use namebound_entity::EntityId;
use namebound_kernels::{log_sum_exp, top};
use namebound_search::{
    AttentionWeights, BoundRequest, Choice, Error, Result, Scored, Session, Step,
};

use super::batch::{BatchDecoder, Input, PromptStates};
use super::bonus::Bonuses;
use super::guess::{look_up, rest_of_name};
use super::healing::Healing;
use super::menus::{Offer, Place};
use super::prefix::{self, Prefix};
use super::{Menus, TextGenerator};
use crate::HostMatrix;

/// At most this many pieces are tried after a draft,
const MOST_TRIED: usize = 200;
/// and none with a log-probability below this.
const LEAST_LIKELY: f32 = -16.0;
/// The cache starts with room for a draft of at most this many pieces.
const MOST_RESERVED: usize = 256;

pub(super) struct TextSession<'a> {
    decoder: BatchDecoder<'a>,
    batch: &'a [BoundRequest<'a>],
    /// The states at the prompts' ends, until the first steps are scored.
    prompt_ends: Option<PromptStates>,
    /// Each prompt's pieces.
    prompts: Vec<Vec<u32>>,
    /// The length of the first prompt's fixed start, if that was read and is yet to be stored.
    unstored: Option<usize>,
    /// Whether the cache is worth leaving to the next session, and no step was broken off.
    leaves_cache: bool,
    healing: Healing,
    /// Whether each prompt leaves a code fence open.
    is_fenced: Vec<bool>,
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
        let is_fenced = Vec::from_iter(prompts.iter().map(|prompt| prompt.is_fenced));
        let pieces = Vec::from_iter(prompts.iter().map(|prompt| prompt.pieces.clone()));
        let mut prefix = Prefix::default();
        let mut unstored = None;
        // A pack with adapters has a short prompt with no fixed start.
        if let Some(first) = prompts.first().filter(|_| generator.is_stock) {
            let last = generator.last_prompt.take(generator.is_large());
            // A draft also leaves the rows of wrong guesses and of dead ends.
            let rows =
                first.pieces.len() + generator.decoding.max_pieces.min(MOST_RESERVED) * 3 / 2;
            let store = batch[0].prompt_store;
            prefix = last.reuse(&first.pieces, first.fixed, rows, store, &generator.model);
            unstored = prefix.lacks(first.fixed).then_some(first.fixed);
        }
        let (decoder, ends) = BatchDecoder::start(generator, prompts, menus, prefix)?;
        Ok(Self {
            decoder,
            batch,
            prompt_ends: Some(ends),
            prompts: pieces,
            unstored,
            leaves_cache: false,
            healing: Healing::default(),
            is_fenced,
            offers: Vec::new(),
        })
    }

    fn input(&self, step: &Step) -> Option<(usize, Input)> {
        let (parent, choice) = step.after?;
        let input = match choice {
            Choice::Piece(number) => match self.healing.get(number) {
                Some(replacement) => Input::Replacement(replacement.piece),
                None => Input::Piece(number),
            },
            _ => Input::Name(*self.offers[parent].iter().find(|it| it.choice() == choice)?),
        };
        Some((parent, input))
    }

    /// The likeliest pieces, given their logits and the logarithm of the softmax's denominator.
    fn likely_pieces(&self, step: &Step, logits: &[f32], total: f32) -> Vec<Scored> {
        let tokenizer = &self.decoder.generator.model.pieces;
        let mut best = top(logits, MOST_TRIED, total + LEAST_LIKELY);
        // However unlikely, ending may be all that the language allows.
        let end = tokenizer.end() as usize;
        if best.iter().all(|&(piece, _)| piece != end) {
            best.push((end, logits[end]));
        }
        let may_close = self.is_fenced[step.request] && step.draft.text.ends_with('\n');
        let ends = |piece| tokenizer.is_end(piece) || may_close && tokenizer.is_fence(piece);
        let choice = |piece| if ends(piece) { Choice::End } else { Choice::Piece(piece) };
        best.into_iter()
            .map(|(piece, logit)| Scored::new(choice(piece as u32), logit - total))
            .collect()
    }

    /// Lets each request's first step replace its prompt's last piece, given the states before that.
    async fn heal(&mut self, states: Tensor<2>, options: &mut [Vec<Scored>]) -> Result<()> {
        let model = &self.decoder.generator.model;
        let logits = HostMatrix::read(model.logits(states)).await?;
        for (row, (prompt, options)) in self.prompts.iter().zip(options).enumerate() {
            if let [_, .., last] = prompt[..] {
                self.healing.offer(&model.pieces, last, logits.row(row), options)?;
            }
        }
        Ok(())
    }
}

impl Session for TextSession<'_> {
    /// The likely pieces and the offered names, under one softmax.
    async fn score(&mut self, steps: &[Step<'_>]) -> Result<Vec<Vec<Scored>>> {
        self.leaves_cache = false;
        if let Some(fixed) = self.unstored.take()
            && let Some(store) = self.batch[0].prompt_store
        {
            prefix::save(&self.prompts[0][..fixed], &self.decoder.cache, store).await?;
        }
        let prompt_ends = self.prompt_ends.take();
        let states = match &prompt_ends {
            Some(ends) => ends.last.clone(),
            None => {
                let inputs: Option<Vec<_>> = steps.iter().map(|step| self.input(step)).collect();
                let unknown = || Error::Model("a step follows no choice that was offered".into());
                self.decoder.feed(&inputs.ok_or_else(unknown)?)?
            }
        };
        let mut places = Vec::new();
        for step in steps {
            let rules = self.batch[step.request].rules()?;
            places.push(
                Place::after(step.draft, step.request, rules, &mut self.decoder.menus).await?,
            );
        }
        let logits = self.decoder.generator.model.logits(states.clone());
        let mut totals = log_sum_exp(logits.clone());
        let mut names = None;
        if let Some(menus) = &mut self.decoder.menus
            && let Some(scored) = menus.score(states, &places)?
        {
            totals = log_sum_exp(Tensor::cat(vec![totals, scored.scores.clone()], 1));
            names = Some((HostMatrix::read(scored.scores).await?, scored.columns));
        }
        let logits = HostMatrix::read(logits).await?;
        let totals = HostMatrix::read(totals).await?.data;

        let mut all = Vec::new();
        for (row, (step, Place { offers, .. })) in steps.iter().zip(places).enumerate() {
            let mut options = self.likely_pieces(step, logits.row(row), totals[row]);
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
        if let Some(states) = prompt_ends.and_then(|ends| ends.before_last) {
            self.heal(states, &mut all).await?;
        }
        // The cache of a batch is too large to keep for the sake of its first prompt.
        self.leaves_cache = self.batch.len() == 1 && self.decoder.generator.is_stock;
        Ok(all)
    }

    fn guess(&self, step: &Step) -> Vec<u32> {
        let mut history = self.prompts[step.request].clone();
        for choice in &step.draft.choices {
            let Choice::Piece(number) = *choice else { continue };
            let replacement = self.healing.get(number).inspect(|_| _ = history.pop());
            history.push(replacement.map_or(number, |it| it.piece));
        }
        let tokenizer = &self.decoder.generator.model.pieces;
        let bound = &self.batch[step.request];
        let name = || {
            let rest = rest_of_name(&step.draft.text, bound, bound.rules().ok()?)?;
            tokenizer.of_sequel(rest).ok().filter(|pieces| !pieces.is_empty())
        };
        // One piece in common is often chance.
        let (sequel, matched) = look_up(&history);
        let name = (matched < 2).then(name).flatten();
        let mut pieces = name.unwrap_or_else(|| sequel.to_vec());
        pieces.truncate(pieces.iter().take_while(|&&piece| !tokenizer.is_end(piece)).count());
        pieces
    }

    fn spell(&self, pieces: &[u32]) -> Result<String> {
        // A replacement is whole characters and a draft's first step, so it always comes alone.
        match pieces.first().and_then(|&number| self.healing.get(number)) {
            Some(replacement) => Ok(replacement.added.clone()),
            None => Ok(self.decoder.generator.model.pieces.sequel(pieces)?),
        }
    }

    fn prompt(&self, request: usize) -> Result<String> {
        Ok(self.decoder.generator.model.pieces.sequel(&self.prompts[request])?)
    }

    async fn attention(&self, request: usize) -> Result<Vec<(EntityId, AttentionWeights)>> {
        match &self.decoder.menus {
            Some(menus) => Ok(menus.attention(request).await?),
            None => Ok(Vec::new()),
        }
    }
}

impl Drop for TextSession<'_> {
    fn drop(&mut self) {
        if self.leaves_cache {
            let cache = std::mem::take(&mut self.decoder.cache);
            let prefix = Prefix { pieces: self.prompts.swap_remove(0), cache };
            self.decoder.generator.last_prompt.leave(prefix);
        }
    }
}
