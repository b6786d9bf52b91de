//! Making a bundle as a stream, so that neither it nor a checkpoint is ever whole in memory.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;

use namebound_kernels::{
    BlockFormat, BlockMatrix, Precision, QuantizedMatrix, dot, merge_adapter, round_to_blocks,
};
use rayon::prelude::*;

use super::{ALIGNMENT, Bundle, Contents, Entry, MAGIC, Part, Quantization};
use crate::pack::{QUANTIZE_FROM, misfit};
use crate::tensor::WeightMatrix;
use crate::weights::stored::{StoredTensor, Tensors};
use crate::weights::{EMBEDDINGS, OUTPUT, adapter_scale, adapter_scale_of};
use crate::{Checkpoint, Error, HostMatrix, Pack, Result};

/// A thread rounds about this many weights at a time.
const WEIGHTS_PER_SLAB: usize = 1 << 17;
/// After so many slabs, they are written and the checkpoint's memory is given back.
const SLABS_PER_ROUND: usize = 128;

impl Bundle {
    /// Converts a base model and the sentence encoder that goes with it, for a pack or for none.
    /// The base model gets its [default quantization](Quantization::default_for).
    pub fn new(
        pack: Option<&Pack>,
        base: &Checkpoint,
        encoder: Option<&Checkpoint>,
    ) -> Result<Self> {
        Self::with_quantization(pack, base, encoder, Quantization::default_for(pack, base)?)
    }

    /// As [`new`](Self::new), with another quantization.
    pub fn with_quantization(
        pack: Option<&Pack>,
        base: &Checkpoint,
        encoder: Option<&Checkpoint>,
        quantization: Quantization,
    ) -> Result<Self> {
        let weights: usize = base.tensors()?.values().map(|it| it.shape()[0] * it.shape()[1]).sum();
        let eighths =
            if matches!(quantization, Quantization::Int8 | Quantization::Compact) { 9 } else { 6 };
        let mut bytes = Vec::new();
        // Growing would copy what is there, while room that is never written is not resident.
        let _ = bytes.try_reserve(weights / 8 * eighths + base.tokenizer.len());
        Self::write(pack, base, encoder, quantization, &mut bytes)?;
        Self::from_bytes(bytes)
    }

    /// Writes what [`from_bytes`](Self::from_bytes) reads, a part of a tensor at a time, on the
    /// threads of the current rayon pool. The encoder always gets int8.
    pub fn write(
        pack: Option<&Pack>,
        base: &Checkpoint,
        encoder: Option<&Checkpoint>,
        quantization: Quantization,
        output: &mut dyn Write,
    ) -> Result<()> {
        let pack = pack.filter(|it| it.adapters_fingerprint().is_some());
        let mut writer = Writer { output, length: 0 };
        writer.add(MAGIC)?;
        let generator = writer.add_checkpoint(base, pack, quantization)?;
        let encoder = encoder.map(|it| writer.add_checkpoint(it, None, Quantization::Int8));
        let contents = Contents {
            format: Self::FORMAT,
            pack: pack.and_then(Pack::adapters_fingerprint).map(String::from),
            generator,
            encoder: encoder.transpose()?,
        };
        let json = serde_json::to_vec(&contents).expect("the contents are plain data");
        writer.add(&[&json[..], &(json.len() as u64).to_le_bytes()].concat()).map(drop)
    }
}

struct Writer<'a> {
    output: &'a mut dyn Write,
    length: usize,
}

