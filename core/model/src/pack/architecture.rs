//! The shape of a pack's trained parts.

use namebound_entity::Reader;
use namebound_search::Form;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The sizes of a pack's trained parts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Architecture {
    /// The rank of the adapter on each linear layer of the base model.
    pub lora_rank: usize,
    /// The width of the retriever and of the dynamic vocabulary's rows.
    pub width: usize,
    /// The retriever's layers.
    pub layers: usize,
    /// The retriever's attention heads. They must divide `width`.
    pub heads: usize,
    /// What T5's frozen encoder reads of each entity.
    pub reads: EntityText,
    /// Which words of a request T5's retriever links to a name.
    #[serde(skip_serializing_if = "Linking::is_plain")]
    pub linking: Linking,
    /// Whether T5 reads what was said before a request.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub history: bool,
    /// What only a decoder-only base model has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<TextArchitecture>,
    /// Makes T5 the published system or one of its baselines, with `lora_rank` as its only size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published: Option<PublishedArchitecture>,
}

impl Default for Architecture {
    fn default() -> Self {
        Self {
            lora_rank: 32,
            width: 192,
            layers: 3,
            heads: 8,
            reads: EntityText::Name,
            linking: Linking::Plain,
            history: false,
            text: None,
            published: None,
        }
    }
}

impl Architecture {
    /// What a pack of this shape writes.
    pub fn form(&self) -> Form {
        if self.text.is_some() || self.published.is_some() { Form::Text } else { Form::Tokens }
    }

    /// Whether its generator is a stock model, which gets the prompts that it would with no pack.
    pub fn is_frozen(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.adapted_layers == 0)
    }

    /// Whose prompts its generator reads.
    pub fn reader(&self) -> Reader {
        let asks = self.text.as_ref().is_some_and(|text| text.stock_prompt);
        if asks || self.is_frozen() { Reader::Stock } else { Reader::Pack }
    }

    /// See [`TextArchitecture::five_bits`].
    pub fn has_five_bits(&self) -> bool {
        self.text.as_ref().is_some_and(|text| text.five_bits)
    }

    /// Whether it has anything to train: adapters, or a retriever that makes entities tokens.
    pub fn has_weights(&self) -> bool {
        self.text.as_ref().is_none_or(|text| text.adapted_layers > 0 || text.entity_tokens)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let rule = if [self.lora_rank, self.width, self.heads].contains(&0)
            || !self.width.is_multiple_of(self.heads)
        {
            "lora_rank, width and heads must be above zero, and heads must divide width"
        } else if self.text.as_ref().is_some_and(|text| text.shortlist == 0) {
            "shortlist must be above zero"
        } else if self.is_frozen() && self.text.as_ref().is_some_and(|text| !text.feed_spelling) {
            "a generator with no adapted_layers can read a name only with feed_spelling"
        } else if self.published.is_some() && self.text.is_some() {
            "it has both [architecture.published] and [architecture.text]"
        } else if self.history && self.form() != Form::Tokens {
            "only a T5 pack that writes tokens can be trained on a history"
        } else if let Some(rule) = self.published.as_ref().and_then(|it| it.broken_rule()) {
            rule
        } else {
            return Ok(());
        };
        Err(Error::Architecture(rule.into()))
    }
}

/// A variant of the published system. By default T5 reads the request alone, and spells every name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct PublishedArchitecture {
    /// Makes entities tokens, and says how their retriever learns of the request.
    pub retriever: Option<Conditioning>,
    /// How many of the nearest entities the prompt describes.
    pub listed: usize,
    /// How much of a description is read.
    pub description_pieces: usize,
    /// How many wrong entities a training example weighs, if not all.
    pub rivals: Option<usize>,
    /// Whether every linear layer, norm and embedding trains, in place of low-rank adapters.
    pub full_tuning: bool,
}

impl Default for PublishedArchitecture {
    fn default() -> Self {
        Self {
            retriever: None,
            listed: 0,
            description_pieces: 12,
            rivals: None,
            full_tuning: false,
        }
    }
}

impl PublishedArchitecture {
    fn broken_rule(&self) -> Option<&'static str> {
        if self.retriever.is_some() && self.listed > 0 {
            Some("a published variant has a retriever or lists entities, and not both")
        } else if self.description_pieces == 0 || self.rivals == Some(0) {
            Some("description_pieces and rivals must be above zero")
        } else {
            None
        }
    }
}

/// How the published retriever learns of the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Conditioning {
    /// Its decoder attends to the generator's states.
    CrossAttention,
    /// Its encoder reads the request before each description.
    Prepended,
    /// It does not.
    Blind,
}

/// How a decoder-only generator is adapted, and how it meets its entities.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TextArchitecture {
    /// How many of the last layers get adapters. Those below need no backward pass. With none,
    /// the generator is [frozen](Architecture::is_frozen).
    pub adapted_layers: usize,
    /// Whether entities are tokens of a dynamic vocabulary.
    pub entity_tokens: bool,
    /// Whether later steps see each piece of a chosen name with its row added, or one vector.
    pub feed_spelling: bool,
    /// How many of the entities that may stand at a place get a row.
    pub shortlist: usize,
    /// How many of the names that training uses most get a learned vector of their own.
    pub familiar: usize,
    /// How many entities the prompt describes.
    pub listed: usize,
    /// How many of the pack's examples a request gets, for the language to choose among.
    #[serde(skip_serializing_if = "is_zero")]
    pub examples: usize,
    /// If it is not zero, entities are picked by the meaning of their descriptions, and the prompt
    /// has at most this many for the request as a whole.
    #[serde(skip_serializing_if = "is_zero")]
    pub closest: usize,
    /// Whether a generator with adapters reads the language's longer prompt for a stock model.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stock_prompt: bool,
    /// Whether the base model is rounded to [five bits](crate::Quantization::FiveBits). Adapters
    /// then stay beside its weights, so such packs share one copy of them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub five_bits: bool,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Default for TextArchitecture {
    fn default() -> Self {
        Self {
            adapted_layers: 15,
            entity_tokens: true,
            feed_spelling: true,
            shortlist: 64,
            familiar: 0,
            listed: 0,
            examples: 0,
            closest: 0,
            stock_prompt: false,
            five_bits: false,
        }
    }
}

/// Which words of a request count as a word of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Linking {
    /// Those with the same stem.
    Plain,
    /// Also those that it abbreviates, and those that misspell it.
    Loose,
    /// None: every link feature is zero, that of a stored value too.
    None,
}

impl Linking {
    fn is_plain(&self) -> bool {
        *self == Self::Plain
    }
}

/// The text that stands for an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EntityText {
    /// The words of its name.
    Name,
    /// The words of its name, then the start of its description.
    Description,
    /// The words of its name, and the opening phrase of its
    /// [comment](namebound_entity::Entity::COMMENT) as far as the name is cryptic.
    Comment,
}
