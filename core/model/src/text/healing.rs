//! Token healing: a prompt may stop inside what the model knows as one piece.
//!
//! SmolLM3 has only ever seen a docstring's quotes and the line break after them as one piece, so
//! after the bare quotes it expects no line break. A draft's first step may therefore replace the
//! prompt's last piece with any longer one that starts alike.

use namebound_search::{Choice, Scored};

use crate::Result;
use crate::family::decoder::PieceTokenizer;

/// Replacements are numbered from here, past any vocabulary, since each adds only part of its text.
const FIRST_NUMBER: u32 = 1 << 31;
/// At most this many are tried for one prompt.
const MOST_TRIED: usize = 32;

pub(super) struct Replacement {
    pub piece: u32,
    /// What it has after the prompt's end.
    pub added: String,
}

/// The replacements that a session has offered.
#[derive(Default)]
pub(super) struct Healing(Vec<Replacement>);

impl Healing {
    /// Adds the replacements for a prompt's `last` piece to the `options` that follow it. `logits`
    /// are those before it, and the probabilities become conditional on the prompt's text.
    pub fn offer(
        &mut self,
        tokenizer: &PieceTokenizer,
        last: u32,
        logits: &[f32],
        options: &mut Vec<Scored>,
    ) -> Result<()> {
        let logit = |piece: &u32| logits[*piece as usize];
        let mut longer = tokenizer.longer_pieces(last);
        let all = || longer.iter().chain([&last]).map(logit);
        let largest = all().fold(f32::MIN, f32::max);
        let total = largest + all().map(|logit| (logit - largest).exp()).sum::<f32>().ln();
        options.iter_mut().for_each(|option| option.log_probability += logit(&last) - total);

        longer.sort_by(|left, right| logit(right).total_cmp(&logit(left)));
        let written = tokenizer.sequel(&[last])?;
        for piece in longer.into_iter().take(MOST_TRIED) {
            let text = tokenizer.sequel(&[piece])?;
            let added = text.strip_prefix(&written);
            if let Some(added) = added.filter(|_| !text.contains(char::REPLACEMENT_CHARACTER)) {
                let choice = Choice::Piece(FIRST_NUMBER + self.0.len() as u32);
                options.push(Scored::new(choice, logit(&piece) - total));
                self.0.push(Replacement { piece, added: added.into() });
            }
        }
        Ok(())
    }

    /// The replacement that a [`Choice::Piece`] stands for, if it is no ordinary piece.
    pub fn get(&self, number: u32) -> Option<&Replacement> {
        self.0.get(number.checked_sub(FIRST_NUMBER)? as usize)
    }
}
