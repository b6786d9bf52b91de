//! Pretrained models in the form that loads and runs fastest.
//!
//! A bundle is [`MAGIC`], runs of bytes that each start at a multiple of [`ALIGNMENT`], its
//! [`Contents`] as JSON, and the length of that as a little-endian u64.

mod convert;
mod quantization;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use namebound_kernels::{BlockFormat, BlockMatrix, Precision, QuantizedMatrix};
use serde::{Deserialize, Serialize};

pub use self::quantization::Quantization;
use crate::tensor::WeightMatrix;
use crate::tensor::decode;
use crate::weights::Weights;
use crate::{Error, HostMatrix, Pack, Result};

const MAGIC: &[u8] = b"namebound bundle\n";
/// A cache line.
const ALIGNMENT: usize = 64;

/// A generator and perhaps a sentence encoder, with large matrices [quantized](Quantization) and
/// [most packs'](Pack::adapters_fingerprint) adapters merged in. Its bytes are used where they lie,
/// so a mapped file loads without a copy. Clones share them.
///
/// It is derived from a pack and its checkpoints, and is no substitute for keeping those: a release
/// reads no later [`FORMAT`](Self::FORMAT) than its own. It holds no checksum.
#[derive(Clone)]
pub struct Bundle {
    bytes: Bytes,
    contents: Arc<Contents>,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    format: u32,
    /// The fingerprint of the pack whose adapters are merged in.
    pack: Option<String>,
    generator: Part,
    encoder: Option<Part>,
}

/// One checkpoint.
#[derive(Serialize, Deserialize)]
pub(crate) struct Part {
    pub config: Range<usize>,
    pub tokenizer: Range<usize>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub optional: BTreeMap<String, Range<usize>>,
    pub tensors: BTreeMap<String, Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub shape: [usize; 2],
    at: Range<usize>,
    /// Whether it is rounded, or little-endian f32.
    #[serde(rename = "is_rounded")]
    is_quantized: bool,
    /// The format of a [`BlockMatrix`]. Any other rounded one is a [`QuantizedMatrix`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    blocks: Option<String>,
    pub is_adapted: bool,
    pub adapter_scale: f32,
}

impl Bundle {
    /// The version of the layout and of the rounding. Format 1 is the same without blocks.
    pub const FORMAT: u32 = 2;

    /// Reads what [`as_bytes`](Self::as_bytes) gave. It takes a `Vec<u8>`, or a mapped file through
    /// `Bytes::from_owner`.
    pub fn from_bytes(bytes: impl Into<Bytes>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let bytes: Bytes = bytes.into();
        let json = bytes.strip_prefix(MAGIC).and_then(|rest| {
            let (rest, length) = rest.split_last_chunk()?;
            rest.get(rest.len().checked_sub(u64::from_le_bytes(*length).try_into().ok()?)?..)
        });
        let json = json.ok_or_else(|| unusable("it is cut short or is no bundle"))?;
        let unreadable = |error| unusable(format!("its contents are unreadable ({error})"));
        let Version { format } = serde_json::from_slice(json).map_err(unreadable)?;
        if !(1..=Self::FORMAT).contains(&format) {
            let ours = Self::FORMAT;
            return Err(unusable(format!(
                "it has format {format}, and this release reads up to {ours}"
            )));
        }
        let contents: Contents = serde_json::from_slice(json).map_err(unreadable)?;
        let mut files = contents.encoder.iter().chain([&contents.generator]).flat_map(|part| {
            let files = part.optional.values().chain([&part.config, &part.tokenizer]);
            part.tensors.values().map(|entry| &entry.at).chain(files)
        });
        if files.any(|at| bytes.get(at.clone()).is_none()) {
            return Err(unusable("its contents lie outside it"));
        }
        drop(files);
        Ok(Self { bytes, contents: Arc::new(contents) })
    }

    /// The file's contents. The same pack and checkpoints give the same bytes on one machine.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// How many of those bytes are its generator's weights.
    pub fn weight_bytes(&self) -> usize {
        // Two names may stand for one run.
        let runs = self.contents.generator.tensors.values().map(|it| (it.at.start, it.at.len()));
        BTreeMap::from_iter(runs).values().sum()
    }

    /// Whether its generator has matrices in blocks of a few bits. A GPU keeps those packed, while
    /// it expands int8 to f32.
    pub fn has_blocks(&self) -> bool {
        self.contents.generator.tensors.values().any(|entry| entry.blocks.is_some())
    }

    /// The generator's weights and the encoder's, if it was made with this pack.
    pub(crate) fn weights(
        &self,
        pack: Option<&Pack>,
    ) -> Result<(Weights<'_>, Option<Weights<'_>>)> {
        if self.contents.pack.as_deref() != pack.and_then(Pack::adapters_fingerprint) {
            return Err(unusable("it was made for another pack, or for none"));
        }
        let weights = |part| Weights::bundled(self, part);
        Ok((weights(&self.contents.generator), self.contents.encoder.as_ref().map(weights)))
    }

    pub(crate) fn slice(&self, at: &Range<usize>) -> &[u8] {
        &self.bytes[at.clone()]
    }

    pub(crate) fn table(&self, entry: &Entry) -> Result<WeightMatrix> {
        let bytes = self.bytes.slice(entry.at.clone());
        let shape = entry.shape;
        let table = if let Some(name) = &entry.blocks {
            let format = BlockFormat::ALL.into_iter().find(|format| format.name() == name);
            let format =
                format.ok_or_else(|| unusable(format!("it has blocks of type {name:?}")))?;
            BlockMatrix::from_bytes(bytes, shape, format).map(WeightMatrix::Blocks)
        } else if entry.is_quantized {
            QuantizedMatrix::from_bytes(bytes, shape).map(WeightMatrix::Quantized)
        } else {
            let data = decode(&bytes, f32::from_le_bytes);
            (shape[0].checked_mul(shape[1]) == Some(data.len())).then(|| {
                WeightMatrix::Float(Arc::new(HostMatrix { shape, data }), Precision::Exact)
            })
        };
        table.ok_or_else(|| unusable("a tensor does not fill its shape"))
    }
}

impl std::fmt::Debug for Bundle {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Bundle({} bytes)", self.bytes.len())
    }
}

fn unusable(cause: impl Into<String>) -> Error {
    Error::Bundle(cause.into())
}
