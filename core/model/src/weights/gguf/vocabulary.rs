//! A tokenizer's pieces, and the pairs of them that merge.

use std::collections::HashMap;

use super::config::TOKENS;
use super::header::Header;
use super::{damaged, quoted, unsupported};
use crate::Result;

/// Each of these is looked for in every text. Real vocabularies have a thousand at most.
const MAX_ADDED: usize = 1 << 14;
const MAX_ADDED_BYTES: usize = 1 << 20;
/// The work of finding SentencePiece's merges grows with the square of a piece's length.
const MAX_SENTENCE_PIECE_BYTES: usize = 128;
const MAX_MERGES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// It is made by merges.
    Normal,
    /// It stands for a byte that no other piece holds.
    Byte,
    /// No text can spell it.
    Control,
    /// It is found whole in a text, before any merge.
    UserDefined,
    /// It only fills a row of the embeddings.
    Unused,
}

pub(super) struct Vocabulary<'a> {
    /// By id.
    pub pieces: Vec<(&'a str, Kind)>,
    /// Of all but the unused.
    pub ids: HashMap<&'a str, usize>,
    pub start: Option<usize>,
    /// Only SentencePiece needs one.
    pub unknown: Option<usize>,
    /// The pieces that end a text. There is at least one.
    pub ends: Vec<usize>,
    pub is_sentence_piece: bool,
}

impl<'a> Vocabulary<'a> {
    pub fn read(header: &Header<'a>) -> Result<Self> {
        let is_sentence_piece = match header.require("tokenizer.ggml.model")? {
            "llama" => true,
            "gpt2" => false,
            other => return Err(unsupported(format!("its tokenizer is {}", quoted(other)))),
        };
        let id = |name: &str| header.get::<usize>(&format!("tokenizer.ggml.{name}_token_id"));
        // SentencePiece has its own defaults.
        let default = |id| is_sentence_piece.then_some(id);
        let unknown = id("unknown")?.or(default(0)).filter(|_| is_sentence_piece);
        let start = id("bos")?.or(default(1));
        let end = id("eos")?.or(default(2)).ok_or_else(|| damaged("no token ends a text"))?;
        let mut ends = Vec::from_iter([Some(end), id("eot")?, id("eom")?].into_iter().flatten());
        // Ollama's converter adds this list.
        ends.extend(header.list::<usize>("tokenizer.ggml.eos_token_ids")?);

        if ends.len() > MAX_ADDED {
            return Err(unsupported(format!("more than {MAX_ADDED} tokens end a text")));
        }
        let mut pieces = read_pieces(header)?;
        for &id in ends.iter().chain(&start).chain(&unknown) {
            let piece = pieces.get_mut(id).filter(|(text, _)| !text.is_empty());
            piece.ok_or_else(|| damaged(format!("it names token {id}, and has none")))?.1 =
                Kind::Control;
        }
        let mut ids = HashMap::with_capacity(pieces.len());
        for (id, &(text, kind)) in pieces.iter().enumerate() {
            if kind != Kind::Unused && ids.insert(text, id).is_some() {
                return Err(damaged(format!("it has the token {} twice", quoted(text))));
            }
        }
        let vocabulary = Self { pieces, ids, start, unknown, ends, is_sentence_piece };
        vocabulary.check().map(|()| vocabulary)
    }

    fn check(&self) -> Result<()> {
        if self.added().count() > MAX_ADDED {
            return Err(unsupported(format!("it has more than {MAX_ADDED} special tokens")));
        }
        if self.added().map(|(_, (text, _))| text.len()).sum::<usize>() > MAX_ADDED_BYTES {
            return Err(unsupported("its special tokens are too long"));
        }
        // A tokenizer leaves out, with no error, what it cannot spell.
        let is_spelled = |letter: char| {
            let forms = [letter.to_string(), format!("<0x{:02X}>", letter as u32)];
            forms.iter().any(|form| self.ids.contains_key(&**form))
        };
        match ('!'..='~').find(|&letter| !is_spelled(letter)) {
            Some(letter) => Err(damaged(format!("it has no token for {letter:?}"))),
            None => Ok(()),
        }
    }

    /// The control and user-defined pieces.
    pub fn added(&self) -> impl Iterator<Item = (usize, &(&'a str, Kind))> {
        let pieces = self.pieces.iter().enumerate();
        pieces.filter(|(_, (_, kind))| matches!(kind, Kind::Control | Kind::UserDefined))
    }

    pub fn text(&self, id: usize) -> &'a str {
        self.pieces[id].0
    }

