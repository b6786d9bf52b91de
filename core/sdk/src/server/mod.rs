//! A model behind an OpenAI-compatible server, as a [`Writer`] for the search.

mod background;
mod client;
mod completion;
mod retriever;

use std::sync::Arc;

use namebound_model::Model;
use namebound_search::{Message, Reply, Writer, WriterConfig};

use self::background::Background;
use self::client::Client;
use self::completion::Completions;
use self::retriever::PromptRetriever;
use crate::address::Address;
use crate::{Error, Result, Secret, Settings};

/// A server as the settings describe it. Only [`model`](Self::model) makes a connection.
#[derive(Clone, Debug)]
pub struct Server {
    address: Address,
    key: Option<Secret>,
    settings: Box<Settings>,
}

impl Server {
    /// The server that the `generator` setting names, if that is an address.
    pub fn from_settings(settings: &Settings) -> Result<Option<Self>> {
        let blame = |reason| Error::Settings { origin: "use".into(), reason };
        let Some(address) = settings.server_address().map_err(blame)? else { return Ok(None) };
        settings.validate("use")?;
        // Many programs read this variable, so it is no consent to send the key to anyone else.
        let of_openai = || std::env::var("OPENAI_API_KEY").ok().filter(|_| address.is_openai());
        let key = settings.server_key.clone().or_else(|| of_openai().map(Secret::from));
        let key = key.filter(|key| !key.expose().is_empty());
        if key.as_ref().is_some_and(|key| !key.expose().bytes().all(|it| it.is_ascii_graphic())) {
            return Err(blame(
                "the server's key has a space or a character that is not ASCII".into(),
            ));
        }
        Ok(Some(Self { address, key, settings: Box::new(settings.clone()) }))
    }

    /// Its base address, which holds no credentials.
    pub fn address(&self) -> String {
        self.address.to_string()
    }

    /// Whether it is sent a key.
    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    /// Whether it is sent stored values: only on this machine, or with the `send_values` setting.
    pub fn sees_values(&self) -> bool {
        self.settings.send_values || self.address.is_loopback()
    }

    /// A model that writes any language with rules for text. If the settings name none of the
    /// server's models, this asks for its only one.
    pub fn model(&self) -> Result<Model> {
        let settings = &self.settings;
        let client = Client::new(self.address.clone(), self.key.clone(), settings);
        let completions = Arc::new(Completions::new(client, settings)?);
        let mut config = WriterConfig::default();
        config.concurrency = settings.server_concurrency;
        config.sees_values = self.sees_values();
        Ok(Model::with_writer(PromptRetriever, ServerWriter { completions, config }))
    }
}

struct ServerWriter {
    completions: Arc<Completions>,
    config: WriterConfig,
}

impl Writer for ServerWriter {
    fn config(&self) -> WriterConfig {
        self.config
    }

    async fn write(&self, conversation: &[Message]) -> namebound_search::Result<Reply> {
        let completions = Arc::clone(&self.completions);
        let conversation = conversation.to_vec();
        let reply = Background::spawn(move |wait| completions.reply(&conversation, wait));
        let failed =
            |cause| namebound_search::Error::Model(format!("cannot start a thread: {cause}"));
        reply.map_err(failed)?.await
    }
}
