//! Batched beam search over pieces and names.
//!
//! The language is asked only about the few continuations that would be kept, so no mask over the
//! generator's vocabulary is ever built.

use burn::tensor::Tensor;
use namebound_entity::{EntityId, ErrorKind, Fit, Token};
use namebound_kernels::{log_sum_exp, top};

use super::TextNetwork;
use super::batch::{Batch, Place};
use super::bonus::Bonuses;
use super::draft::{Choice, Draft};
use super::question::Question;
use crate::finds::Finds;
use crate::pause::pause;
use crate::{Error, Job, Outcome, Reason, Result, Search, Values};

/// At most this many pieces are tried after a draft,
const MOST_TRIED: usize = 200;
/// and none with a log-probability below this.
const LEAST_LIKELY: f32 = -16.0;
/// A draft whose last so many bytes stand in it three times is going round in a circle.
const LOOP_BYTES: usize = 32;

#[derive(Clone, Default)]
struct Sequence {
    draft: Draft,
    log_probability: f32,
    /// The log-probability, with the pack's bonuses.
    merit: f32,
    /// The batch's number for its last step.
    step: usize,
    reasons: Vec<Reason>,
}

/// The search for one request.
struct Beam<'a> {
    job: Job<'a>,
    task: usize,
    width: usize,
    live: Vec<Sequence>,
    /// The best sequence of the last step that had any.
    furthest: Sequence,
    finds: Finds,
    entity_scores: Vec<f32>,
}

/// What may follow a sequence, with its log-probability there.
type Options = Vec<(Choice, f32)>;

impl TextNetwork {
    pub(crate) async fn search(
        &self,
        jobs: &[Job<'_>],
        search: &Search,
    ) -> Result<Vec<Result<Outcome>>> {
        let mut questions = Vec::new();
        let mut listed = Vec::new();
        let mut beams = Vec::new();
        for (task, &job) in jobs.iter().enumerate() {
            let question = Question::new(
                self,
                job.request,
                job.index.get()?,
                job.grammar.text().ok_or_else(no_text)?,
            )
            .await?;
            let mut beam = Beam::new(job, task, search.beam.max(1), question.shelf.items.len());
            let mut chosen = match job.listed {
                Some(chosen) => chosen.to_vec(),
                None => question.nearest(self.sizes.listed, self).await?,
            };
            chosen.retain(|&entity| entity < beam.entity_scores.len());
            chosen.truncate(self.sizes.listed);
            chosen.iter().for_each(|&entity| beam.weigh(entity, 0.0));
            listed.push(chosen);
            questions.push(question);
            beams.push(beam);
        }
        let (mut batch, mut states) = Batch::start(self, questions, &listed)?;
        for _ in 0..self.decoding.max_pieces {
            pause().await;
            let mut places = Vec::new();
            for beam in &beams {
                for sequence in &beam.live {
                    places.push(batch.place(beam.task, &sequence.draft).await?);
                }
            }
            let mut options = options(&mut batch, states, &places).await?.into_iter();
            let mut fed = Vec::new();
            for beam in &mut beams {
                let own = options.by_ref().take(beam.live.len()).collect();
                beam.advance(own, &batch, &mut fed)?;
            }
            if fed.is_empty() {
                break;
            }
            states = batch.feed(&fed)?;
        }
        let mut outcomes = Vec::new();
        for beam in beams {
            let attention = match beam.job.explains {
                true => Some(batch.attention(beam.task).await?),
                false => None,
            };
            outcomes.push(beam.finish(&batch).map(|outcome| Outcome { attention, ..outcome }));
        }
        Ok(outcomes)
    }
}

fn no_text() -> namebound_entity::Error {
    let message = "this language has no rules for text, so only a T5 pack can write it";
    namebound_entity::Error::new(ErrorKind::Unsupported, message)
}

/// The likely pieces and the offered names at each place, under one softmax.
async fn options(
    batch: &mut Batch<'_>,
    states: Tensor<2>,
    places: &[Place],
) -> Result<Vec<Options>> {
    let logits = batch.network.base.generator.logits(states.clone());
    let mut totals = log_sum_exp(logits.clone());
    let mut names = None;
    if let Some(scored) = batch.score_names(states, places)? {
        totals = log_sum_exp(Tensor::cat(vec![totals, scored.scores.clone()], 1));
        names = Some((Values::read(scored.scores).await?, scored.columns));
    }
    let logits = Values::read(logits).await?;
    let totals = Values::read(totals).await?.data;
    if !totals.iter().all(|total| total.is_finite()) {
        return Err(Error::NotFinite);
    }
    let end = batch.network.base.generator.pieces.end();
    let at_place = |(row, (place, total)): (usize, (&Place, f32))| {
        let pieces = top(logits.row(row), MOST_TRIED, total + LEAST_LIKELY).into_iter();
        let mut options: Options =
            pieces.map(|(piece, logit)| (Choice::Piece(piece as u32), logit - total)).collect();
        // However unlikely, ending may be all that the language allows.
        if !options
            .iter()
            .any(|(choice, _)| matches!(choice, Choice::Piece(piece) if *piece == end))
        {
            options.push((Choice::Piece(end), logits.row(row)[end as usize] - total));
        }
        if let Some((scores, columns)) = &names {
            let scored = |offer| (Choice::Name(offer), scores.row(row)[columns[&offer]] - total);
            options.extend(place.offers.iter().copied().map(scored));
        }
        options
    };
    Ok(places.iter().zip(totals).enumerate().map(at_place).collect())
}

impl<'a> Beam<'a> {
    fn new(job: Job<'a>, task: usize, width: usize, entities: usize) -> Self {
        let start = Sequence { step: task, ..Sequence::default() };
        Self {
            job,
            task,
            width,
            live: vec![start.clone()],
            furthest: start,
            finds: Finds::new(width, job.request),
            entity_scores: vec![0.0; entities],
        }
    }

