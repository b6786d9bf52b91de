//! A decoder-only model as a [`Generator`].

use namebound_entity::{EntityId, Reader, Request, TextGrammar};
use namebound_search::{
    BoundRequest, Form, GenerationConfig, Generator, Result, Retrieved, Session,
};

use super::Menus;
use super::session::TextSession;
use crate::Decoding;
use crate::family::decoder::CausalLm;

/// The most requests in one batch. Each draft holds keys and values for every layer of the model.
const MAX_BATCH: usize = 12;

/// Continues the language's prompt. It works with any retriever that picks entities, and a pack's
/// also takes whole names from [`Menus`].
pub struct TextGenerator {
    pub(super) model: CausalLm,
    pub(super) decoding: Decoding,
    pub(super) reader: Reader,
    /// The most entities that its prompt describes.
    pub(super) listed: usize,
    /// As [`TextArchitecture::feed_spelling`](crate::TextArchitecture::feed_spelling).
    pub(super) feed_spelling: bool,
}

impl TextGenerator {
    /// A model that was never trained on the language, with up to `listed` entities in its prompt.
    pub fn prompted(model: CausalLm, listed: usize) -> Self {
        let decoding = Decoding::default();
        Self { model, decoding, reader: Reader::Stock, listed, feed_spelling: true }
    }

    pub(super) fn prompt(
        &self,
        request: &Request,
        rules: &dyn TextGrammar,
        picks: &[EntityId],
    ) -> namebound_entity::Result<String> {
        rules.prompt(request, &picks[..picks.len().min(self.listed)], self.reader)
    }
}

impl Generator for TextGenerator {
    fn config(&self) -> GenerationConfig {
        let mut config = GenerationConfig::new(Form::Text);
        config.max_beam = self.decoding.max_beam;
        config.max_steps = self.decoding.max_pieces;
        config.max_batch = MAX_BATCH;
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
