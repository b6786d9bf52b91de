//! The loss that trains a generator and its retriever together.

use burn::tensor::Tensor;
use namebound_entity::{EntityId, Marked, Request, TextGrammar};
use namebound_kernels::{log_sum_exp, matrix};

use super::batch::{Batch, NameScores};
use super::draft::{Choice, Draft, Lead};
use super::question::Question;
use super::{Shelf, TextNetwork};
use crate::Result;

/// A request and the draft that answers it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Lesson<'a> {
    /// What is asked.
    pub request: &'a Request,
    /// The indexed catalog.
    pub shelf: &'a Shelf,
    /// Its language's rules.
    pub rules: &'a dyn TextGrammar,
    /// The answer.
    pub target: &'a Marked,
}

impl<'a> Lesson<'a> {
    /// A request about an indexed catalog, and its answer.
    pub fn new(
        request: &'a Request,
        shelf: &'a Shelf,
        rules: &'a dyn TextGrammar,
        target: &'a Marked,
    ) -> Self {
        Self { request, shelf, rules, target }
    }
}

impl TextNetwork {
    /// The negative log-likelihood of each target and its end, summed over the batch: `[1, 1]`.
    ///
    /// One softmax runs over the generator's pieces and the names that are offered at a place.
    pub async fn loss(&self, lessons: &[Lesson<'_>]) -> Result<Tensor<2>> {
        let mut questions = Vec::new();
        let mut listed = Vec::new();
        for lesson in lessons {
            let question = Question::new(self, lesson.request, lesson.shelf, lesson.rules).await?;
            listed.push(self.listing(&question, lesson.target).await?);
            questions.push(question);
        }
        let (mut batch, prompt_ends) = Batch::start(self, questions, &listed)?;
        let generator = &self.base.generator;
        let device = self.base.generator.device();

        // For each step: the place after it, and what is chosen there.
        let mut firsts = Vec::new();
        let mut others = Vec::new();
        let mut fed = Vec::new();
        for (task, lesson) in lessons.iter().enumerate() {
            let mut draft = Draft::default();
            let mut step = task;
            for choice in choices(&mut batch, task, lesson.target).await? {
                let steps = if step == task { &mut firsts } else { &mut others };
                steps.push((batch.place(task, &draft).await?, choice));
                draft = batch.extend(task, &draft, choice)?;
                fed.push((step, choice));
                step = lessons.len() + fed.len() - 1;
            }
            let steps = if step == task { &mut firsts } else { &mut others };
            steps.push((batch.place(task, &draft).await?, Choice::Piece(generator.pieces.end())));
        }
        let (places, wanted): (Vec<_>, Vec<_>) = firsts.into_iter().chain(others).unzip();
        let states = if fed.is_empty() {
            prompt_ends
        } else {
            Tensor::cat(vec![prompt_ends, batch.feed(&fed)?], 0)
        };

        let mut wanted_rows = vec![0.0; wanted.len() * generator.width()];
        for (row, choice) in wanted_rows.chunks_mut(generator.width()).zip(&wanted) {
            if let Choice::Piece(piece) = choice {
                row.copy_from_slice(&generator.output_rows.row(*piece as usize));
            }
        }
        let mut scores = (states.clone() * matrix(wanted_rows, states.dims(), device)).sum_dim(1);
        let mut totals = log_sum_exp(generator.logits(states.clone()));
        if let Some(NameScores { scores: names, columns }) = batch.score_names(states, &places)? {
            let mut marks = vec![0.0; wanted.len() * columns.len()];
            for (row, choice) in marks.chunks_mut(columns.len()).zip(&wanted) {
                if let Choice::Name(offer) = choice {
                    row[columns[offer]] = 1.0;
                }
            }
            scores = scores + (names.clone() * matrix(marks, names.dims(), device)).sum_dim(1);
            totals = log_sum_exp(Tensor::cat(vec![totals, names], 1));
        }
        Ok((totals - scores).sum_dim(0))
    }

    async fn listing(&self, question: &Question<'_>, target: &Marked) -> Result<Vec<EntityId>> {
        let nearest = question.nearest(self.sizes.listed, self).await?;
        let true_ones = target.mentions.iter().map(|mention| mention.entity).collect();
        // Drawn either way, so that a seed gives the same noise afterwards.
        let mixed = self.dropout.listing(nearest.clone(), &true_ones, self.sizes.listed);
        Ok(if self.retriever.is_none() { mixed } else { nearest })
    }
}

/// The steps that write a target. A name that misses its menu is spelled, as it would have to be
/// in an answer.
async fn choices(batch: &mut Batch<'_>, task: usize, target: &Marked) -> Result<Vec<Choice>> {
    let pieces = &batch.network.base.generator.pieces;
    let spell = |text| pieces.of_sequel(text).map(|ids| ids.into_iter().map(Choice::Piece));
    let mut choices = Vec::new();
    let mut written = 0;
    for mention in &target.mentions {
        for lead in [Lead::Space, Lead::Dot, Lead::None] {
            let before = target.draft[..mention.bytes.start].strip_suffix(lead.text());
            let Some(before) = before.filter(|before| before.len() >= written) else { continue };
            let offers = batch.offers(task, before, lead).await?;
            if let Some(&offer) = offers.iter().find(|offer| offer.entity == mention.entity) {
                choices.extend(spell(&before[written..])?);
                choices.push(Choice::Name(offer));
                written = mention.bytes.end;
                break;
            }
        }
    }
    choices.extend(spell(&target.draft[written..])?);
    Ok(choices)
}
