//! What a pack's [`Decoding`] adds to the log-probability of a choice.

use std::collections::HashMap;

use namebound_entity::{EntityId, Hint};

use super::draft::{Choice, Draft};
use crate::Decoding;

/// A choice repeats if it followed this many of the same choices before.
const REPEAT_CONTEXT: usize = 3;
/// Ending forgoes this share of the bonus of the likeliest name that is still unused.
const FORGONE_SHARE: f32 = 0.5;

/// A piece or a name, without the menu that offered it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Piece(u32),
    Name(EntityId),
}

impl From<Choice> for Mark {
    fn from(choice: Choice) -> Self {
        match choice {
            Choice::Piece(piece) => Self::Piece(piece),
            Choice::Name(offer) => Self::Name(offer.entity),
        }
    }
}

/// The bonuses for what may follow one draft.
pub(super) struct Bonuses<'a> {
    decoding: Decoding,
    hints: &'a HashMap<EntityId, Hint>,
    draft: &'a Draft,
    /// What followed the draft's last choices, each time that they stood in it before.
    sequels: Vec<Mark>,
}

impl<'a> Bonuses<'a> {
    pub fn new(decoding: Decoding, hints: &'a HashMap<EntityId, Hint>, draft: &'a Draft) -> Self {
        let context = &draft.marks[draft.marks.len().saturating_sub(REPEAT_CONTEXT)..];
        let earlier = draft.marks.windows(REPEAT_CONTEXT + 1).filter(|it| it.starts_with(context));
        Self { decoding, hints, draft, sequels: earlier.map(|it| it[REPEAT_CONTEXT]).collect() }
    }

    pub fn of(&self, choice: Choice) -> f32 {
        let repeats = self.sequels.iter().filter(|&&mark| mark == choice.into()).count();
        let for_name = match choice {
            Choice::Name(offer) if !self.draft.named.contains(&offer.entity) => {
                self.decoding.entity_bonus
                    + self.hints.get(&offer.entity).map_or(0.0, |hint| self.for_hint(hint))
            }
            _ => 0.0,
        };
        for_name - self.decoding.repeat_penalty * repeats as f32
    }

    pub fn of_end(&self) -> f32 {
        let unused = self.hints.values().filter(|hint| !self.draft.named.contains(&hint.entity));
        let forgone = unused.map(|hint| self.for_hint(hint)).fold(0.0, f32::max);
        -self.decoding.end_penalty - FORGONE_SHARE * forgone
    }

    /// Few weights come near one, and the root spreads the others.
    fn for_hint(&self, hint: &Hint) -> f32 {
        self.decoding.hint_bonus * hint.weight.max(0.0).sqrt()
    }
}
