//! Making a bundle, one tensor at a time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use namebound_kernels::{Precision, QuantizedMatrix, merge_adapter};

use super::{ALIGNMENT, Bundle, Contents, Entry, MAGIC, Part};
use crate::pack::{QUANTIZE_FROM, misfit};
use crate::tensor::WeightMatrix;
use crate::weights::{adapter_scale, as_matrix, floats};
use crate::{Checkpoint, Error, HostMatrix, Pack, Result};

impl Bundle {
    /// Converts a base model and the sentence encoder that goes with it, for a pack or for none.
    pub fn new(
        pack: Option<&Pack>,
        base: &Checkpoint,
        encoder: Option<&Checkpoint>,
    ) -> Result<Self> {
        let mut blocks = Blocks(MAGIC.into());
        let contents = Contents {
            format: Self::FORMAT,
            pack: pack.map(|pack| pack.fingerprint().into()),
            generator: blocks.add_checkpoint(base, pack)?,
            encoder: encoder.map(|encoder| blocks.add_checkpoint(encoder, None)).transpose()?,
        };
        let json = serde_json::to_vec(&contents).expect("the contents are plain data");
        blocks.add(&[&json[..], &(json.len() as u64).to_le_bytes()].concat());
        Ok(Self { bytes: blocks.0.into(), contents: Arc::new(contents) })
    }
}

struct Blocks(Vec<u8>);

impl Blocks {
    fn add(&mut self, block: &[u8]) -> Range<usize> {
        let start = self.0.len().next_multiple_of(ALIGNMENT);
        self.0.resize(start, 0);
        self.0.extend_from_slice(block);
        start..self.0.len()
    }

    fn add_checkpoint(&mut self, checkpoint: &Checkpoint, pack: Option<&Pack>) -> Result<Part> {
        let shards = checkpoint.shards()?;
        let mut tensors = BTreeMap::new();
        let in_order: BTreeMap<_, _> = shards.iter().flat_map(|shard| shard.iter()).collect();
        for (name, tensor) in in_order {
            // Anything else is no part of a model that can be loaded.
            let Some((shape, data)) = as_matrix(tensor.shape()).zip(floats(&tensor)) else {
                continue;
            };
            let table = WeightMatrix::Float(Arc::new(HostMatrix { shape, data }), Precision::Exact);
            let adapter_scale = adapter_scale(&table);
            if !adapter_scale.is_finite() {
                let cause =
                    format!("the tensor {name} is empty or holds a value that is not a number");
                return Err(Error::Checkpoint(cause));
            }
            let mut values = table.into_values();
            let mut is_adapted = false;
            if let Some((pack, layer)) = pack.zip(name.strip_suffix(".weight")) {
                is_adapted = merge(&mut values, pack, layer, adapter_scale)?;
            }
            tensors.insert(
                name.into(),
                Entry { is_adapted, adapter_scale, ..self.add_tensor(&values) },
            );
        }
        let [config, tokenizer] =
            [&checkpoint.config, &checkpoint.tokenizer].map(|it| self.add(it));
        let optional = checkpoint.optional.iter().map(|(name, it)| (name.clone(), self.add(it)));
        Ok(Part { config, tokenizer, optional: optional.collect(), tensors })
    }

    fn add_tensor(&mut self, HostMatrix { shape, data }: &HostMatrix) -> Entry {
        let is_quantized = shape[0] > 1 && data.len() >= QUANTIZE_FROM;
        let at = match is_quantized {
            true => self.add(QuantizedMatrix::new(data, *shape).as_bytes()),
            false => self.add(&Vec::from_iter(data.iter().flat_map(|value| value.to_le_bytes()))),
        };
        Entry { shape: *shape, at, is_quantized, is_adapted: false, adapter_scale: 0.0 }
    }
}

/// Adds the pack's adapter for a layer to its weights, and says whether there is one.
fn merge(weights: &mut HostMatrix, pack: &Pack, layer: &str, scale: f32) -> Result<bool> {
    let name = |factor| format!("{}{layer}.{factor}", Pack::ADAPTER_PREFIX);
    let (Some(down), Some(mut up)) = (pack.find(&name("down"))?, pack.find(&name("up"))?) else {
        return Ok(false);
    };
    let [outputs, inputs] = weights.shape;
    let rank = down.shape[0].max(1);
    for (factor, found, width) in [("down", down.shape, inputs), ("up", up.shape, outputs)] {
        if found != [rank, width] {
            return Err(misfit(&name(factor), [rank, width], Some(found)));
        }
    }
    up.data.iter_mut().for_each(|value| *value *= scale);
    merge_adapter(&mut weights.data, &down.data, &up.data, rank);
    Ok(true)
}
