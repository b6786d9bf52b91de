//! Code as T5's pieces, in a way that gives back the same bytes.

use std::sync::Arc;

use namebound_entity::Token;

use super::T5Tokenizer;
use crate::Result;
use crate::weights::tokenizer_fault as fault;

/// T5 has no piece for these. Each takes over one of the sentinels that only pretraining used.
const BORROWED: [char; 9] = ['<', '{', '}', '\\', '^', '~', '`', '\n', '\t'];
/// The padding and the end come before the pieces that are keywords.
const FIRST: u32 = 2;

/// T5's pieces as the keywords of a generator. Clones share them.
#[derive(Clone)]
pub(crate) struct Spelling {
    pieces: Arc<T5Tokenizer>,
    /// What each keyword writes. It is empty for one that must not be chosen.
    texts: Arc<[String]>,
    borrowed: [u32; BORROWED.len()],
}

impl Spelling {
    pub fn new(pieces: &Arc<T5Tokenizer>) -> Result<Self> {
        let algorithm = pieces.unigram().filter(|_| [pieces.pad, pieces.end] == [0, 1]);
        let algorithm = algorithm.ok_or_else(|| fault("it is not laid out as T5's is"))?;
        let mut texts = vec![String::new(); pieces.table().shape()[0]];
        for (text, id) in algorithm.all().filter(|(text, _)| !text.contains('<')) {
            texts[id as usize] = text.replace('▁', " ");
        }
        let mut borrowed = [0; BORROWED.len()];
        for (at, (id, sign)) in borrowed.iter_mut().zip(BORROWED).enumerate() {
            let sentinel = algorithm.id(&format!("<extra_id_{at}>")).filter(|&id| id >= FIRST);
            *id = sentinel.ok_or_else(|| fault("it has no sentinels"))?;
            texts[*id as usize] = sign.into();
        }
        Ok(Self { pieces: Arc::clone(pieces), texts: texts[FIRST as usize..].into(), borrowed })
    }

    pub fn texts(&self) -> &[String] {
        &self.texts
    }

    pub fn piece(keyword: usize) -> u32 {
        keyword as u32 + FIRST
    }

    /// Keywords whose texts make up `text`, but for characters that T5 does not know.
    pub fn spell(&self, text: &str) -> impl Iterator<Item = Token> {
        let cut = |run: &str| self.pieces.unigram().map(|it| it.cut(&run.replace(' ', "▁")));
        let mut ids = Vec::new();
        for part in text.split_inclusive(BORROWED) {
            let sign = BORROWED.iter().position(|&sign| part.ends_with(sign));
            ids.extend(cut(part.strip_suffix(BORROWED).unwrap_or(part)).unwrap_or_default());
            ids.extend(sign.map(|at| self.borrowed[at]));
        }
        ids.into_iter().map(|id| Token::Keyword(id.saturating_sub(FIRST) as usize))
    }
}
