//! T5's tokenizer and input embeddings. Both stay on the host: a request needs only a few rows.

use burn::tensor::{Device, Tensor};
use namebound_entity::Request;
use tokenizers::Tokenizer;

use super::unigram::Unigram;
use crate::Result;
use crate::tensor::{WeightMatrix, unit};
use crate::weights::tokenizer_fault as fault;

/// A longer word is read by its start. It is still copied whole.
const MAX_PIECES_PER_WORD: usize = 12;

enum Algorithm {
    Unigram(Box<Unigram>),
    Other(Box<Tokenizer>),
}

impl Algorithm {
    fn new(json: &[u8]) -> Result<Self> {
        Ok(match Unigram::parse(json) {
            Some(usual) => Self::Unigram(Box::new(usual)),
            None => Self::Other(Box::new(Tokenizer::from_bytes(json).map_err(fault)?)),
        })
    }

    fn size(&self) -> usize {
        match self {
            Self::Unigram(usual) => usual.size,
            Self::Other(other) => other.get_vocab_size(false),
        }
    }

    fn id(&self, piece: &str) -> Result<u32> {
        let id = match self {
            Self::Unigram(usual) => usual.id(piece),
            Self::Other(other) => other.token_to_id(piece),
        };
        id.ok_or_else(|| fault(format!("it lacks {piece}")))
    }

    fn encode(&self, text: &str) -> Result<Vec<u32>> {
        let ids = match self {
            Self::Unigram(usual) => usual.encode(text),
            Self::Other(other) => other.encode_fast(text, false).map(|it| it.get_ids().to_vec()),
        };
        ids.map_err(fault)
    }
}

pub(crate) struct T5Tokenizer {
    algorithm: Algorithm,
    table: WeightMatrix, // [vocabulary, width]
    mean: Vec<f32>,
    pub pad: u32,
    pub end: u32,
    unknown: u32,
    /// The piece that marks the start of a word and holds no letter.
    space: Option<u32>,
}

impl T5Tokenizer {
    pub(super) fn new(json: &[u8], table: WeightMatrix) -> Result<Self> {
        let algorithm = Algorithm::new(json)?;
        if algorithm.size() > table.shape()[0] {
            return Err(fault("it has more pieces than the model has embeddings"));
        }
        let id = |piece| algorithm.id(piece);
        let pad = id("<pad>")?;
        let end = id("</s>")?;
        let unknown = id("<unk>")?;
        let space = id("▁").ok();
        Ok(Self { algorithm, mean: table.mean_row(), table, pad, end, unknown, space })
    }

    pub fn width(&self) -> usize {
        self.table.shape()[1]
    }

    pub(super) fn table(&self) -> &WeightMatrix {
        &self.table
    }

    pub(super) fn unigram(&self) -> Option<&Unigram> {
        match &self.algorithm {
            Algorithm::Unigram(usual) => Some(usual),
            Algorithm::Other(_) => None,
        }
    }

    /// The pieces of each word. Words are tokenized one by one, and `<` is a word of its own, so
    /// no text can spell a control token such as `</s>`.
    pub fn of_words(&self, text: &Request) -> Result<Vec<Vec<u32>>> {
        let mut words = Vec::with_capacity(text.len());
        for (at, word) in text.words().enumerate() {
            let with_previous = text.slice(at.saturating_sub(1)..at + 1).unwrap_or(word);
            let with_next = text.slice(at..at + 2).unwrap_or(word);
            let half = |pair, half: usize| spoken_pair(pair).map(|words| words[half]);
            let spoken = half(with_next, 0).or(half(with_previous, 1));
            let mut ids = self.of_word(spoken.unwrap_or(word))?;
            let glued = at > 0 && !with_previous.contains(char::is_whitespace);
            if glued && ids.len() > 1 && Some(ids[0]) == self.space {
                ids.remove(0);
            }
            words.push(ids);
        }
        Ok(words)
    }

    /// The pieces of a text, of which there is at least one.
    pub fn of_text(&self, text: &str) -> Result<Vec<u32>> {
        let ids = self.of_words(&Request::new(text))?.concat();
        Ok(if ids.is_empty() { vec![self.unknown] } else { ids })
    }

    pub fn of_word(&self, word: &str) -> Result<Vec<u32>> {
        // T5 has no piece for `<`, so comparisons are read out.
        let spoken = match word {
            "<" => "less than",
            ">" => "more than",
            "≤" => "at most",
            "≥" => "at least",
            "≠" => "is not",
            _ => word,
        };
        let mut ids = self.algorithm.encode(spoken)?;
        ids.truncate(MAX_PIECES_PER_WORD);
        Ok(if ids.is_empty() { vec![self.unknown] } else { ids })
    }

    pub fn embed(&self, ids: &[u32], device: &Device) -> Tensor<2> {
        self.table.select(ids).into_tensor(device)
    }

    /// The mean embedding of some pieces.
    pub fn mean_embedding(&self, ids: &[u32]) -> Vec<f32> {
        self.table.mean(ids.iter().map(|&id| id as usize))
    }

    /// A unit vector for a word, such that related words have a large dot product.
    pub fn direction(&self, word: &str) -> Result<Vec<f32>> {
        let mut vector = self.mean_embedding(&self.of_word(word)?);
        vector.iter_mut().zip(&self.mean).for_each(|(value, mean)| *value -= mean);
        Ok(unit(vector))
    }
}

/// A comparison of two signs is two words, which would mislead if each were read out alone.
fn spoken_pair(signs: &str) -> Option<[&'static str; 2]> {
    match signs {
        "<=" => Some(["at", "most"]),
        ">=" => Some(["at", "least"]),
        "<>" | "!=" => Some(["is", "not"]),
        _ => None,
    }
}
