//! The loss that trains a retriever, and with it any adapters of the generator.

use burn::tensor::Tensor;
use namebound_entity::{Marked, Request, TextGrammar};
use namebound_kernels::{log_sum_exp, matrix};
use namebound_search::Draft;

use super::batch::{BatchDecoder, Input, check_length};
use super::generator::Prompt;
use super::menus::{NameScores, Place};
use super::prefix::Prefix;
use super::{EntityIndex, Menus, TextNetwork};
use crate::{Result, Segments};

/// A request and the draft that answers it.
#[derive(Clone, Copy)]
pub struct TrainingExample<'a> {
    /// What is asked.
    pub request: &'a Request,
    /// The indexed catalog.
    pub index: &'a EntityIndex,
    /// Its language's rules.
    pub rules: &'a dyn TextGrammar,
    /// The answer.
    pub target: &'a Marked,
}

/// A place in a target, and what is chosen there. The last of a target is its end.
type TargetStep = (Place, Input);

/// What the generator gives at each step of a batch's targets.
struct Reading {
    steps: Vec<TargetStep>,
    /// `[steps, width]`
    states: Tensor<2>,
    /// `[steps, 1]`: the logarithm of the softmax's denominator over the generator's own pieces.
    totals: Tensor<2>,
    menus: Option<Menus>,
}

