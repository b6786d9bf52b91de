//! The file that training produces: a manifest and trained weights.
//!
//! A pack is one safetensors file. Its metadata has a single entry, `namebound`, with the format
//! version, the manifest and a SHA-256 over the manifest and all tensors. A large matrix is stored
//! as int8 beside a tensor `NAME.scale` of one f32 factor for each row. The tensor `examples`
//! is one row of bytes, which are an [`ExampleIndex`].

mod architecture;
mod manifest;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use namebound_entity::Reader;
use namebound_kernels::QuantizedMatrix;
use namebound_search::{Calibration, ExampleIndex};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub use self::architecture::{
    Architecture, Conditioning, EntityText, Linking, PublishedArchitecture, TextArchitecture,
};
pub use self::manifest::{BaseModel, DataCredit, Decoding, Labels, Manifest};
use crate::tensor::decode;
use crate::{Error, HostMatrix, Result};

const METADATA_KEY: &str = "namebound";
const EXAMPLES: &str = "examples";
const SCALE_SUFFIX: &str = ".scale";
/// Smaller matrices stay f32: they weigh little, and include the gains and biases.
pub(crate) const QUANTIZE_FROM: usize = 8192;

/// What one base model needs to write one language: any adapters, retriever and examples, and
/// its calibration.
#[derive(Clone, Debug)]
pub struct Pack {
    manifest: Manifest,
    /// Shared, since a clone of a pack goes with each model that is made of it.
    tensors: Arc<BTreeMap<String, Stored>>,
    fingerprint: String,
}

#[derive(Clone, Debug)]
struct Stored {
    dtype: Dtype,
    shape: [usize; 2],
    bytes: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    #[serde(default)]
    sha256: String,
    /// JSON kept as text, so that the digest covers the very bytes that were written.
    #[serde(default)]
    manifest: String,
}

impl Pack {
    /// How the names of the base model's adapters start, among its matrices.
    pub const ADAPTER_PREFIX: &str = "adapter.";

    /// The latest format version. This release reads it and all earlier ones, and writes the
    /// earliest that can hold a pack. Format 2 adds frozen generators, examples, thresholds, five
    /// bits, stock prompts, histories and comments.
    pub const FORMAT: u32 = 2;

    /// Rounds trained values to their stored precision.
    pub fn new(manifest: Manifest, values: &BTreeMap<String, HostMatrix>) -> Self {
        let mut tensors = BTreeMap::new();
        for (name, values) in values {
            if values.data.len() < QUANTIZE_FROM {
                tensors.insert(name.clone(), Stored::exact(&values.data, values.shape));
            } else {
                let (quantized, scales) = Stored::quantized(values);
                tensors.insert(name.clone(), quantized);
                tensors.insert(format!("{name}{SCALE_SUFFIX}"), scales);
            }
        }
        let fingerprint = digest(&to_json(&manifest), &tensors);
        Self { manifest, tensors: Arc::new(tensors), fingerprint }
    }

    /// The pack with these examples in place of any others, and with their credits.
    pub fn with_examples(mut self, examples: &ExampleIndex, credits: Vec<DataCredit>) -> Self {
        let bytes = examples.to_bytes();
        let stored = Stored { dtype: Dtype::U8, shape: [1, bytes.len()], bytes };
        Arc::make_mut(&mut self.tensors).insert(EXAMPLES.into(), stored);
        self.manifest.data.retain(|set| credits.iter().all(|new| new.name != set.name));
        self.manifest.data.extend(credits);
        self.fingerprint = digest(&to_json(&self.manifest), &self.tensors);
        self
    }

