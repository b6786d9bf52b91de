//! The parts that one variant has, and the loss that trains them.

use std::collections::BTreeSet;
use std::sync::Arc;

use burn::tensor::{Device, Tensor};
use namebound_entity::{Catalog, EntityId, Marked, Request, Token};
use namebound_kernels::Precision;
use namebound_search::Pipeline;

use super::session::separator;
use super::{Descriptions, NearestRetriever, PublishedRetriever, SpellingGenerator};
use crate::family::bert::Bert;
use crate::family::t5::{Spelling, T5, Tuning};
use crate::layers::{Build, VarBuilder};
use crate::vocabulary::losses;
use crate::weights::Weights;
use crate::{Checkpoint, Dropout, Error, Manifest, PublishedArchitecture, Result};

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
        precision: Precision,
        device: &Device,
    ) -> Result<Self> {
        let encoder = encoder.map(|files| Weights::new(files, precision)).transpose()?;
        let generator = Weights::new(generator, precision)?;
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
    nearest: NearestRetriever,
    variant: PublishedArchitecture,
    dropout: Dropout,
}

/// A catalog as a [`PublishedNetwork`] sees it.
pub struct PublishedIndex {
    catalog: Catalog,
    descriptions: Option<Descriptions>,
    directions: Option<Tensor<2>>,
}

impl Build for PublishedNetwork {
    type Base = PublishedBase;

    fn device(base: &PublishedBase) -> &Device {
        base.generator.device()
    }

    fn is_quantized(base: &PublishedBase) -> bool {
        base.generator.is_quantized()
    }

    fn build(
        base: &PublishedBase,
        manifest: &Manifest,
        vars: &mut VarBuilder,
        dropout: Dropout,
    ) -> Result<Self> {
        manifest.architecture.validate()?;
        let variant = manifest.architecture.published.clone().unwrap_or_default();
        let tuning = match variant.full_tuning {
            true => Tuning::Full,
            false => Tuning::LowRank(manifest.architecture.lora_rank),
        };
        let own = base.retriever.as_ref().map(|t5| t5.tuned(vars, "retriever.", tuning));
        let own = own.transpose()?;
        let t5 = base.generator.tuned(vars, "", tuning)?;
        let retriever = own.zip(variant.retriever).map(|(own, conditioning)| {
            let most = variant.description_pieces;
            PublishedRetriever::new(own, &t5, conditioning, most, vars, dropout.clone())
        });
        let retriever = retriever.transpose()?;
        let spelling = base.spelling.clone();
        let generator =
            SpellingGenerator::new(t5, spelling, variant.clone(), vars, dropout.clone())?;
        let nearest = NearestRetriever { encoder: base.bert.clone(), count: variant.listed };
        Ok(Self { retriever, generator, nearest, variant, dropout })
    }
}

impl PublishedNetwork {
    /// How the names of the retriever's adapters start, among the [`Parameters`](crate::Parameters).
    pub const RETRIEVER_PREFIX: &str = "adapter.retriever.";

    /// Prepares a catalog for any number of training examples.
    pub fn index(&self, catalog: &Catalog) -> Result<PublishedIndex> {
        Ok(PublishedIndex {
            catalog: catalog.clone(),
            descriptions: self.retriever.as_ref().map(|it| it.describe(catalog)).transpose()?,
            directions: self.nearest.embed(catalog)?,
        })
    }

    /// The negative log-likelihood of each target and its end, summed over the batch: `[1, 1]`.
    pub async fn loss(
        &self,
        examples: &[(&Request, &PublishedIndex, &Marked)],
    ) -> Result<Tensor<2>> {
        let mut prompts = Vec::new();
        let mut weighed = Vec::new();
        let mut targets = Vec::new();
        for &(request, index, target) in examples {
            let wanted = BTreeSet::from_iter(target.mentions.iter().map(|it| it.entity));
            let nearest = self.nearest.nearest(request, &index.directions).await?;
            let listed = self.dropout.listing(nearest, &wanted, self.variant.listed);
            prompts.push(self.generator.prompt(request, &index.catalog, &listed)?);
            let offered = self.offered(&wanted, index.catalog.entities.len());
            weighed.extend(index.descriptions.as_ref().map(|all| all.of_some(&offered)));
            targets.push(self.tokens(target, &offered));
        }
        let rows = match &self.retriever {
            Some(retriever) => retriever.rows(&Vec::from_iter(prompts.iter().zip(&weighed)))?,
            None => self.generator.alone(&prompts)?,
        };
        let targets = Vec::from_iter(targets.iter().map(Vec::as_slice));
        Ok(losses(&mut self.generator.decoder(rows), &targets)?.sum_dim(0))
    }

    /// The entities that are tokens in a training example: the right ones, and some or all of the others.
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
        let spelling = &self.generator.spelling;
        let mut tokens = Vec::new();
        let mut written = 0;
        for mention in &target.mentions {
            let before = &target.draft[..mention.bytes.start];
            let bare =
                before.strip_suffix(' ').filter(|it| !separator(it).is_empty()).unwrap_or(before);
            let place = offered.iter().position(|&id| id == mention.entity);
            if let Some(place) =
                place.filter(|_| bare.len() + separator(bare).len() == before.len())
            {
                tokens.extend(spelling.spell(&bare[written..]).chain([Token::Entity(place)]));
                written = mention.bytes.end;
            }
        }
        tokens.into_iter().chain(spelling.spell(&target.draft[written..])).collect()
    }
}

impl From<PublishedNetwork> for Pipeline {
    fn from(network: PublishedNetwork) -> Self {
        match network.retriever {
            Some(retriever) => Self::new(retriever, network.generator),
            None => Self::new(network.nearest, network.generator),
        }
    }
}
