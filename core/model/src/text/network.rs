//! A decoder-only model with what a pack adds to it.

use std::sync::Arc;

use burn::tensor::Device;
use namebound_entity::Catalog;
use namebound_kernels::Precision;
use namebound_search::{EmbeddingCache, Pipeline};

use super::frozen::{FrozenStates, StateStore};
use super::layers::MenuLayers;
use super::{EntityIndex, MenuRetriever, RankingRetriever, TextGenerator};
use crate::family::bert::Bert;
use crate::family::decoder::CausalLm;
use crate::layers::{Build, VarBuilder};
use crate::weights::Weights;
use crate::{Bundle, Checkpoint, Dropout, Error, Manifest, Result};

/// The pretrained parts of a [`TextNetwork`]. Clones share the weights.
#[derive(Clone)]
pub struct TextBase {
    pub(super) generator: CausalLm,
    pub(super) encoder: Option<Arc<Bert>>,
    frozen: Arc<FrozenStates>,
}

impl TextBase {
    /// Loads a decoder-only generator, and the sentence encoder that entity tokens need.
    pub fn load(
        generator: &Checkpoint,
        encoder: Option<&Checkpoint>,
        precision: Precision,
        device: &Device,
    ) -> Result<Self> {
        let weights = |files| Weights::new(files, precision);
        Self::from_weights(&weights(generator)?, encoder.map(weights).transpose()?.as_ref(), device)
    }

    /// Loads the bundle of a pack whose generator is [frozen](crate::Architecture::is_frozen), so
    /// that it trains on the very weights that it will answer with. The generator reads each
    /// example once, and `store` keeps its states.
    pub fn frozen(bundle: &Bundle, store: Box<dyn StateStore>, device: &Device) -> Result<Self> {
        let (generator, encoder) = bundle.weights(None)?;
        let base = Self::from_weights(&generator, encoder.as_ref(), device)?;
        Ok(Self { frozen: Arc::new(FrozenStates::new(store)), ..base })
    }

    pub(crate) fn from_weights(
        generator: &Weights,
        encoder: Option<&Weights>,
        device: &Device,
    ) -> Result<Self> {
        let encoder = encoder.map(|weights| Bert::from_weights(weights, device).map(Arc::new));
        Ok(Self {
            generator: CausalLm::from_weights(generator, device)?,
            encoder: encoder.transpose()?,
            frozen: Arc::default(),
        })
    }

    pub(super) fn meaning_width(&self) -> usize {
        self.encoder.as_deref().map_or(0, Bert::width)
    }

    /// How the output rows of some pieces differ from the usual one. Zero for none.
    pub(super) fn name_direction(&self, pieces: &[u32]) -> Vec<f32> {
        let mut mean = self.generator.output_rows.mean(pieces.iter().map(|&piece| piece as usize));
        if !pieces.is_empty() {
            let centre = self.generator.mean_output_row();
            mean.iter_mut().zip(centre).for_each(|(value, centre)| *value -= centre);
        }
        mean
    }
}

/// A pack's retriever and generator for code that is written as text.
pub struct TextNetwork {
    pub(super) ranking: RankingRetriever,
    /// `None` if entities are no tokens, and can only be spelled.
    pub(super) menus: Option<MenuRetriever>,
    pub(super) generator: TextGenerator,
    pub(super) dropout: Dropout,
    pub(super) frozen: Arc<FrozenStates>,
}

impl Build for TextNetwork {
    type Base = TextBase;

    fn device(base: &TextBase) -> &Device {
        base.generator.device()
    }

    fn is_quantized(base: &TextBase) -> bool {
        base.generator.is_quantized()
    }

    fn build(
        base: &TextBase,
        manifest: &Manifest,
        vars: &mut VarBuilder,
        dropout: Dropout,
    ) -> Result<Self> {
        manifest.architecture.validate()?;
        let refuse = |rule: &str| Error::Architecture(rule.into());
        let sizes = manifest.architecture.text.clone();
        let sizes =
            sizes.ok_or_else(|| refuse("it is for T5, and the base model is decoder-only"))?;
        if sizes.entity_tokens && base.encoder.is_none() {
            return Err(refuse("entity tokens need a sentence encoder; name one under [encoder]"));
        }
        if sizes.closest > 0 && base.encoder.is_none() {
            return Err(refuse("closest needs a sentence encoder; name one under [encoder]"));
        }
        let rank = manifest.architecture.lora_rank;
        let generator = TextGenerator {
            model: base.generator.adapted(vars, sizes.adapted_layers, rank)?,
            decoding: manifest.decoding.unwrap_or_default(),
            reader: manifest.architecture.reader(),
            is_stock: manifest.architecture.is_frozen(),
            listed: sizes.listed,
            feed_spelling: sizes.feed_spelling,
            is_greedy: manifest.architecture.is_frozen(),
            last_prompt: Default::default(),
        };
        let labels = Arc::new(manifest.labels.clone());
        let ranking = RankingRetriever {
            count: sizes.listed,
            closest: sizes.closest,
            encoder: base.encoder.clone(),
            labels,
        };
        let mut menus = None;
        if sizes.entity_tokens {
            menus = Some(MenuRetriever {
                ranking: ranking.clone(),
                layers: Arc::new(MenuLayers::new(base, manifest, vars, dropout.clone())?),
                base: Arc::new(TextBase { generator: generator.model.clone(), ..base.clone() }),
                menu_size: sizes.shortlist,
            });
        }
        Ok(Self { ranking, menus, generator, dropout, frozen: Arc::clone(&base.frozen) })
    }
}

impl TextNetwork {
    /// Prepares a catalog for any number of training examples.
    pub fn index(&self, catalog: &Catalog) -> EntityIndex {
        EntityIndex::new(catalog, &self.ranking.labels, &EmbeddingCache::default())
    }
}

impl From<TextNetwork> for Pipeline {
    fn from(network: TextNetwork) -> Self {
        match network.menus {
            Some(menus) => Self::new(menus, network.generator),
            None => Self::new(network.ranking, network.generator),
        }
    }
}
