//! Code as far as it is written, and the steps that lengthen it.

use namebound_entity::EntityId;

use super::bonus::Mark;
use crate::Result;
use crate::llama::Pieces;

/// What a name brings before it. Tokenizers join these to a name's first piece, so the choice of
/// the name has to be made a step earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Lead {
    None,
    Space,
    Dot,
}

impl Lead {
    pub const ALL: [Self; 3] = [Self::None, Self::Space, Self::Dot];

    pub fn text(self) -> &'static str {
        ["", " ", "."][self as usize]
    }
}

/// A token of the dynamic vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Offer {
    pub entity: EntityId,
    /// Its place among the batch's entries.
    pub entry: usize,
    pub lead: Lead,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Choice {
    Piece(u32),
    Name(Offer),
}

#[derive(Clone, Default)]
pub(super) struct Draft {
    pub text: String,
    /// The pieces of a character that is not yet whole.
    pub pending: Vec<u32>,
    /// The entities that were chosen whole.
    pub named: Vec<EntityId>,
    /// Every choice so far.
    pub marks: Vec<Mark>,
}

impl Draft {
    pub fn with_piece(&self, piece: u32, pieces: &Pieces) -> Result<Self> {
        let mut next = self.clone();
        next.marks.push(Mark::Piece(piece));
        next.pending.push(piece);
        let added = pieces.sequel(&next.pending)?;
        // No character takes more than four pieces.
        if !added.ends_with(char::REPLACEMENT_CHARACTER) || next.pending.len() == 4 {
            next.text += &added;
            next.pending.clear();
        }
        Ok(next)
    }

    pub fn with_name(&self, offer: Offer, name: &str) -> Self {
        let mut next = self.clone();
        next.text.extend([offer.lead.text(), name]);
        next.marks.push(Mark::Name(offer.entity));
        next.named.push(offer.entity);
        next
    }
}
