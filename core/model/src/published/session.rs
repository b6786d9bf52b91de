//! The published generator's part in a search.

use namebound_entity::Token;
use namebound_kernels::top;
use namebound_search::{BoundRequest, Choice, Result, Scored, Session, Step};

use super::generator::SpellingDecoder;
use crate::HostMatrix;
use crate::vocabulary::{Decoder, DecoderInput, log_sum_exp};

/// After each draft, this many of the likeliest pieces are tried.
const PIECES_TRIED: usize = 32;

pub(super) struct SpellingSession<'a> {
    pub decoder: SpellingDecoder<'a>,
    /// What each piece writes. It is empty for one that must not be chosen.
    pub pieces: &'a [String],
    pub batch: &'a [BoundRequest<'a>],
}

impl SpellingSession<'_> {
    fn options(&self, step: &Step, scores: &[f32]) -> Result<Vec<Scored>> {
        let [common, entities, _] =
            self.decoder.vocabulary().rows(step.request).map(|it| &scores[it]);
        let total = log_sum_exp(common.iter().chain(entities));
        let mut options = vec![Scored::new(Choice::End, common[0] - total)];
        for (piece, score) in top(&common[1..], PIECES_TRIED, f32::NEG_INFINITY) {
            if !self.pieces[piece].is_empty() {
                options.push(Scored::new(Choice::Piece(piece as u32), score - total));
            }
        }
        if !entities.is_empty() {
            let bound = &self.batch[step.request];
            let separator = separator(&step.draft.text);
            let names =
                bound.rules()?.names(bound.request, &[&step.draft.text, separator].concat())?;
            options.extend(entities.iter().enumerate().map(|(id, score)| Scored {
                choice: Choice::Entity(id, separator),
                log_probability: score - total,
                bonus: if names.contains(&id) { 0.0 } else { f32::NEG_INFINITY },
            }));
        }
        Ok(options)
    }
}

impl Session for SpellingSession<'_> {
    async fn score(&mut self, steps: &[Step<'_>]) -> Result<Vec<Vec<Scored>>> {
        let input = |step: &Step| {
            let after = step.after.and_then(|(parent, choice)| match choice {
                Choice::Piece(piece) => Some((parent, Token::Keyword(piece as usize))),
                other => Some((parent, other.token()?)),
            });
            DecoderInput::new(step.request, after)
        };
        let scores =
            HostMatrix::read(self.decoder.feed(&Vec::from_iter(steps.iter().map(input)))?).await?;
        steps.iter().enumerate().map(|(row, step)| self.options(step, scores.row(row))).collect()
    }

    fn spell(&self, pieces: &[u32]) -> Result<String> {
        Ok(pieces.iter().map(|&piece| &*self.pieces[piece as usize]).collect())
    }
}

/// What an entity token writes before its name: a space, unless the draft ends where none belongs.
pub(super) fn separator(draft: &str) -> &'static str {
    if draft.ends_with([' ', '\n', '.', '(', '[', '"', '`']) { "" } else { " " }
}
