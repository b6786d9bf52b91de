//! A decoder-only model's tokenizer, for text that is written a piece at a time.

use tokenizers::Tokenizer;

use crate::Result;
use crate::weights::{tokenizer, tokenizer_fault as fault};

/// SentencePiece treats the start of a text specially. Behind this, nothing is at the start.
const ANCHOR: &str = "0";

pub(crate) struct PieceTokenizer {
    tokenizer: Tokenizer,
    anchor: Vec<u32>,
    /// The control pieces, any of which ends a text. Training teaches the first.
    ends: Vec<u32>,
}

impl PieceTokenizer {
    pub(super) fn new(json: &[u8], rows: usize, ends: &[u32]) -> Result<Self> {
        let tokenizer = tokenizer(json, rows)?;
        let added = tokenizer.get_added_tokens_decoder();
        let controls = added.iter().filter(|(_, token)| token.special).map(|(&id, _)| id);
        let ends = ends.iter().copied().chain(controls).collect();
        let anchor = tokenizer.encode_fast(ANCHOR, false).map_err(fault)?.get_ids().to_vec();
        Ok(Self { tokenizer, anchor, ends })
    }

    pub fn end(&self) -> u32 {
        self.ends[0]
    }

    pub fn is_end(&self, piece: u32) -> bool {
        self.ends.contains(&piece)
    }

    /// The pieces of a whole prompt, after any that the model starts with, and the byte at which
    /// each ends.
    pub fn of_prompt(&self, text: &str) -> Result<(Vec<u32>, Vec<usize>)> {
        let encoding = self.tokenizer.encode(text, true).map_err(fault)?;
        let ends = encoding.get_offsets().iter().map(|&(_, end)| end);
        Ok((encoding.get_ids().to_vec(), ends.collect()))
    }

    /// The pieces of text that continues other text.
    pub fn of_sequel(&self, text: &str) -> Result<Vec<u32>> {
        let encode = |text: &str| self.tokenizer.encode_fast(text, false).map_err(fault);
        match encode(&format!("{ANCHOR}{text}"))?.get_ids().strip_prefix(&self.anchor[..]) {
            Some(ids) => Ok(ids.to_vec()),
            None => Ok(encode(text)?.get_ids().to_vec()),
        }
    }

    /// The text that pieces add. It ends in U+FFFD if they stop inside a character.
    pub fn sequel(&self, pieces: &[u32]) -> Result<String> {
        let text = self.tokenizer.decode(&[&self.anchor, pieces].concat(), false).map_err(fault)?;
        Ok(text.split_once(ANCHOR).map_or(&*text, |(_, rest)| rest).to_owned())
    }
}
