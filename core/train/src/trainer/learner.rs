//! The kinds of network that train, behind one type.

use namebound_entity::Keyword;
use namebound_model::llama::Llama;
use namebound_model::published::{PublishedBase, PublishedIndex, PublishedNetwork};
use namebound_model::t5::T5;
use namebound_model::{
    Checkpoint, Device, Dropout, Error, Lesson, LinkIndex, Manifest, Network, Parameters, Result,
    Retriever, Shelf, Tensor, TextBase, TextNetwork,
};

use super::corpus::{Corpus, Sample, Target};
use super::workers::Workers;
use crate::Trained;

/// A base model, with the corpus's catalogs as it sees them.
pub(crate) enum Learner {
    Tokens(Box<T5>, Vec<LinkIndex>),
    Text(Box<TextBase>, Vec<Shelf>),
    Published(Box<PublishedBase>, Vec<PublishedIndex>, Trained),
}

impl Learner {
    pub fn load(
        manifest: &Manifest,
        base: &Checkpoint,
        encoder: Option<&Checkpoint>,
        trained: Trained,
        device: &Device,
    ) -> Result<Self> {
        if let Some(variant) = &manifest.architecture.published {
            let base = PublishedBase::load(variant, base, encoder, device)?;
            return Ok(Self::Published(base.into(), Vec::new(), trained));
        }
        match (&manifest.architecture.text, encoder) {
            (Some(_), _) => {
                Ok(Self::Text(TextBase::load(base, encoder, device)?.into(), Vec::new()))
            }
            (None, None) if !Llama::fits(base) => {
                Ok(Self::Tokens(T5::load(base, device)?.into(), Vec::new()))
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
            Self::Tokens(base, _) => Network::initialize(base, manifest, keywords, seed),
            Self::Text(base, _) => TextNetwork::initialize(base, manifest, seed),
            Self::Published(base, ..) => PublishedNetwork::initialize(base, manifest, seed),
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
                let retriever = Network::trainable(base, manifest, parameters, calm)?.retriever;
                *indexes = workers.try_map(catalogs, |catalog| retriever.index(catalog))?;
            }
            Self::Text(base, shelves) => {
                let network = TextNetwork::trainable(base, manifest, parameters, calm)?;
                *shelves = workers.try_map(catalogs, |catalog| network.index(catalog))?;
            }
            Self::Published(base, indexes, _) => {
                let network = PublishedNetwork::trainable(base, manifest, parameters, calm)?;
                *indexes = workers.try_map(catalogs, |catalog| network.index(catalog))?;
            }
        }
        Ok(())
    }

    /// The summed loss of some samples, which were encoded for this kind of network.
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
                Network::trainable(base, manifest, parameters, dropout)?.loss(&inputs, &targets)
            }
            Self::Text(base, shelves) => {
                let lessons =
                    samples.iter().filter_map(|Sample { catalog, request, target }| match target {
                        Target::Text(marked) => Some(Lesson::new(
                            request,
                            &shelves[*catalog],
                            corpus.grammars[*catalog].text()?,
                            marked,
                        )),
                        Target::Tokens(_) => None,
                    });
                let network = TextNetwork::trainable(base, manifest, parameters, dropout)?;
                pollster::block_on(network.loss(&lessons.collect::<Vec<_>>()))
            }
            Self::Published(base, indexes, trained) => {
                let lessons =
                    samples.iter().filter_map(|Sample { catalog, request, target }| match target {
                        Target::Text(marked) => Some((request, &indexes[*catalog], marked)),
                        Target::Tokens(_) => None,
                    });
                let mut network = PublishedNetwork::trainable(base, manifest, parameters, dropout)?;
                network.retriever.take_if(|_| *trained == Trained::Generator);
                pollster::block_on(network.loss(&lessons.collect::<Vec<_>>()))
            }
        }
    }
}
