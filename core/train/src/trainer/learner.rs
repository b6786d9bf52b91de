//! The kinds of network that train, behind one type.

use namebound_entity::Keyword;
use namebound_model::family::decoder::CausalLm;
use namebound_model::family::t5::T5;
use namebound_model::published::{PublishedBase, PublishedIndex, PublishedNetwork};
use namebound_model::{
    Checkpoint, Device, Dropout, EntityIndex, Error, LinkIndex, Manifest, Network, Parameters,
    Precision, Result, Retriever, Tensor, TextBase, TextNetwork, TokenNetwork, TrainingExample,
};
use namebound_search::EmbeddingCache;

use super::corpus::{Corpus, Sample, Target};
use super::workers::Workers;
use crate::{LowPrecision, Schedule, Trained};

/// A base model, with the corpus's catalogs as it sees them.
pub(crate) enum Learner {
    Tokens(Box<T5>, Vec<LinkIndex>),
    Text(Box<TextBase>, Vec<EntityIndex>),
    Published(Box<PublishedBase>, Vec<PublishedIndex>, Trained),
}

impl Learner {
    pub fn load(
        manifest: &Manifest,
        base: &Checkpoint,
        encoder: Option<&Checkpoint>,
        schedule: &Schedule,
        device: &Device,
    ) -> Result<Self> {
        let precision = |usual| match schedule.precision {
            Some(LowPrecision::Bf16) => Precision::Bf16,
            Some(LowPrecision::Int8) => Precision::Int8,
            None => usual,
        };
        if let Some(variant) = &manifest.architecture.published {
            let base =
                PublishedBase::load(variant, base, encoder, precision(Precision::Exact), device)?;
            return Ok(Self::Published(base.into(), Vec::new(), schedule.trains));
        }
        match (&manifest.architecture.text, encoder) {
            (Some(_), _) => {
                let base = TextBase::load(base, encoder, precision(Precision::Quick), device)?;
                Ok(Self::Text(base.into(), Vec::new()))
            }
            (None, None) if !CausalLm::fits(base) => {
                let base = T5::load(base, precision(Precision::Exact), device)?;
                Ok(Self::Tokens(base.into(), Vec::new()))
            }
            (None, _) => Err(Error::Architecture(
                "a decoder-only base model or an [encoder] needs the table [architecture.text]"
                    .into(),
            )),
        }
    }

    pub fn initialize(
        &self,
        manifest: &Manifest,
        keywords: &[Keyword],
        seed: u64,
    ) -> Result<Parameters> {
        match self {
            Self::Tokens(base, _) => TokenNetwork::initialize(base, manifest, keywords, seed),
            Self::Text(base, _) => TextNetwork::initialize(base, manifest, keywords, seed),
            Self::Published(base, ..) => {
                PublishedNetwork::initialize(base, manifest, keywords, seed)
            }
        }
    }

    pub fn index(
        &mut self,
        corpus: &Corpus,
        manifest: &Manifest,
        parameters: &Parameters,
        workers: &Workers,
    ) -> Result<()> {
        let catalogs = &corpus.catalogs;
        let calm = Dropout::default();
        match self {
            Self::Tokens(base, indexes) => {
                let retriever =
                    TokenNetwork::trainable(base, manifest, parameters, calm)?.retriever;
                // Catalogs share most of their names. One worker encodes them all, since a vector's
                // last bits depend on the texts that it is encoded with.
                let cache = EmbeddingCache::default();
                let index = |catalog| pollster::block_on(retriever.index(catalog, &cache));
                let index_all =
                    |()| catalogs.iter().map(index).collect::<std::result::Result<_, _>>();
                *indexes = workers.try_map([()], index_all)?.remove(0);
            }
            Self::Text(base, indexes) => {
                let network = TextNetwork::trainable(base, manifest, parameters, calm)?;
                *indexes = catalogs.iter().map(|catalog| network.index(catalog)).collect();
            }
            Self::Published(base, indexes, _) => {
                let network = PublishedNetwork::trainable(base, manifest, parameters, calm)?;
                *indexes = workers.try_map(catalogs, |catalog| network.index(catalog))?;
            }
        }
        Ok(())
    }

    /// The loss of some samples, which were encoded for this kind of network, as a column of terms
    /// to sum. Targets of tokens have one for each token and for their end.
    pub fn loss(
        &self,
        corpus: &Corpus,
        manifest: &Manifest,
        parameters: &Parameters,
        samples: &[&Sample],
        dropout: Dropout,
    ) -> Result<Tensor<2>> {
        match self {
            Self::Tokens(base, indexes) => {
                let pairs = samples.iter().filter_map(|sample| match &sample.target {
                    Target::Tokens(tokens) => {
                        Some(((&sample.request, &indexes[sample.catalog]), &tokens[..]))
                    }
                    Target::Text(_) => None,
                });
                let (inputs, targets): (Vec<_>, Vec<_>) = pairs.unzip();
                TokenNetwork::trainable(base, manifest, parameters, dropout)?
                    .token_losses(&inputs, &targets)
            }
            Self::Text(base, indexes) => {
                let examples = samples.iter().filter_map(
                    |Sample { catalog, request, target, .. }| match target {
                        Target::Text(marked) => Some(TrainingExample {
                            request,
                            index: &indexes[*catalog],
                            rules: corpus.grammars[*catalog].text()?,
                            target: marked,
                        }),
                        Target::Tokens(_) => None,
                    },
                );
                let network = TextNetwork::trainable(base, manifest, parameters, dropout)?;
                pollster::block_on(network.loss(&examples.collect::<Vec<_>>()))
            }
            Self::Published(base, indexes, trained) => {
                let examples = samples.iter().filter_map(
                    |Sample { catalog, request, target, .. }| match target {
                        Target::Text(marked) => Some((request, &indexes[*catalog], marked)),
                        Target::Tokens(_) => None,
                    },
                );
                let mut network = PublishedNetwork::trainable(base, manifest, parameters, dropout)?;
                network.retriever.take_if(|_| *trained == Trained::Generator);
                pollster::block_on(network.loss(&examples.collect::<Vec<_>>()))
            }
        }
    }
}
