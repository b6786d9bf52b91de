//! A decoder-only model as a [`Generator`].

use namebound_entity::{ChatOptions, ChatPrompt, EntityId, Reader, Request, TextGrammar};
use namebound_search::{
    BoundRequest, Form, GenerationConfig, Generator, Result, Retrieved, Session,
};

use super::Menus;
use super::prefix::{LastPrompt, common_length};
use super::session::TextSession;
use crate::Decoding;
use crate::family::decoder::CausalLm;
use crate::weights::LARGE_WEIGHT_COUNT;

/// The most requests in one batch. Each draft holds keys and values for every layer of the model.
const MAX_BATCH: usize = 12;

/// A prompt as the model reads it.
pub(super) struct Prompt {
    pub pieces: Vec<u32>,
    /// How many of them come before all that depends on the request or the source.
    pub fixed: usize,
    /// Its text, and the byte at which each piece ends, for a retriever to attend to. A stock model's
    /// lack the fixed start, and also the last piece, which may be replaced.
    pub text: String,
    pub ends: Vec<usize>,
    /// Whether it stops inside a fenced block of code.
    pub is_fenced: bool,
}

/// Continues the language's prompt. It works with any retriever that picks entities, and a pack's
/// also takes whole names from [`Menus`].
pub struct TextGenerator {
    pub(super) model: CausalLm,
    pub(super) decoding: Decoding,
    pub(super) reader: Reader,
    /// Whether it has no adapters, and so may chat and have its prompt healed.
    pub(super) is_stock: bool,
    /// The most entities that its prompt describes.
    pub(super) listed: usize,
    /// As [`TextArchitecture::feed_spelling`](crate::TextArchitecture::feed_spelling).
    pub(super) feed_spelling: bool,
    /// Whether its pack was calibrated under a greedy search.
    pub(super) is_greedy: bool,
    pub(super) last_prompt: LastPrompt,
}

impl TextGenerator {
    /// A model that was never trained on the language, with up to `listed` entities in its prompt.
    /// If it has a chat template, it gets the language's [chat](TextGrammar::chat).
    pub fn prompted(model: CausalLm, listed: usize) -> Self {
        let decoding = Decoding::default();
        Self {
            model,
            decoding,
            reader: Reader::Stock,
            is_stock: true,
            listed,
            feed_spelling: true,
            is_greedy: false,
            last_prompt: LastPrompt::default(),
        }
    }

    pub(super) fn is_large(&self) -> bool {
        self.model.weight_count > LARGE_WEIGHT_COUNT
    }

    pub(super) fn prompt(
        &self,
        request: &Request,
        rules: &dyn TextGrammar,
        picks: &[EntityId],
    ) -> crate::Result<Prompt> {
        let listed = &picks[..picks.len().min(self.listed)];
        if !self.is_stock {
            let text = rules.prompt(request, listed, self.reader)?;
            let (pieces, ends) = self.model.pieces.of_prompt(&text)?;
            return Ok(Prompt { pieces, fixed: 0, text, ends, is_fenced: false });
        }
        if !self.model.has_chat_template() {
            let pieces = self.model.tokenize(&rules.prompt(request, listed, self.reader)?)?;
            return self.stock_prompt(pieces, 0, false);
        }
        let chat = rules.chat(request, listed, ChatOptions::LOCAL)?;
        let pieces = self.model.tokenize_chat(&chat)?;
        let instructions = self.model.tokenize_chat(&ChatPrompt::new(&chat.system, "", ""))?;
        let fixed = common_length(&pieces, &instructions);
        self.stock_prompt(pieces, fixed, chat.prefill.starts_with("```"))
    }

    fn stock_prompt(
        &self,
        pieces: Vec<u32>,
        fixed: usize,
        is_fenced: bool,
    ) -> crate::Result<Prompt> {
        let mut text = String::new();
        let mut ends = Vec::new();
        for (at, piece) in pieces.iter().enumerate().take(pieces.len().max(2) - 1) {
            if at >= fixed {
                text += &self.model.pieces.sequel(&[*piece])?;
            }
            ends.push(text.len());
        }
        Ok(Prompt { pieces, fixed, text, ends, is_fenced })
    }
}

impl Generator for TextGenerator {
    fn config(&self) -> GenerationConfig {
        let mut config = GenerationConfig::new(Form::Text);
        config.max_beam = self.decoding.max_beam;
        config.max_steps = self.decoding.max_pieces;
        config.max_batch = if self.is_large() { 1 } else { MAX_BATCH };
        // A small model's first choice is too often a dead end, and a beam costs it little.
        config.is_greedy = self.is_greedy || self.is_large();
        config.reads_history = self.reader == Reader::Stock && self.model.has_chat_template();
        config
    }

    fn start<'a>(
        &'a self,
        batch: &'a [BoundRequest<'a>],
        retrieved: Retrieved,
    ) -> Result<impl Session + 'a> {
        TextSession::new(self, batch, &retrieved.picks, None)
    }
}

impl Generator<Menus> for TextGenerator {
    fn config(&self) -> GenerationConfig {
        Generator::<()>::config(self)
    }

    fn start<'a>(
        &'a self,
        batch: &'a [BoundRequest<'a>],
        retrieved: Retrieved<Menus>,
    ) -> Result<impl Session + 'a> {
        TextSession::new(self, batch, &retrieved.picks, Some(retrieved.rows))
    }
}
