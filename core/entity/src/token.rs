//! The dynamic vocabulary's tokens, and sets of them.

use serde::{Deserialize, Serialize};

use crate::EntityId;

/// One step of generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Token {
    /// The code is finished.
    End,
    /// An index into [`Language::keywords`](crate::Language::keywords).
    Keyword(usize),
    /// A whole entity.
    Entity(EntityId),
    /// A word of the request, by position. Literals are copied this way and never spelled.
    Word(usize),
}

/// The set of tokens that may come next. It starts empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mask {
    end: bool,
    keywords: Bits,
    entities: Bits,
    words: Bits,
}

impl Mask {
    /// Adds a token.
    pub fn allow(&mut self, token: Token) {
        match token {
            Token::End => self.end = true,
            Token::Keyword(index) => self.keywords.insert(index),
            Token::Entity(index) => self.entities.insert(index),
            Token::Word(index) => self.words.insert(index),
        }
    }

    /// Whether the token is in the set.
    pub fn allows(&self, token: Token) -> bool {
        match token {
            Token::End => self.end,
            Token::Keyword(index) => self.keywords.contains(index),
            Token::Entity(index) => self.entities.contains(index),
            Token::Word(index) => self.words.contains(index),
        }
    }

    /// The tokens in the set, in order.
    pub fn tokens(&self) -> impl Iterator<Item = Token> + '_ {
        (self.end.then_some(Token::End).into_iter())
            .chain(self.keywords.iter().map(Token::Keyword))
            .chain(self.entities.iter().map(Token::Entity))
            .chain(self.words.iter().map(Token::Word))
    }

    /// The first token of each kind, and the bits of that kind.
    pub(crate) fn bits(&self) -> [(Token, &[u32]); 4] {
        [
            (Token::End, if self.end { &[1] } else { &[] }),
            (Token::Keyword(0), &self.keywords.0),
            (Token::Entity(0), &self.entities.0),
            (Token::Word(0), &self.words.0),
        ]
    }

    /// Adds tokens of the same kind as `first`.
    pub(crate) fn allow_bits(&mut self, first: Token, bits: &[u32]) {
        match first {
            Token::End => self.end |= bits.first().is_some_and(|word| word & 1 == 1),
            Token::Keyword(_) => self.keywords.unite(bits),
            Token::Entity(_) => self.entities.unite(bits),
            Token::Word(_) => self.words.unite(bits),
        }
    }

    /// If these are in range, every token is.
    pub(crate) fn last_of_each_kind(&self) -> impl Iterator<Item = Token> {
        let keyword = self.keywords.last().map(Token::Keyword);
        let entity = self.entities.last().map(Token::Entity);
        [keyword, entity, self.words.last().map(Token::Word)].into_iter().flatten()
    }
}

impl Extend<Token> for Mask {
    fn extend<I: IntoIterator<Item = Token>>(&mut self, tokens: I) {
        tokens.into_iter().for_each(|token| self.allow(token));
    }
}

impl FromIterator<Token> for Mask {
    fn from_iter<I: IntoIterator<Item = Token>>(tokens: I) -> Self {
        let mut mask = Self::default();
        mask.extend(tokens);
        mask
    }
}

/// A set of indices in 32-bit words, which JSON and JavaScript carry exactly.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Bits(Vec<u32>);

impl Bits {
    fn insert(&mut self, index: usize) {
        if self.0.len() <= index / 32 {
            self.0.resize(index / 32 + 1, 0);
        }
        self.0[index / 32] |= 1 << (index % 32);
    }

    fn contains(&self, index: usize) -> bool {
        self.0.get(index / 32).is_some_and(|word| word >> (index % 32) & 1 == 1)
    }

    fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        let occupied = self.0.iter().enumerate().filter(|(_, word)| **word != 0);
        occupied.flat_map(|(at, _)| at * 32..(at + 1) * 32).filter(|&index| self.contains(index))
    }

    fn unite(&mut self, bits: &[u32]) {
        // Without zeros at the end, equal sets are equal values.
        let length = bits.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        self.0.resize(self.0.len().max(length), 0);
        self.0.iter_mut().zip(bits).for_each(|(own, word)| *own |= word);
    }

    fn last(&self) -> Option<usize> {
        let at = self.0.iter().rposition(|&word| word != 0)?;
        Some(at * 32 + self.0[at].ilog2() as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_holds_exactly_what_was_allowed() {
        let tokens = [Token::End, Token::Keyword(31), Token::Entity(32), Token::Word(0)];
        let mask: Mask = tokens.into_iter().rev().collect();
        assert_eq!(mask.tokens().collect::<Vec<_>>(), tokens);
        assert!(!mask.allows(Token::Keyword(32)));
        assert!(!mask.allows(Token::Entity(100_000)));
    }
}