impl TextNetwork {
    /// The negative log-likelihood of each target and its end, summed over the batch: `[1, 1]`.
    ///
    /// One softmax runs over the generator's pieces and the names that are offered at a place.
    pub async fn loss(&self, examples: &[TrainingExample<'_>]) -> Result<Tensor<2>> {
        let (mut prompts, mut menus) = self.prompts(examples).await?;
        let mut targets = Vec::new();
        for (request, (example, prompt)) in examples.iter().zip(&mut prompts).enumerate() {
            targets.push(self.steps(request, example, prompt, &mut menus).await?);
        }
        let Reading { steps, states, mut totals, mut menus } = match self.generator.is_stock {
            true => self.read_frozen(prompts, targets, menus).await?,
            false => self.read_adapted(prompts, targets, menus)?,
        };
        let (places, wanted): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
        let generator = &self.generator.model;
        let device = generator.device();

        let mut wanted_rows = vec![0.0; wanted.len() * generator.width()];
        for (row, input) in wanted_rows.chunks_mut(generator.width()).zip(&wanted) {
            if let Input::Piece(piece) = input {
                row.copy_from_slice(&generator.output_rows.row(*piece as usize));
            }
        }
        let mut scores = (states.clone() * matrix(wanted_rows, states.dims(), device)).sum_dim(1);
        let names = menus.as_mut().map(|menus| menus.score(states, &places)).transpose()?;
        if let Some(NameScores { scores: names, columns }) = names.flatten() {
            let mut marks = vec![0.0; wanted.len() * columns.len()];
            for (row, input) in marks.chunks_mut(columns.len()).zip(&wanted) {
                if let Input::Name(offer) = input {
                    row[columns[offer]] = 1.0;
                }
            }
            scores = scores + (names.clone() * matrix(marks, names.dims(), device)).sum_dim(1);
            totals = log_sum_exp(Tensor::cat(vec![totals, names], 1));
        }
        Ok((totals - scores).sum_dim(0))
    }

    async fn prompts(
        &self,
        examples: &[TrainingExample<'_>],
    ) -> Result<(Vec<Prompt>, Option<Menus>)> {
        let mut rankers = Vec::new();
        let mut prompts = Vec::new();
        for &TrainingExample { request, index, rules, target } in examples {
            let (ranker, nearest) = self.ranking.pick(request, Some(rules), index).await?;
            let true_ones = target.mentions.iter().map(|mention| mention.entity).collect();
            // Drawn either way, so that a seed gives the same noise afterwards.
            let mixed = self.dropout.listing(nearest.clone(), &true_ones, self.ranking.count);
            let picks = if self.menus.is_none() { mixed } else { nearest };
            prompts.push(self.generator.prompt(request, rules, &picks)?);
            rankers.push(ranker);
        }
        Ok((prompts, self.menus.clone().map(|retriever| Menus::new(retriever, rankers))))
    }

    /// The steps that write a target. A name that misses its menu is spelled, as it would have to
    /// be in an answer.
    async fn steps(
        &self,
        request: usize,
        example: &TrainingExample<'_>,
        prompt: &mut Prompt,
        menus: &mut Option<Menus>,
    ) -> Result<Vec<TargetStep>> {
        let rules = example.rules;
        let pieces = &self.generator.model.pieces;
        let mut target = example.target.clone();
        let mut draft = Draft::default();
        if self.generator.is_stock {
            draft.text = self.join(prompt, &mut target, example)?;
        }
        let spell = |text| pieces.of_sequel(text).map(|ids| ids.into_iter().map(Input::Piece));
        let mut inputs = Vec::new();
        let mut written = draft.text.len();
        for mention in &target.mentions {
            let Some(menus) = menus else { break };
            for separator in [" ", ".", ""] {
                let before = target.draft[..mention.bytes.start].strip_suffix(separator);
                let Some(before) = before.filter(|it| it.len() >= written) else { continue };
                let offers = menus.offers(request, rules, before, separator).await?;
                if let Some(&offer) = offers.iter().find(|offer| offer.entity == mention.entity) {
                    inputs.extend(spell(&before[written..])?);
                    inputs.push(Input::Name(offer));
                    written = mention.bytes.end;
                    break;
                }
            }
        }
        inputs.extend(spell(&target.draft[written..])?);

        let mut steps = Vec::new();
        for input in inputs {
            steps.push((Place::after(&draft, request, rules, menus).await?, input));
            draft = match input {
                Input::Piece(piece) => draft.with_piece(piece, |it| Ok(pieces.sequel(it)?))?,
                Input::Name(it) => {
                    draft.with_name(it.entity, it.separator, &example.index.items[it.entity].name)
                }
                Input::Replacement(_) => unreachable!("a prompt is healed before its target"),
            };
        }
        let end = Place::after(&draft, request, rules, menus).await?;
        steps.push((end, Input::Piece(pieces.end())));
        Ok(steps)
    }

    /// Joins a prompt and a target as a stock model would write them, and gives the start of the
    /// target that is now in the prompt's last piece.
    fn join(
        &self,
        prompt: &mut Prompt,
        target: &mut Marked,
        example: &TrainingExample,
    ) -> Result<String> {
        let pieces = &self.generator.model.pieces;
        let [_, .., last] = &mut prompt.pieces[..] else { return Ok(String::new()) };
        let written = pieces.sequel(&[*last])?;
        // A target starts with the space that parts it from a prompt, and this one needs none.
        if written.ends_with('\n')
            && let Some(bare) = target.draft.strip_prefix(' ')
            && example.rules.finish(example.request, bare).is_ok()
        {
            target.draft.remove(0);
            target.mentions.retain(|it| it.bytes.start > 0);
            target
                .mentions
                .iter_mut()
                .for_each(|it| it.bytes = it.bytes.start - 1..it.bytes.end - 1);
        }
        let plain = &target.draft
            [..target.mentions.first().map_or(target.draft.len(), |it| it.bytes.start)];
        let Some(&first) = pieces.of_sequel(&format!("{written}{plain}"))?.first() else {
            return Ok(String::new());
        };
        let healed = pieces.sequel(&[first])?;
        let added = healed.strip_prefix(&written).filter(|added| plain.starts_with(added));
        Ok(added.inspect(|_| *last = first).unwrap_or_default().into())
    }

    /// One pass reads the prompts, and another all the targets.
    fn read_adapted(
        &self,
        prompts: Vec<Prompt>,
        targets: Vec<Vec<TargetStep>>,
        menus: Option<Menus>,
    ) -> Result<Reading> {
        let count = prompts.len();
        let (mut decoder, ends) =
            BatchDecoder::start(&self.generator, prompts, menus, Prefix::default())?;
        let mut steps = Vec::new();
        let mut others = Vec::new();
        let mut fed = Vec::new();
        for (mut parent, target) in targets.into_iter().enumerate() {
            for (_, input) in &target[..target.len() - 1] {
                fed.push((parent, *input));
                parent = count + fed.len() - 1;
            }
            let mut target = target.into_iter();
            steps.extend(target.next());
            others.extend(target);
        }
        steps.append(&mut others);
        let states = match fed.is_empty() {
            true => ends.last,
            false => Tensor::cat(vec![ends.last, decoder.feed(&fed)?], 0),
        };
        let totals = log_sum_exp(self.generator.model.logits(states.clone()));
        Ok(Reading { steps, states, totals, menus: decoder.menus })
    }

    /// Each prompt and its target are one text, whose states may be stored already.
    async fn read_frozen(
        &self,
        prompts: Vec<Prompt>,
        targets: Vec<Vec<TargetStep>>,
        mut menus: Option<Menus>,
    ) -> Result<Reading> {
        let model = &self.generator.model;
        let mut context = Vec::new();
        let mut context_rows = Vec::new();
        let mut states = Vec::new();
        let mut totals = Vec::new();
        for (request, (prompt, target)) in prompts.into_iter().zip(&targets).enumerate() {
            check_length(prompt.pieces.len(), &self.generator)?;
            let attended = menus.as_ref().map_or(Vec::new(), |it| it.attended(request, &prompt));
            let mut pieces = prompt.pieces;
            let mut before_steps = vec![pieces.len() - 1];
            for (_, input) in &target[..target.len() - 1] {
                pieces.extend(input.pieces(menus.as_ref())?);
                before_steps.push(pieces.len() - 1);
            }
            let mut wanted = [&attended[..], &before_steps].concat();
            wanted.sort_unstable();
            wanted.dedup();
            let found = self.frozen.at(model, &pieces, &wanted).await?;
            let place = |row: &usize| wanted.partition_point(|own| own < row);
            context.extend(attended.iter().flat_map(|row| found.states.row(place(row))));
            context_rows.push(attended.len());
            states.extend(before_steps.iter().flat_map(|row| found.states.row(place(row))));
            totals.extend(before_steps.iter().map(|row| found.totals[place(row)]));
        }
        let table = |values: Vec<f32>, width: usize| {
            let shape = [values.len() / width, width];
            matrix(values, shape, model.device())
        };
        if let Some(menus) = &mut menus {
            menus.attend_to(table(context, model.width()), Segments::new(context_rows));
        }
        let steps = targets.into_iter().flatten().collect();
        Ok(Reading { steps, states: table(states, model.width()), totals: table(totals, 1), menus })
    }
}
