//! Code as far as it is written, and the choices that lengthen it.

use namebound_entity::{EntityId, Token};

use crate::Result;

/// No character takes more pieces than this.
const PIECES_PER_CHARACTER: usize = 4;

/// One step of writing code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// The code is finished.
    End,
    /// A whole entity. In text it writes the separator, and then the entity's name.
    Entity(EntityId, &'static str),
    /// One of the language's keywords. Only code of [tokens](crate::Form::Tokens) has these.
    Keyword(usize),
    /// A word of the request, by position. Only code of tokens has these.
    Word(usize),
    /// A piece of the generator's own vocabulary. Only [text](crate::Form::Text) has these.
    Piece(u32),
}

impl Choice {
    /// The language's token for it. A piece has none.
    pub fn token(self) -> Option<Token> {
        match self {
            Self::End => Some(Token::End),
            Self::Entity(id, _) => Some(Token::Entity(id)),
            Self::Keyword(index) => Some(Token::Keyword(index)),
            Self::Word(index) => Some(Token::Word(index)),
            Self::Piece(_) => None,
        }
    }

    /// The entity that it names, if any.
    pub fn entity(self) -> Option<EntityId> {
        if let Self::Entity(id, _) = self { Some(id) } else { None }
    }
}

/// Unfinished code.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// What has been spelled. It is empty in code of [tokens](crate::Form::Tokens).
    pub text: String,
    /// Every choice so far.
    pub choices: Vec<Choice>,
    /// The pieces of a character that is not yet whole.
    pub(crate) pending: Vec<u32>,
}

impl Draft {
    /// Whether it stops between two characters, and not inside one.
    pub fn is_whole(&self) -> bool {
        self.pending.is_empty()
    }

    /// Whether it has chosen this entity whole.
    pub fn has_entity(&self, entity: EntityId) -> bool {
        self.choices.iter().any(|choice| choice.entity() == Some(entity))
    }

    /// The draft after a piece. `spell` is as [`Session::spell`](crate::Session::spell).
    pub fn with_piece(&self, piece: u32, spell: impl Fn(&[u32]) -> Result<String>) -> Result<Self> {
        let mut next = self.with(Choice::Piece(piece));
        next.pending.push(piece);
        let added = spell(&next.pending)?;
        let is_cut = added.ends_with(char::REPLACEMENT_CHARACTER);
        if !is_cut || next.pending.len() == PIECES_PER_CHARACTER {
            next.text += &added;
            next.pending.clear();
        }
        Ok(next)
    }

    /// The draft after an entity's name.
    pub fn with_name(&self, entity: EntityId, separator: &'static str, name: &str) -> Self {
        let mut next = self.with(Choice::Entity(entity, separator));
        next.text.extend([separator, name]);
        next
    }

    pub(crate) fn with(&self, choice: Choice) -> Self {
        let mut next = self.clone();
        next.choices.push(choice);
        next
    }

    pub(crate) fn tokens(&self) -> Vec<Token> {
        self.choices.iter().filter_map(|choice| choice.token()).collect()
    }
}
