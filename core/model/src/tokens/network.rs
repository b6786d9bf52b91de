//! The retriever and the generator that a pack's weights fill, and the loss that trains them.

use burn::tensor::{Device, Tensor};
use namebound_entity::{Keyword, Request, Token};

use crate::family::t5::{T5, Tuning};
use crate::layers::{Build, VarBuilder};
use crate::vocabulary::losses;
use crate::{Dropout, LinkIndex, LinkRetriever, Manifest, Result, T5Generator};

/// A [`LinkRetriever`] and a [`T5Generator`] that were, or are being, trained together.
pub struct TokenNetwork {
    /// Makes the vocabulary's rows.
    pub retriever: LinkRetriever,
    /// Chooses among them.
    pub generator: T5Generator,
}

impl Build for TokenNetwork {
    type Base = T5;

    fn device(base: &T5) -> &Device {
        base.device()
    }

    fn is_quantized(base: &T5) -> bool {
        base.is_quantized()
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

    fn start_from_glosses(base: &T5, keywords: &[Keyword], vars: &mut VarBuilder) -> Result<()> {
        T5Generator::start_from_glosses(base, keywords, vars)
    }
}

impl TokenNetwork {
    /// The negative log-likelihood of each target and its end, summed over the batch: `[1, 1]`.
    ///
    /// Keywords in the targets index the manifest's list.
    pub fn loss(
        &self,
        batch: &[(&Request, &LinkIndex)],
        targets: &[&[Token]],
    ) -> Result<Tensor<2>> {
        Ok(self.token_losses(batch, targets)?.sum_dim(0))
    }

    /// The terms of the [`loss`](Self::loss), for each target's tokens and then its end: `[steps, 1]`.
    pub fn token_losses(
        &self,
        batch: &[(&Request, &LinkIndex)],
        targets: &[&[Token]],
    ) -> Result<Tensor<2>> {
        losses(&mut self.generator.decoder(self.retriever.rows(batch)?), targets)
    }
}
