//! The parts that one variant has, and the loss that trains them.

use std::collections::BTreeSet;
use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use namebound_entity::{Catalog, EntityId, Marked, Request, Token};
use namebound_kernels::Precision;

use super::{Descriptions, PublishedRetriever, SpellingGenerator, describe, nearest};
use crate::bert::Bert;
use crate::generator::loss;
use crate::parameters::Supply;
use crate::t5::{Spelling, T5, Tuning};
use crate::weights::Weights;
use crate::{
    Checkpoint, Dropout, Error, Generator, Manifest, Pack, Parameters, PublishedArchitecture,
    Result, Retrieved, Retriever,
};

/// The pretrained models of one variant. Clones share the weights.
#[derive(Clone)]
pub struct PublishedBase {
    generator: T5,
    spelling: Spelling,
    /// The `[encoder]` of a variant with entity tokens.
    retriever: Option<T5>,
    /// The `[encoder]` of one that lists entities.
    bert: Option<Arc<Bert>>,
}

impl PublishedBase {
    /// Loads a T5, and the second model that the variant needs.
    pub fn load(
        variant: &PublishedArchitecture,
        generator: &Checkpoint,
        encoder: Option<&Checkpoint>,
        device: &Device,
    ) -> Result<Self> {
        let encoder = encoder.map(|files| Weights::new(files, Precision::Exact)).transpose()?;
        let generator = Weights::new(generator, Precision::Exact)?;
        Self::from_weights(variant, &generator, encoder.as_ref(), device)
    }

    pub(crate) fn from_weights(
        variant: &PublishedArchitecture,
        generator: &Weights,
        encoder: Option<&Weights>,
        device: &Device,
    ) -> Result<Self> {
        let needed = |kind: &str| {
            encoder.ok_or_else(|| Error::Architecture(format!("it needs {kind} as its [encoder]")))
        };
        let retriever = variant.retriever.map(|_| T5::from_weights(needed("a T5")?, device));
        let bert = (variant.listed > 0).then(|| Bert::from_weights(needed("a BERT")?, device));
        let generator = T5::from_weights(generator, device)?;
        Ok(Self {
            spelling: Spelling::new(&generator.pieces)?,
            generator,
            retriever: retriever.transpose()?,
            bert: bert.transpose()?.map(Arc::new),
        })
    }
}

/// A [`SpellingGenerator`] with a [`PublishedRetriever`], with entities in its prompt, or alone.
pub struct PublishedNetwork {
    /// Makes the entities' rows, if they are tokens.
    pub retriever: Option<PublishedRetriever>,
    /// Writes the code.
    pub generator: SpellingGenerator,
    base: PublishedBase,
    variant: PublishedArchitecture,
    dropout: Dropout,
}

/// A catalog as a [`PublishedNetwork`] sees it.
pub struct PublishedIndex {
    pub(super) catalog: Catalog,
    descriptions: Option<Descriptions>,
    directions: Option<Tensor<2>>,
}

/// A request about an indexed catalog, and the draft that answers it.
pub type PublishedLesson<'a> = (&'a Request, &'a PublishedIndex, &'a Marked);

impl PublishedNetwork {
    /// How the names of the retriever's adapters start, among the [`Parameters`].
    pub const RETRIEVER_PREFIX: &str = "adapter.retriever.";

    /// Seeded, untrained parameters.
    pub fn initialize(base: &PublishedBase, manifest: &Manifest, seed: u64) -> Result<Parameters> {
        let mut supply = Supply::fresh(seed, base.generator.device());
        Self::build(base, manifest, &mut supply, Dropout::default())?;
        Ok(supply.parameters)
    }

    /// A network that shares the memory of `parameters`, so that gradients reach them.
    pub fn trainable(
        base: &PublishedBase,
        manifest: &Manifest,
        parameters: &Parameters,
        dropout: Dropout,
    ) -> Result<Self> {
        let mut supply = Supply::trained(parameters.clone(), base.generator.device());
        Self::build(base, manifest, &mut supply, dropout)
    }

    /// A pack's network.
    pub fn from_pack(base: &PublishedBase, pack: &Pack) -> Result<Self> {
        let t5 = &base.generator;
        let mut supply = Supply::from_pack(pack, t5.is_rounded(), t5.device());
        Self::build(base, pack.manifest(), &mut supply, Dropout::default())
    }

    fn build(
        base: &PublishedBase,
        manifest: &Manifest,
        supply: &mut Supply,
        dropout: Dropout,
    ) -> Result<Self> {
        manifest.architecture.validate()?;
        let variant = manifest.architecture.published.clone().unwrap_or_default();
        let tuning = match variant.full_tuning {
            true => Tuning::Full,
            false => Tuning::LowRank(manifest.architecture.lora_rank),
        };
        let retriever = base.retriever.as_ref().zip(variant.retriever).map(|(t5, conditioning)| {
            let t5 = t5.tuned(supply, "retriever.", tuning)?;
            let most = variant.description_pieces;
            PublishedRetriever::new(t5, &base.generator, conditioning, most, supply)
        });
        let retriever = retriever.transpose()?;
        let t5 = base.generator.tuned(supply, "", tuning)?;
        let generator = SpellingGenerator::new(t5, base.spelling.clone(), supply, dropout.clone())?;
        Ok(Self { retriever, generator, base: base.clone(), variant, dropout })
    }