    /// Reads a pack, and refuses one that was cut or changed.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let unreadable = |error| damaged(format!("it is cut short or is no pack ({error})"));
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let header = metadata.metadata().as_ref().and_then(|entries| entries.get(METADATA_KEY));
        let header: Header = parse(header.ok_or_else(|| damaged("it has no manifest"))?)?;
        if header.format > Self::FORMAT {
            return Err(Error::PackFormat { found: header.format, supported: Self::FORMAT });
        }
        let mut tensors = BTreeMap::new();
        for (name, view) in SafeTensors::deserialize(bytes).map_err(unreadable)?.iter() {
            let shape =
                view.shape().try_into().map_err(|_| damaged(format!("{name} is no matrix")))?;
            tensors.insert(
                name.into(),
                Stored { dtype: view.dtype(), shape, bytes: view.data().into() },
            );
        }
        if digest(&header.manifest, &tensors) != header.sha256 {
            return Err(damaged("its contents do not match its checksum"));
        }
        let manifest = parse(&header.manifest)?;
        Ok(Self { manifest, tensors: Arc::new(tensors), fingerprint: header.sha256 })
    }

    /// The file's contents. Equal packs give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let manifest = to_json(&self.manifest);
        let sha256 = digest(&manifest, &self.tensors);
        let header = serde_json::to_string(&Header { format: self.format(), sha256, manifest });
        let metadata =
            HashMap::from([(METADATA_KEY.into(), header.expect("a header is plain data"))]);
        let views = self.tensors.iter().map(|(name, stored)| {
            let view = TensorView::new(stored.dtype, stored.shape.to_vec(), &stored.bytes);
            (name, view.expect("the bytes fill the shape"))
        });
        safetensors::serialize(views, Some(metadata)).expect("the tensors are well formed")
    }

    fn format(&self) -> u32 {
        let has_threshold =
            self.manifest.calibration.as_ref().is_some_and(|it| it.threshold.is_some());
        let architecture = &self.manifest.architecture;
        let reads_more = architecture.history || architecture.reads == EntityText::Comment;
        let is_newer = architecture.has_five_bits() || architecture.reader() == Reader::Stock;
        if has_threshold || is_newer || reads_more { 2 } else { 1 }
    }

    /// What the pack says about itself.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The checksum that it was made or read with. Packs that share one have the same weights.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// Its fingerprint, if its adapters are merged into its [`Bundle`](crate::Bundle). Otherwise
    /// other packs can share that.
    pub fn adapters_fingerprint(&self) -> Option<&str> {
        let architecture = &self.manifest.architecture;
        (!architecture.is_frozen() && !architecture.has_five_bits()).then_some(self.fingerprint())
    }

    /// The examples that it holds, if any.
    pub fn examples(&self) -> Result<Option<ExampleIndex>> {
        let read = |stored: &Stored| {
            ExampleIndex::from_bytes(&stored.bytes)
                .ok_or_else(|| damaged("its examples are unreadable"))
        };
        self.tensors.get(EXAMPLES).map(read).transpose()
    }

    /// The scores in the manifest, which can only be measured once the pack exists.
    pub fn scores_mut(&mut self) -> &mut BTreeMap<String, f64> {
        &mut self.manifest.scores
    }

    /// How it searches, which can be tuned without training again.
    pub fn decoding_mut(&mut self) -> &mut Option<Decoding> {
        &mut self.manifest.decoding
    }

    /// How it ranks and how sure it is, which is fitted to the finished pack's answers.
    pub fn calibration_mut(&mut self) -> &mut Option<Calibration> {
        &mut self.manifest.calibration
    }

    /// The trained values, by name.
    pub fn values(&self) -> Result<BTreeMap<String, HostMatrix>> {
        let names =
            self.tensors.keys().filter(|name| !name.ends_with(SCALE_SUFFIX) && *name != EXAMPLES);
        names.map(|name| Ok((name.clone(), self.restore(name)?))).collect()
    }

    pub(crate) fn find(&self, name: &str) -> Result<Option<HostMatrix>> {
        self.tensors.contains_key(name).then(|| self.restore(name)).transpose()
    }

    /// A matrix that is stored in int8, as it is. `None` for any other, and for a faulty one.
    pub(crate) fn quantized(&self, name: &str, shape: [usize; 2]) -> Option<QuantizedMatrix> {
        let stored = self.tensors.get(name).filter(|stored| stored.shape == shape)?;
        let scales = self.scales(name).filter(|scales| scales.iter().all(|it| it.is_finite()))?;
        (!stored.bytes.is_empty()).then(|| QuantizedMatrix::from_rows(&stored.bytes, &scales))
    }

    fn scales(&self, name: &str) -> Option<Vec<f32>> {
        let Stored { dtype, shape, .. } = &self.tensors[name];
        let scales = self.tensors.get(&format!("{name}{SCALE_SUFFIX}"))?;
        ((*dtype, scales.dtype, scales.shape) == (Dtype::I8, Dtype::F32, [shape[0], 1]))
            .then(|| decode(&scales.bytes, f32::from_le_bytes))
    }

    fn restore(&self, name: &str) -> Result<HostMatrix> {
        let Stored { dtype, shape, bytes } = &self.tensors[name];
        let data = match (dtype, self.scales(name)) {
            (Dtype::F32, _) => decode(bytes, f32::from_le_bytes),
            (_, Some(scales)) => {
                let mut data = Vec::with_capacity(bytes.len());
                for (row, scale) in bytes.chunks(shape[1].max(1)).zip(scales) {
                    data.extend(row.iter().map(|&byte| f32::from(byte as i8) * scale));
                }
                data
            }
            _ => return Err(damaged(format!("{name} is stored in an unknown way"))),
        };
        if !data.iter().fold(true, |all, value| all & value.is_finite()) {
            return Err(damaged(format!("{name} holds a value that is not a number")));
        }
        Ok(HostMatrix { shape: *shape, data })
    }
}

impl Stored {
    fn exact(data: &[f32], shape: [usize; 2]) -> Self {
        let bytes = data.iter().flat_map(|value| value.to_le_bytes()).collect();
        Self { dtype: Dtype::F32, shape, bytes }
    }

