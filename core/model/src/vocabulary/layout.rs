//! The layout of a batch's dynamic vocabulary.

use std::ops::Range;

use namebound_entity::{ErrorKind, Token};

use crate::{Result, Segments};

/// Where each token's row lies: the end, the keywords, all entities, then all words.
///
/// The end and the keywords are common to the batch. A request's softmax runs over those and its
/// own entities and words.
#[derive(Clone, Debug)]
pub(crate) struct Vocabulary {
    keywords: usize,
    pub entities: Segments,
    words: Segments,
}

impl Vocabulary {
    /// The layout for a batch. `words` is laid out like the encoder's words.
    pub fn new(keywords: usize, entities: Segments, words: Segments) -> Self {
        Self { keywords, entities, words }
    }

    /// The number of rows.
    pub fn size(&self) -> usize {
        1 + self.keywords + self.entities.total() + self.words.total()
    }

    /// The rows that one request may choose from: common ones, its entities and its words.
    pub fn rows(&self, request: usize) -> [Range<usize>; 3] {
        let entities = self.entities.of(request);
        let words = self.words.of(request);
        let first_entity = 1 + self.keywords;
        let first_word = first_entity + self.entities.total();
        [
            0..first_entity,
            first_entity + entities.start..first_entity + entities.end,
            // The last row stands for the request's end, which cannot be copied.
            first_word + words.start..first_word + words.end - 1,
        ]
    }

    /// A token's row, if the request has such a token.
    pub fn row(&self, request: usize, token: Token) -> Result<usize> {
        let [common, mut entities, mut words] = self.rows(request);
        let row = match token {
            Token::End => Some(0),
            Token::Keyword(index) => common.skip(1).nth(index),
            Token::Entity(index) => entities.nth(index),
            Token::Word(index) => words.nth(index),
            _ => None,
        };
        row.ok_or_else(|| {
            let message = format!("{token:?} is not in the request's vocabulary");
            namebound_entity::Error::new(ErrorKind::Invalid, message).into()
        })
    }
}
