//! What a pack's [`Decoding`] adds to the log-probability of a choice.

use std::collections::HashMap;

use namebound_entity::{EntityId, Hint};
use namebound_search::{Choice, Draft};

use crate::Decoding;

/// A choice repeats if it followed this many of the same choices before.
const REPEAT_CONTEXT: usize = 3;
/// Ending forgoes this share of the bonus of the likeliest name that is still unused.
const FORGONE_SHARE: f32 = 0.5;

/// The bonuses for what may follow one draft.
pub(super) struct Bonuses<'a> {
    decoding: Decoding,
    hints: Option<&'a HashMap<EntityId, Hint>>,
    draft: &'a Draft,
    /// What followed the draft's last choices, each time that they stood in it before.
    sequels: Vec<Choice>,
}

impl<'a> Bonuses<'a> {
    pub fn new(
        decoding: Decoding,
        hints: Option<&'a HashMap<EntityId, Hint>>,
        draft: &'a Draft,
    ) -> Self {
        let choices = Vec::from_iter(draft.choices.iter().copied().map(without_separator));
        let context = &choices[choices.len().saturating_sub(REPEAT_CONTEXT)..];
        let earlier = choices.windows(REPEAT_CONTEXT + 1).filter(|it| it.starts_with(context));
        Self { decoding, hints, draft, sequels: earlier.map(|it| it[REPEAT_CONTEXT]).collect() }
    }

    pub fn of(&self, choice: Choice) -> f32 {
        let for_name = match choice {
            Choice::End => return self.of_end(),
            Choice::Entity(entity, _) if !self.draft.has_entity(entity) => {
                let hint = self.hints.and_then(|hints| hints.get(&entity));
                self.decoding.entity_bonus + hint.map_or(0.0, |hint| self.for_hint(hint))
            }
            _ => 0.0,
        };
        let repeats = self.sequels.iter().filter(|&&it| it == without_separator(choice)).count();
        for_name - self.decoding.repeat_penalty * repeats as f32
    }

    fn of_end(&self) -> f32 {
        let hints = self.hints.into_iter().flat_map(HashMap::values);
        let unused = hints.filter(|hint| !self.draft.has_entity(hint.entity));
        let forgone = unused.map(|hint| self.for_hint(hint)).fold(0.0, f32::max);
        -self.decoding.end_penalty - FORGONE_SHARE * forgone
    }

    /// Few weights come near one, and the root spreads the others.
    fn for_hint(&self, hint: &Hint) -> f32 {
        self.decoding.hint_bonus * hint.weight.max(0.0).sqrt()
    }
}

fn without_separator(choice: Choice) -> Choice {
    choice.entity().map_or(choice, |entity| Choice::Entity(entity, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    const DECODING: Decoding = Decoding {
        max_beam: 1,
        max_pieces: 9,
        entity_bonus: 1.0,
        hint_bonus: 8.0,
        end_penalty: 0.5,
        repeat_penalty: 1.5,
    };

    #[test]
    fn a_likely_name_is_favoured_and_holds_off_the_end_until_it_is_used() {
        let hints = HashMap::from([(7, Hint::new(7, 0.25))]);
        let all = |draft: &Draft| {
            let bonuses = Bonuses::new(DECODING, Some(&hints), draft);
            let [hinted, other] = [7, 8].map(|it| bonuses.of(Choice::Entity(it, "")));
            [hinted, other, bonuses.of(Choice::End)]
        };
        assert_eq!(all(&Draft::default()), [5.0, 1.0, -2.5]);
        assert_eq!(all(&Draft::default().with_name(7, " ", "load")), [0.0, 1.0, -0.5]);
    }

    #[test]
    fn a_piece_costs_more_for_each_time_that_it_followed_the_same_three() {
        let mut draft = Draft::default();
        draft.choices = [1, 2, 3, 4, 1, 2, 3, 4, 2, 3, 5, 1, 2, 3].map(Choice::Piece).into();
        let bonuses = Bonuses::new(DECODING, None, &draft);
        assert_eq!([4, 5].map(|piece| bonuses.of(Choice::Piece(piece))), [-3.0, 0.0]);
    }
}
