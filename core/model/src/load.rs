//! Making a [`Model`] from a pack and pretrained weights.

use burn::tensor::Device;
use namebound_kernels::Precision;

use crate::published::{PublishedBase, PublishedNetwork};
use crate::t5::T5;
use crate::weights::Weights;
use crate::{Bundle, Checkpoint, Model, Network, Pack, Result, TextBase, TextNetwork};

impl Model {
    /// Loads a pack that has no sentence encoder over its base model, on the CPU.
    pub fn load(pack: &Pack, checkpoint: &Checkpoint) -> Result<Self> {
        Self::load_with_encoder(pack, checkpoint, None)
    }

    /// Loads a pack over its base model and the encoder that its manifest names, on the CPU.
    pub fn load_with_encoder(
        pack: &Pack,
        checkpoint: &Checkpoint,
        encoder: Option<&Checkpoint>,
    ) -> Result<Self> {
        Self::load_on(pack, checkpoint, encoder, &Device::flex())
    }

    /// As [`load_with_encoder`](Self::load_with_encoder), on any device.
    pub fn load_on(
        pack: &Pack,
        checkpoint: &Checkpoint,
        encoder: Option<&Checkpoint>,
        device: &Device,
    ) -> Result<Self> {
        let is_text = pack.manifest().architecture.text.is_some();
        let precision = if is_text { Precision::Quick } else { Precision::Exact };
        let weights = |files| Weights::new(files, precision);
        let generator = weights(checkpoint)?;
        let encoder = encoder.map(weights).transpose()?;
        Self::from_weights(pack, &generator, encoder.as_ref(), device)
    }

    /// Loads a bundle with the pack that it was made for. With none, the model is
    /// [prompted](Self::prompted). This is the quick way to load, and on the CPU to run.
    pub fn from_bundle(pack: Option<&Pack>, bundle: &Bundle, device: &Device) -> Result<Self> {
        let (generator, encoder) = bundle.weights(pack)?;
        let encoder = encoder.as_ref();
        match pack {
            Some(pack) => Self::from_weights(pack, &generator, encoder, device),
            None => {
                Ok(TextNetwork::prompted(TextBase::from_weights(&generator, encoder, device)?)
                    .into())
            }
        }
    }

    fn from_weights(
        pack: &Pack,
        generator: &Weights,
        encoder: Option<&Weights>,
        device: &Device,
    ) -> Result<Self> {
        let sizes = &pack.manifest().architecture;
        let model: Self = if let Some(variant) = &sizes.published {
            let base = PublishedBase::from_weights(variant, generator, encoder, device)?;
            PublishedNetwork::from_pack(&base, pack)?.into()
        } else if sizes.text.is_some() {
            TextNetwork::from_pack(&TextBase::from_weights(generator, encoder, device)?, pack)?
                .into()
        } else {
            Network::from_pack(&T5::from_weights(generator, device)?, pack)?.into()
        };
        Ok(model.calibrated(pack.manifest().calibration.clone()))
    }

    /// Loads a stock Llama-family model with no pack, on the CPU. It writes any language that has
    /// rules for text, with the best entities in its prompt.
    pub fn prompted(checkpoint: &Checkpoint) -> Result<Self> {
        Self::prompted_on(checkpoint, &Device::flex())
    }

    /// As [`prompted`](Self::prompted), on any device.
    pub fn prompted_on(checkpoint: &Checkpoint, device: &Device) -> Result<Self> {
        Ok(TextNetwork::prompted(TextBase::load(checkpoint, None, device)?).into())
    }
}