impl Writer<'_> {
    fn add(&mut self, bytes: &[u8]) -> Result<Range<usize>> {
        let start = self.length.next_multiple_of(ALIGNMENT);
        for part in [&[0; ALIGNMENT][..start - self.length], bytes] {
            self.output.write_all(part).map_err(|error| Error::Write(error.to_string()))?;
        }
        self.length = start + bytes.len();
        Ok(start..self.length)
    }

    fn add_checkpoint(
        &mut self,
        checkpoint: &Checkpoint,
        pack: Option<&Pack>,
        quantization: Quantization,
    ) -> Result<Part> {
        let mut stored = checkpoint.tensors()?;
        let has_copy = output_is_a_copy(&stored, checkpoint);
        if has_copy {
            stored.remove(OUTPUT);
        }
        let plan = quantization.plan(&stored);
        let mut tensors = BTreeMap::new();
        for (name, tensor) in &stored {
            let shape = tensor.shape();
            if shape.contains(&0) {
                return Err(unusable(name));
            }
            let is_large = shape[0] > 1 && shape[0] * shape[1] >= QUANTIZE_FROM;
            let adapter = pack.map(|pack| Adapter::find(pack, name, shape)).transpose()?.flatten();
            let kept = tensor.block_format().filter(|_| adapter.is_none());
            let format = kept.or(plan(name)).filter(|_| is_large && BlockMatrix::fits(shape[1]));
            let entry = match (format, adapter) {
                (Some(format), None) => self.add_blocks(&**tensor, format, checkpoint)?,
                (format, adapter) => {
                    let is_adapted = adapter.is_some();
                    let (values, adapter_scale) = merged(tensor.to_host(), adapter);
                    let entry = match format {
                        Some(format) => self.add_blocks(&values, format, checkpoint)?,
                        None => {
                            self.add_whole(&values, is_large.then(|| quantization.step(name)))?
                        }
                    };
                    Entry { is_adapted, adapter_scale, ..entry }
                }
            };
            if !entry.adapter_scale.is_finite() {
                return Err(unusable(name));
            }
            checkpoint.release();
            tensors.insert(name.clone(), entry);
        }
        if has_copy {
            let embeddings = Entry::clone(&tensors[EMBEDDINGS]);
            tensors.insert(OUTPUT.into(), embeddings);
        }
        let config = self.add(&checkpoint.config)?;
        let tokenizer = self.add(&checkpoint.tokenizer)?;
        let optional =
            checkpoint.optional.iter().map(|(name, it)| Ok((name.clone(), self.add(it)?)));
        Ok(Part { config, tokenizer, optional: optional.collect::<Result<_>>()?, tensors })
    }

    /// Int8 needs the whole matrix at once, for the statistics of its columns. With no `step`, the
    /// values stay f32.
    fn add_whole(
        &mut self,
        HostMatrix { shape, data }: &HostMatrix,
        step: Option<f32>,
    ) -> Result<Entry> {
        let at = match step {
            Some(step) => self.add(QuantizedMatrix::with_step(data, *shape, step).as_bytes())?,
            None => self.add(&Vec::from_iter(data.iter().flat_map(|value| value.to_le_bytes())))?,
        };
        Ok(Entry {
            shape: *shape,
            at,
            is_quantized: step.is_some(),
            blocks: None,
            is_adapted: false,
            adapter_scale: 0.0,
        })
    }

    fn add_blocks(
        &mut self,
        tensor: &dyn StoredTensor,
        format: BlockFormat,
        checkpoint: &Checkpoint,
    ) -> Result<Entry> {
        let shape @ [rows, columns] = tensor.shape();
        let step = WEIGHTS_PER_SLAB.div_ceil(columns).next_multiple_of(BlockMatrix::ROW_STEP);
        let convert = |&first: &usize| {
            let rows = first..rows.min(first + step);
            let values = tensor.values(rows.clone());
            let superblocks = match tensor.block_format() {
                Some(_) => tensor.superblocks(rows),
                None => round_to_blocks(&values, columns, format),
            };
            (BlockMatrix::new(&superblocks, columns, format), dot(&values, &values))
        };
        let start = self.add(&[])?.start;
        let mut squares = 0.0;
        for round in Vec::from_iter((0..rows).step_by(step)).chunks(SLABS_PER_ROUND) {
            for (slab, its_squares) in round.par_iter().map(convert).collect::<Vec<_>>() {
                // A slab's length is a multiple of the alignment, so nothing comes between two.
                self.add(slab.as_bytes())?;
                squares += its_squares;
            }
            checkpoint.release();
        }
        Ok(Entry {
            shape,
            at: start..self.length,
            is_quantized: true,
            blocks: Some(format.name().into()),
            is_adapted: false,
            adapter_scale: adapter_scale_of(squares, shape),
        })
    }
}

/// Whether the embeddings are stored a second time as the output layer, as Qwen3's are.
fn output_is_a_copy(tensors: &Tensors, checkpoint: &Checkpoint) -> bool {
    let Some((output, embeddings)) = tensors.get(OUTPUT).zip(tensors.get(EMBEDDINGS)) else {
        return false;
    };
    let [rows, columns] = output.shape();
    let step = WEIGHTS_PER_SLAB.div_ceil(columns.max(1));
    let is_same = |first: usize| {
        checkpoint.release();
        let rows = first..rows.min(first + step);
        output.values(rows.clone()) == embeddings.values(rows)
    };
    columns > 0 && output.shape() == embeddings.shape() && (0..rows).step_by(step).all(is_same)
}

/// A pack's low-rank change to a layer.
struct Adapter {
    down: HostMatrix,
    up: HostMatrix,
}

impl Adapter {
    fn find(pack: &Pack, tensor: &str, [outputs, inputs]: [usize; 2]) -> Result<Option<Self>> {
        let Some(layer) = tensor.strip_suffix(".weight") else { return Ok(None) };
        let name = |factor| format!("{}{layer}.{factor}", Pack::ADAPTER_PREFIX);
        let (Some(down), Some(up)) = (pack.find(&name("down"))?, pack.find(&name("up"))?) else {
            return Ok(None);
        };
        let rank = down.shape[0].max(1);
        for (factor, found, width) in [("down", down.shape, inputs), ("up", up.shape, outputs)] {
            if found != [rank, width] {
                return Err(misfit(&name(factor), [rank, width], Some(found)));
            }
        }
        Ok(Some(Self { down, up }))
    }
}

/// The weights with any adapter added, and the [`adapter_scale`] that they had without it.
fn merged(weights: HostMatrix, adapter: Option<Adapter>) -> (HostMatrix, f32) {
    let table = WeightMatrix::Float(Arc::new(weights), Precision::Exact);
    let scale = adapter_scale(&table);
    let mut weights = table.into_values();
    if let Some(Adapter { down, mut up }) = adapter {
        up.data.iter_mut().for_each(|value| *value *= scale);
        merge_adapter(&mut weights.data, &down.data, &up.data, down.shape[0]);
    }
    (weights, scale)
}

fn unusable(name: &str) -> Error {
    Error::Checkpoint(format!("the tensor {name} is empty or holds a value that is not a number"))
}