    /// Prepares a catalog for any number of requests.
    pub fn index(&self, catalog: &Catalog) -> Result<PublishedIndex> {
        describe::check(catalog)?;
        let directions = self.base.bert.as_ref().map(|bert| nearest::index(bert, catalog));
        Ok(PublishedIndex {
            catalog: catalog.clone(),
            descriptions: self.retriever.as_ref().map(|it| it.index(catalog)).transpose()?,
            directions: directions.transpose()?,
        })
    }

    /// The negative log-likelihood of each target and its end, summed over the batch: `[1, 1]`.
    pub async fn loss(&self, lessons: &[PublishedLesson<'_>]) -> Result<Tensor<2>> {
        let mut prompts = Vec::new();
        let mut weighed = Vec::new();
        let mut targets = Vec::new();
        for &(request, index, target) in lessons {
            let wanted = BTreeSet::from_iter(target.mentions.iter().map(|it| it.entity));
            let nearest = self.nearest(request, index).await?;
            let listed = self.dropout.listing(nearest, &wanted, self.variant.listed);
            prompts.push(self.prompt(request, index, &listed)?);
            let offered = self.offered(&wanted, index.catalog.entities.len());
            weighed.push(index.descriptions.as_ref().map(|all| all.of_some(&offered)));
            targets.push(self.tokens(target, &offered));
        }
        let retrieved = self.retrieve(&prompts, weighed.iter().flatten())?;
        let targets = Vec::from_iter(targets.iter().map(Vec::as_slice));
        loss(&mut *self.generator.decoder(retrieved)?, &targets)
    }

    /// The entities that are tokens in a lesson: the right ones, and some or all of the others.
    fn offered(&self, wanted: &BTreeSet<EntityId>, count: usize) -> Vec<EntityId> {
        if self.retriever.is_none() {
            return Vec::new();
        }
        let mut others = Vec::from_iter((0..count).filter(|id| !wanted.contains(id)));
        self.dropout.keep_some(&mut others, self.variant.rivals.unwrap_or(count));
        others.into_iter().chain(wanted.iter().copied()).collect()
    }

    /// A draft as pieces, and as places among `offered`.
    fn tokens(&self, target: &Marked, offered: &[EntityId]) -> Vec<Token> {
        let spelling = &self.base.spelling;
        let mut tokens = Vec::new();
        let mut written = 0;
        for mention in &target.mentions {
            let before = &target.draft[..mention.bytes.start];
            let bare = before.strip_suffix(' ').filter(|it| !lead(it).is_empty()).unwrap_or(before);
            let place = offered.iter().position(|&id| id == mention.entity);
            if let Some(place) = place.filter(|_| bare.len() + lead(bare).len() == before.len()) {
                tokens.extend(spelling.spell(&bare[written..]).chain([Token::Entity(place)]));
                written = mention.bytes.end;
            }
        }
        tokens.into_iter().chain(spelling.spell(&target.draft[written..])).collect()
    }

    pub(super) async fn nearest(
        &self,
        request: &Request,
        index: &PublishedIndex,
    ) -> Result<Vec<EntityId>> {
        match self.base.bert.as_ref().zip(index.directions.as_ref()) {
            Some((bert, all)) => nearest::find(bert, all, request, self.variant.listed).await,
            None => Ok(Vec::new()),
        }
    }

    /// The request, and then the start of each listed entity's description, in catalog order.
    pub(super) fn prompt(
        &self,
        request: &Request,
        index: &PublishedIndex,
        listed: &[EntityId],
    ) -> Result<Request> {
        let mut text = request.text().to_owned();
        let catalog = &index.catalog;
        let is_listed = |id: &usize| self.variant.listed > 0 && listed.contains(id);
        for id in (0..catalog.entities.len()).filter(is_listed) {
            let mut pieces = 0;
            text += " |";
            for word in describe::for_prompt(catalog, id).split(' ') {
                if pieces < self.variant.description_pieces {
                    pieces += self.base.generator.pieces.of_text(word)?.len();
                    text.extend([" ", word]);
                }
            }
        }
        Ok(Request::new(text))
    }

    pub(super) fn retrieve<'a>(
        &self,
        prompts: &'a [Request],
        weighed: impl Iterator<Item = &'a Descriptions>,
    ) -> Result<Retrieved> {
        match &self.retriever {
            Some(it) => it.retrieve(&Vec::from_iter(prompts.iter().zip(weighed)), &self.generator),
            None => self.generator.alone(&Vec::from_iter(prompts)),
        }
    }
}

impl PublishedIndex {
    pub(super) fn descriptions(&self) -> Option<&Descriptions> {
        self.descriptions.as_ref()
    }
}

/// What an entity token writes before its name: a space, unless the draft ends where none belongs.
pub(super) fn lead(draft: &str) -> &'static str {
    if draft.ends_with([' ', '\n', '.', '(', '[', '"', '`']) { "" } else { " " }
}