    fn weigh(&mut self, entity: EntityId, probability: f32) {
        let score = &mut self.entity_scores[entity];
        *score = score.max(probability).max(f32::MIN_POSITIVE);
    }

    /// Keeps the best continuations that the language allows, and adds their steps to `fed`.
    fn advance(
        &mut self,
        options: Vec<Options>,
        batch: &Batch,
        fed: &mut Vec<(usize, Choice)>,
    ) -> Result<()> {
        let parents = std::mem::take(&mut self.live);
        let rules = batch.questions[self.task].rules;
        let decoding = batch.network.decoding;
        let pieces = &batch.network.base.generator.pieces;
        let mut ranked = Vec::new();
        for (at, (parent, options)) in parents.iter().zip(options).enumerate() {
            let bonuses = Bonuses::new(decoding, &batch.questions[self.task].hints, &parent.draft);
            for (choice, gain) in options {
                let bonus = match choice {
                    Choice::Piece(piece) if pieces.is_end(piece) => bonuses.of_end(),
                    _ => bonuses.of(choice),
                };
                if let (0, Choice::Name(offer)) = (at, choice) {
                    self.weigh(offer.entity, gain.exp());
                }
                ranked.push((parent.merit + gain + bonus, parent, choice, gain));
            }
        }
        ranked.sort_by(|left, right| right.0.total_cmp(&left.0));
        for &(merit, parent, choice, gain) in &ranked {
            // The language cannot judge half a character, so such drafts get places of their own.
            let halves = self.live.iter().filter(|live| !live.draft.pending.is_empty()).count();
            if self.live.len() - halves == self.width || merit < self.finds.floor() {
                break;
            }
            let ends = matches!(choice, Choice::Piece(piece) if pieces.is_end(piece));
            let draft = if ends {
                parent.draft.clone()
            } else {
                batch.extend(self.task, &parent.draft, choice)?
            };
            let step = batch.step_count() + fed.len();
            let mut reasons = parent.reasons.clone();
            if let (Choice::Name(offer), true) = (choice, self.job.explains) {
                let offered = ranked.iter().filter_map(|&(_, from, choice, gain)| match choice {
                    Choice::Name(it) if std::ptr::eq(from, parent) => Some((it.entity, gain.exp())),
                    _ => None,
                });
                reasons.push(Reason::of_choice(offer.entity, offered));
            }
            let log_probability = parent.log_probability + gain;
            let sequence = Sequence { draft, log_probability, merit, step, reasons };
            let Draft { text, pending, .. } = &sequence.draft;
            if !pending.is_empty() && (ends || halves == self.width) {
                continue;
            }
            let is_new =
                |other: &Sequence| other.draft.text != *text || other.draft.pending != *pending;
            match if ends { Fit::Ends(text.len()) } else { rules.fit(self.job.request, text)? } {
                Fit::Ends(end) => self.judge(&sequence, end, None, batch),
                Fit::Open if self.live.iter().all(is_new) && !is_astray(text) => {
                    fed.push((parent.step, choice));
                    self.live.push(sequence);
                }
                _ => {}
            }
        }
        if let Some(best) = self.live.first() {
            self.furthest = best.clone();
            if self.job.watch.is_some_and(|watch| watch(&best.draft.text).is_break()) {
                return Err(Error::Cancelled);
            }
        }
        Ok(())
    }

    fn judge(&mut self, sequence: &Sequence, end: usize, warning: Option<&str>, batch: &Batch) {
        let Draft { text, named, .. } = &sequence.draft;
        let mut rendered = batch.questions[self.task].rules.finish(self.job.request, &text[..end]);
        if let Ok(rendered) = &mut rendered {
            rendered.warnings.extend(warning.map(str::to_owned));
        }
        let tokens = named.iter().copied().map(Token::Entity).collect();
        self.finds.add(
            rendered,
            tokens,
            sequence.reasons.clone(),
            sequence.log_probability,
            sequence.merit,
            Vec::new(),
        );
    }

    fn finish(mut self, batch: &Batch) -> Result<Outcome> {
        // Whole lines of an unfinished draft are more use than an error.
        let furthest = std::mem::take(&mut self.furthest);
        for (end, _) in furthest.draft.text.rmatch_indices('\n') {
            if self.finds.is_empty() {
                let warning = "the model did not come to an end, so the code is cut short";
                self.judge(&furthest, end, Some(warning), batch);
            }
        }
        Ok(Outcome { entity_scores: self.entity_scores, ..self.finds.finish()? })
    }
}

/// Whether a draft repeats itself, or holds bytes that make no character.
fn is_astray(text: &str) -> bool {
    let tail = &text[text.floor_char_boundary(text.len().saturating_sub(LOOP_BYTES))..];
    tail.ends_with(char::REPLACEMENT_CHARACTER)
        || (tail.len() >= LOOP_BYTES && text.matches(tail).count() >= 3)
}