    fn kind_of(&self, text: &str) -> Option<Kind> {
        self.ids.get(text).map(|&id| self.pieces[id].1)
    }

    /// The pairs that merge, most urgent first. None makes a control piece.
    pub fn merges(&self, header: &Header<'a>) -> Result<Vec<(&'a str, &'a str)>> {
        if self.is_sentence_piece {
            self.implied_merges(header)
        } else {
            self.listed_merges(header)
        }
    }

    fn listed_merges(&self, header: &Header<'a>) -> Result<Vec<(&'a str, &'a str)>> {
        let lines: Vec<&str> = header.list("tokenizer.ggml.merges")?;
        if lines.is_empty() {
            return Err(damaged("its tokenizer has no merges"));
        }
        let mut merges = Vec::with_capacity(lines.len());
        for line in lines {
            let fault = || damaged(format!("the merge {} is not one of tokens", quoted(line)));
            let (left, right) = line.split_once(' ').ok_or_else(fault)?;
            // `tokenizers` panics on a merge that is longer than every piece.
            match [left, right, &[left, right].concat()].map(|text| self.kind_of(text)) {
                [Some(_), Some(_), Some(Kind::Control)] => {}
                [Some(_), Some(_), Some(_)] => merges.push((left, right)),
                _ => return Err(fault()),
            }
        }
        Ok(merges)
    }

    /// SentencePiece merges whichever neighbours make the piece with the best score.
    fn implied_merges(&self, header: &Header<'a>) -> Result<Vec<(&'a str, &'a str)>> {
        let mut scores: Vec<f64> = header.list("tokenizer.ggml.scores")?;
        if scores.len() != self.pieces.len() {
            return Err(damaged("its tokens and their scores differ in number"));
        }
        let is_normal = |&id: &usize| self.pieces[id].1 == Kind::Normal;
        let mut order = Vec::from_iter((0..self.pieces.len()).filter(is_normal));
        // A file that was converted from tokenizer.json has one score for all. Its ids still follow
        // the order in which the merges were learned.
        if order.windows(2).all(|pair| scores[pair[0]] == scores[pair[1]]) {
            scores = (0..scores.len()).map(|id| -(id as f64)).collect();
        }
        // Runs of spaces tie, and SentencePiece then grows the leftmost piece as far as it can.
        let length = |id| self.text(id).len();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]).then(length(b).cmp(&length(a))));
        let mut merges = Vec::new();
        for text in order.into_iter().map(|id| self.text(id)) {
            if text.len() > MAX_SENTENCE_PIECE_BYTES || merges.len() > MAX_MERGES {
                return Err(unsupported("its tokens are too long"));
            }
            let halves = text.char_indices().skip(1).map(|(at, _)| text.split_at(at));
            merges.extend(halves.filter(|&(left, right)| {
                [left, right].iter().all(|half| self.kind_of(half) == Some(Kind::Normal))
            }));
        }
        Ok(merges)
    }
}

fn read_pieces<'a>(header: &Header<'a>) -> Result<Vec<(&'a str, Kind)>> {
    let texts: Vec<&str> = header.list(TOKENS)?;
    let types: Vec<usize> = header.list("tokenizer.ggml.token_type")?;
    if types.len() != texts.len() {
        return Err(damaged("its tokens and their types differ in number"));
    }
    let kind = |text: &str, number| match number {
        _ if text.is_empty() => Ok(Kind::Unused),
        1 | 4 if looks_like_control(text) => Ok(Kind::Control),
        1 => Ok(Kind::Normal),
        2 | 3 => Ok(Kind::Control),
        4 => Ok(Kind::UserDefined),
        0 | 5 => Ok(Kind::Unused),
        6 => Ok(Kind::Byte),
        _ => Err(damaged(format!("a token has the unknown type {number}"))),
    };
    texts.into_iter().zip(types).map(|(text, number)| Ok((text, kind(text, number)?))).collect()
}

/// Older converters marked such pieces as `<|im_start|>` as plain text, which a request could spell.
fn looks_like_control(text: &str) -> bool {
    let name = text.strip_prefix("<|").and_then(|rest| rest.strip_suffix("|>"));
    name.is_some_and(|name| name.contains(char::is_alphanumeric))
}