    fn quantized(values: &HostMatrix) -> (Self, Self) {
        let mut bytes = Vec::new();
        let mut scales = Vec::new();
        for row in values.data.chunks(values.shape[1]) {
            // The total order ranks NaN highest, so a faulty row keeps a faulty scale.
            let largest = row.iter().map(|value| value.abs()).max_by(f32::total_cmp);
            let scale = largest.unwrap_or(0.0) / 127.0;
            bytes.extend(row.iter().map(|value| (value / scale).round() as i8 as u8));
            scales.push(scale);
        }
        let quantized = Self { dtype: Dtype::I8, shape: values.shape, bytes };
        (quantized, Self::exact(&scales, [values.shape[0], 1]))
    }
}

fn digest(manifest: &str, tensors: &BTreeMap<String, Stored>) -> String {
    let mut hasher = Sha256::new_with_prefix(manifest);
    for (name, Stored { shape: [rows, columns], bytes, .. }) in tensors {
        hasher.update(format!("\n{name} {rows} {columns}\n"));
        hasher.update(bytes);
    }
    hex::encode(hasher.finalize())
}

fn to_json(manifest: &Manifest) -> String {
    serde_json::to_string(manifest).expect("a manifest is plain data")
}

/// The base model needs a matrix that the pack lacks, or has in another shape.
pub(crate) fn misfit(name: &str, needed: [usize; 2], found: Option<[usize; 2]>) -> Error {
    let need = match found {
        Some(found) => format!("{name} to be {needed:?}, and the pack's is {found:?}"),
        None => format!("{name}, which the pack lacks"),
    };
    Error::Checkpoint(format!("it needs {need}; use the base model that the pack was trained on"))
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|error| damaged(format!("its manifest is unreadable ({error})")))
}

fn damaged(cause: impl Into<String>) -> Error {
    Error::DamagedPack(cause.into())
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn sample(rng: &mut StdRng) -> BTreeMap<String, HostMatrix> {
        let mut random = |shape: [usize; 2]| {
            let data = (0..shape[0] * shape[1]).map(|_| rng.random_range(-1.0..1.0)).collect();
            HostMatrix { shape, data }
        };
        let zeros = HostMatrix { shape: [64, 128], data: vec![0.0; 8192] };
        [("gain", random([1, 9])), ("weight", random([64, 128])), ("zeros", zeros)]
            .map(|(name, values)| (name.to_owned(), values))
            .into()
    }

    #[test]
    fn values_come_back_within_half_a_rounding_step() {
        let values = sample(&mut StdRng::seed_from_u64(1));
        let manifest = Manifest { language: "sql".into(), ..Manifest::default() };
        let bytes = Pack::new(manifest.clone(), &values).to_bytes();
        let pack = Pack::from_bytes(&bytes).unwrap();
        assert_eq!(pack.manifest(), &manifest);
        assert_eq!(pack.to_bytes(), bytes);
        let restored = pack.values().unwrap();
        assert_eq!([&restored["gain"], &restored["zeros"]], [&values["gain"], &values["zeros"]]);
        let pairs = restored["weight"].data.iter().zip(&values["weight"].data);
        assert!(pairs.into_iter().all(|(got, want)| (got - want).abs() <= 0.5 / 127.0));
    }

    #[test]
    fn any_cut_or_changed_value_is_refused() {
        let rng = &mut StdRng::seed_from_u64(2);
        let bytes = Pack::new(Manifest::default(), &sample(rng)).to_bytes();
        for _ in 0..200 {
            let cut = &bytes[..rng.random_range(0..bytes.len())];
            assert!(matches!(Pack::from_bytes(cut), Err(Error::DamagedPack(_))));
            let mut changed = bytes.clone();
            changed[rng.random_range(0..bytes.len())] ^= 0x80;
            assert!(matches!(Pack::from_bytes(&changed), Err(Error::DamagedPack(_))));
        }
    }

    #[test]
    fn a_later_format_is_refused_by_number() {
        let metadata = HashMap::from([(METADATA_KEY.to_owned(), r#"{"format":7}"#.to_owned())]);
        let view = TensorView::new(Dtype::U8, vec![1], &[0]).unwrap();
        let bytes = safetensors::serialize([("new", view)], Some(metadata)).unwrap();
        let error = Pack::from_bytes(&bytes).unwrap_err();
        assert!(matches!(error, Error::PackFormat { found: 7, supported: 2 }));
    }

    #[test]
    fn a_weight_that_is_not_a_number_is_refused() {
        let mut values = sample(&mut StdRng::seed_from_u64(3));
        values.get_mut("weight").unwrap().data[5] = f32::NAN;
        let error = Pack::new(Manifest::default(), &values).values().unwrap_err();
        assert!(error.to_string().contains("weight holds a value that is not a number"));
    }
}
