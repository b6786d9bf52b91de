//! Scoring the pieces that a draft will probably take, in the same pass as the draft itself.
//!
//! A guess is never a choice. If the search comes to a step that was guessed, its options are
//! there already, and they are the ones that it would have got by asking.

use std::collections::HashMap;

use namebound_entity::Fit;

use super::hypothesis::{Hypothesis, Scores};
use super::judge::Judge;
use crate::{Choice, Draft, Session, Step};

/// The most guessed steps of one request in a pass. Each costs time, be it right or wrong.
const MOST_GUESSED: usize = 7;

/// A step's number, and what was chosen there.
type After = (usize, Choice);

#[derive(Default)]
pub(super) struct Lookahead {
    /// The steps that are to be scored.
    guessed: Vec<(After, Draft)>,
    /// The number and the options of each that was.
    scored: HashMap<After, Scores>,
}

impl Lookahead {
    /// Guesses what follows the `waiting` steps. Those are numbered from `first_step` on, and the
    /// guesses after them.
    pub fn guess(
        &mut self,
        waiting: &[Step],
        first_step: usize,
        session: &impl Session,
        judge: &Judge,
    ) {
        let guess = |step: &Step| step.after.map_or_else(Vec::new, |_| session.guess(step));
        let guesses = Vec::from_iter(waiting.iter().map(guess));
        // Drafts go on together, so a pass is saved only where all have a guess.
        let Some(shortest) = guesses.iter().map(Vec::len).min() else { return };
        let length = shortest.min(MOST_GUESSED / waiting.len());
        for ((mut parent, step), pieces) in (first_step..).zip(waiting).zip(guesses) {
            let mut draft = step.draft.clone();
            for choice in pieces.into_iter().take(length).map(Choice::Piece) {
                // An error will be met again if the search does come this way.
                match judge.follow(&draft, choice, &|pieces| session.spell(pieces)) {
                    Ok((next, Fit::Open)) => draft = next,
                    _ => break,
                }
                self.guessed.push(((parent, choice), draft.clone()));
                parent = first_step + waiting.len() + self.guessed.len() - 1;
            }
        }
    }

    /// Guesses each way in which a request's empty draft, the step `first_step`, may go on.
    pub fn guess_openings(
        &mut self,
        request: usize,
        first_step: usize,
        session: &impl Session,
        judge: &Judge,
    ) {
        for choice in session.openings(request).into_iter().take(MOST_GUESSED) {
            let opened = judge.follow(&Draft::default(), choice, &|pieces| session.spell(pieces));
            if let Ok((draft, Fit::Open)) = opened {
                self.guessed.push(((first_step, choice), draft));
            }
        }
    }

    pub fn steps(&self, request: usize) -> impl Iterator<Item = Step<'_>> {
        self.guessed.iter().map(move |(after, draft)| Step { request, after: Some(*after), draft })
    }

    /// Takes the number and the options of each of its [steps](Self::steps).
    pub fn keep(&mut self, scored: &mut impl Iterator<Item = Scores>) {
        self.scored.extend(self.guessed.drain(..).map(|(after, _)| after).zip(scored));
    }

    /// A hypothesis's step and options, if it was guessed.
    pub fn take(&mut self, hypothesis: &Hypothesis) -> Option<Scores> {
        self.scored.remove(&hypothesis.after?)
    }
}
