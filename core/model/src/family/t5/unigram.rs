//! T5's way of cutting a word into its likeliest pieces.
//!
//! The `tokenizers` library does the same, but builds a trie first, which takes longer than
//! answering a request. So only its normaliser and its splitting are used here.

use std::collections::HashMap;

use serde::Deserialize;
use tokenizers::{
    Normalizer, NormalizerWrapper, OffsetReferential, OffsetType, PreTokenizedString, PreTokenizer,
    PreTokenizerWrapper,
};

/// How much less likely than any piece a character is that has none, as in SentencePiece.
const UNKNOWN_PENALTY: f64 = 10.0;

pub(crate) struct Unigram {
    normalizer: Option<NormalizerWrapper>,
    splitter: Option<PreTokenizerWrapper>,
    /// Each piece's number and log-probability.
    pieces: HashMap<Box<str>, (u32, f64)>,
    unknown: (u32, f64),
    longest: usize,
    pub size: usize,
}

#[derive(Deserialize)]
struct File {
    normalizer: Option<NormalizerWrapper>,
    pre_tokenizer: Option<PreTokenizerWrapper>,
    model: Model,
}

#[derive(Deserialize)]
struct Model {
    unk_id: u32,
    vocab: Vec<(Box<str>, f64)>,
    #[serde(default)]
    byte_fallback: bool,
}

impl Unigram {
    /// `None` if `tokenizer.json` describes anything else.
    pub fn parse(json: &[u8]) -> Option<Self> {
        let File { normalizer, pre_tokenizer, model } = serde_json::from_slice(json).ok()?;
        let Model { unk_id, vocab, byte_fallback } = model;
        let rarest = vocab.iter().map(|piece| piece.1).fold(f64::INFINITY, f64::min);
        let size = vocab.len();
        let longest = vocab.iter().map(|piece| piece.0.len()).max()?;
        (!byte_fallback && (unk_id as usize) < size).then(|| Self {
            normalizer,
            splitter: pre_tokenizer,
            pieces: (vocab.into_iter().enumerate())
                .map(|(id, (text, score))| (text, (id as u32, score)))
                .collect(),
            unknown: (unk_id, rarest - UNKNOWN_PENALTY),
            longest,
            size,
        })
    }

    pub fn id(&self, piece: &str) -> Option<u32> {
        self.pieces.get(piece).map(|piece| piece.0)
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, u32)> {
        self.pieces.iter().map(|(text, &(id, _))| (&**text, id))
    }

    pub fn encode(&self, text: &str) -> tokenizers::Result<Vec<u32>> {
        let mut text = PreTokenizedString::from(text);
        if let Some(normalizer) = &self.normalizer {
            text.normalize(|part| normalizer.normalize(part))?;
        }
        if let Some(splitter) = &self.splitter {
            splitter.pre_tokenize(&mut text)?;
        }
        let parts = text.get_splits(OffsetReferential::Normalized, OffsetType::None);
        Ok(parts.into_iter().flat_map(|(part, ..)| self.cut(part)).collect())
    }

    /// The Viterbi path through a word. A run of unknown characters is one piece.
    pub fn cut(&self, word: &str) -> Vec<u32> {
        // For each end: the best total, where its last piece starts, and that piece.
        let mut best = vec![(f64::NEG_INFINITY, 0, 0); word.len() + 1];
        best[0].0 = 0.0;
        for (start, first) in word.char_indices() {
            let shortest = start + first.len_utf8();
            for end in shortest..=word.len().min(start + self.longest).max(shortest) {
                let known = word.get(start..end).and_then(|piece| self.pieces.get(piece));
                if let Some((id, score)) = known.or((end == shortest).then_some(&self.unknown))
                    && best[start].0 + score > best[end].0
                {
                    best[end] = (best[start].0 + score, start, *id);
                }
            }
        }
        let ends = std::iter::successors(Some(word.len()), |&end| Some(best[end].1));
        let mut ids = Vec::from_iter(ends.take_while(|&end| end > 0).map(|end| best[end].2));
        ids.reverse();
        ids.dedup_by(|next, last| next == last && *last == self.unknown.0);
        ids
    }
}
