//! The retriever and the generator that a pack's weights fill, and the loss that trains them.

use burn::tensor::Tensor;
use namebound_entity::{Keyword, Request, Token};

use crate::family::t5::{T5, Tuning};
use crate::layers::VarBuilder;
use crate::vocabulary::loss;
use crate::{Dropout, LinkIndex, LinkRetriever, Manifest, Pack, Parameters, Result, T5Generator};

/// A [`LinkRetriever`] and a [`T5Generator`] that were, or are being, trained together.
pub struct TokenNetwork {
    /// Makes the vocabulary's rows.
    pub retriever: LinkRetriever,
    /// Chooses among them.
    pub generator: T5Generator,
}

impl TokenNetwork {
    /// Seeded, untrained parameters. `keywords` are those of the manifest, with their glosses.
    pub fn initialize(
        base: &T5,
        manifest: &Manifest,
        keywords: &[Keyword],
        seed: u64,
    ) -> Result<Parameters> {
        let mut vars = VarBuilder::fresh(seed, base.device());
        Self::build(base, manifest, &mut vars, Dropout::default())?;
        T5Generator::start_from_glosses(base, keywords, &mut vars)?;
        Ok(vars.parameters)
    }

    /// A network that shares the memory of `parameters`, so that gradients reach them.
    pub fn trainable(
        base: &T5,
        manifest: &Manifest,
        parameters: &Parameters,
        dropout: Dropout,
    ) -> Result<Self> {
        let mut vars = VarBuilder::trained(parameters.clone(), base.device());
        Self::build(base, manifest, &mut vars, dropout)
    }

    /// A pack's network, with its adapters merged into the base model's weights.
    pub fn from_pack(base: &T5, pack: &Pack) -> Result<Self> {
        let mut vars = VarBuilder::from_pack(pack, base.is_quantized(), base.device());
        Self::build(base, pack.manifest(), &mut vars, Dropout::default())
    }

    fn build(
        base: &T5,
        manifest: &Manifest,
        vars: &mut VarBuilder,
        dropout: Dropout,
    ) -> Result<Self> {
        let sizes = &manifest.architecture;
        sizes.validate()?;
        let adapted = base.tuned(vars, "", Tuning::LowRank(sizes.lora_rank))?;
        let plain = base.with_plain_encoder(vars, sizes.lora_rank)?;
        Ok(Self {
            retriever: LinkRetriever::new(&plain, &adapted, manifest, vars, dropout)?,
            generator: T5Generator::new(adapted, manifest, vars)?,
        })
    }

    /// The negative log-likelihood of each target and its end, summed over the batch: `[1, 1]`.
    ///
    /// Keywords in the targets index the manifest's list.
    pub fn loss(
        &self,
        batch: &[(&Request, &LinkIndex)],
        targets: &[&[Token]],
    ) -> Result<Tensor<2>> {
        loss(&mut self.generator.decoder(self.retriever.rows(batch)?), targets)
    }
}
