//! The start of a file: its metadata, and where each tensor lies.

use std::collections::BTreeMap;

use super::value::{Array, FromValue, Reader, Value};
use super::{MAGIC, damaged, quoted, unsupported};
use crate::{Error, Result};

/// A vocabulary of 262,000 pieces takes 16 MB.
const MAX_HEADER_BYTES: usize = 64 << 20;
/// Of keys, and of tensors.
const MAX_ENTRIES: usize = 1 << 14;
const MAX_ARRAY_LENGTH: usize = 1 << 20;
const MAX_DIMENSIONS: u32 = 4;
const DEFAULT_ALIGNMENT: usize = 32;

pub(super) struct Header<'a> {
    metadata: BTreeMap<&'a str, Value<'a>>,
    pub tensors: BTreeMap<&'a str, TensorInfo>,
    /// The rest of the file, from which offsets count.
    pub data: &'a [u8],
    pub alignment: usize,
}

pub(super) struct TensorInfo {
    /// The innermost first, so a matrix is `[columns, rows]`.
    pub dimensions: Vec<usize>,
    pub type_id: u32,
    pub offset: usize,
}

impl<'a> Header<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let start = &file[..file.len().min(MAX_HEADER_BYTES)];
        let Some(rest) = start.strip_prefix(MAGIC) else {
            return Err(Error::Checkpoint("it is no GGUF file, which starts with \"GGUF\"".into()));
        };
        let reader = &mut Reader { rest };
        match reader.u32()? {
            2 | 3 => {}
            version if matches!(version.swap_bytes(), 2 | 3) => {
                return Err(unsupported("it is big-endian"));
            }
            version => return Err(unsupported(format!("its version is {version}, not 2 or 3"))),
        }
        let tensor_count = reader.size()?;
        let key_count = reader.size()?;
        let metadata = read_entries(reader, key_count, |reader| {
            let kind = reader.u32()?;
            reader.value(kind)
        })?;
        let tensors = read_entries(reader, tensor_count, TensorInfo::read)?;
        let header = Self { metadata, tensors, data: &[], alignment: DEFAULT_ALIGNMENT };
        let alignment = header.get("general.alignment")?.unwrap_or(DEFAULT_ALIGNMENT);
        if !alignment.is_power_of_two() {
            return Err(damaged("general.alignment is no power of two"));
        }
        let end = (start.len() - reader.rest.len()).next_multiple_of(alignment);
        Ok(Self { data: file.get(end..).unwrap_or_default(), alignment, ..header })
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.metadata.keys().copied()
    }

    pub fn get<T: FromValue<'a>>(&self, key: &str) -> Result<Option<T>> {
        self.metadata.get(key).map(|value| convert(key, value.clone())).transpose()
    }

    pub fn require<T: FromValue<'a>>(&self, key: &str) -> Result<T> {
        self.get(key)?.ok_or_else(|| damaged(format!("{key} is missing")))
    }

    /// An array's elements. There are none if the key is absent.
    pub fn list<T: FromValue<'a>>(&self, key: &str) -> Result<Vec<T>> {
        match self.get::<Array>(key)? {
            None => Ok(Vec::new()),
            Some(array) if array.length > MAX_ARRAY_LENGTH => {
                Err(unsupported(format!("{key} has more than {MAX_ARRAY_LENGTH} elements")))
            }
            Some(array) => array.elements().map(|value| convert(key, value?)).collect(),
        }
    }
}

impl TensorInfo {
    fn read(reader: &mut Reader) -> Result<Self> {
        let rank = reader.u32()?;
        if rank > MAX_DIMENSIONS {
            return Err(damaged(format!("a tensor has {rank} dimensions")));
        }
        let dimensions = (0..rank).map(|_| reader.size()).collect::<Result<_>>()?;
        Ok(Self { dimensions, type_id: reader.u32()?, offset: reader.size()? })
    }
}

fn read_entries<'a, T>(
    reader: &mut Reader<'a>,
    count: usize,
    read: impl Fn(&mut Reader<'a>) -> Result<T>,
) -> Result<BTreeMap<&'a str, T>> {
    if count > MAX_ENTRIES {
        return Err(damaged(format!("it claims {count} keys or tensors")));
    }
    let mut entries = BTreeMap::new();
    for _ in 0..count {
        let name = convert("a name", Value::String(reader.string()?))?;
        if entries.insert(name, read(reader)?).is_some() {
            return Err(damaged(format!("it has {} twice", quoted(name))));
        }
    }
    Ok(entries)
}

fn convert<'a, T: FromValue<'a>>(key: &str, value: Value<'a>) -> Result<T> {
    T::from_value(value).ok_or_else(|| damaged(format!("{key} does not hold {}", T::WANTED)))
}
