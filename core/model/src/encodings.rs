//! What a frozen encoder made of entities' texts, kept so that it reads each text once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use burn::tensor::Tensor;
use sha2::{Digest, Sha256};

use crate::{Result, Values};

/// The start of a text's SHA-256.
pub(crate) type Key = [u8; 16];

pub(crate) fn key(text: &[u8]) -> Key {
    let digest = Sha256::digest(text);
    std::array::from_fn(|at| digest[at])
}

/// The vectors of texts under one model, which an application may store between runs.
///
/// They are filed by their text, so they stay right however the catalog changes. They do not say
/// which weights made them: store them under a name that does. Clones share the contents.
#[derive(Clone, Default)]
pub struct Encodings(Arc<Mutex<Store>>);

#[derive(Default)]
struct Store {
    known: HashMap<Key, Arc<[f32]>>,
    /// Those that [`Encodings::take_new`] has yet to give.
    new: Vec<Key>,
    /// Rows that are still on their device, since indexing cannot wait for a read.
    unread: Vec<(Vec<Key>, Tensor<2>)>,
}

impl Encodings {
    /// How many texts have a vector.
    pub fn len(&self) -> usize {
        self.store().known.len()
    }

    /// Whether no text has a vector.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The vectors that were computed since the last call, as bytes for [`restore`](Self::restore).
    pub async fn take_new(&self) -> Result<Vec<u8>> {
        self.settle().await?;
        let mut store = self.store();
        let mut bytes = Vec::new();
        for key in std::mem::take(&mut store.new) {
            let vector = &store.known[&key];
            bytes.extend(key.into_iter().chain((vector.len() as u32).to_le_bytes()));
            bytes.extend(vector.iter().flat_map(|value| value.to_le_bytes()));
        }
        Ok(bytes)
    }

    /// Adds what [`take_new`](Self::take_new) gave, up to any vector that is cut short. The bytes
    /// have no checksum of their own.
    pub fn restore(&self, mut bytes: &[u8]) {
        let mut store = self.store();
        while let Some((key, rest)) = bytes.split_first_chunk()
            && let Some((width, rest)) = rest.split_first_chunk()
            && let Some(length) = (u32::from_le_bytes(*width) as usize).checked_mul(4)
            && let Some((numbers, rest)) = rest.split_at_checked(length)
        {
            store.known.insert(*key, crate::weights::decode(numbers, f32::from_le_bytes).into());
            bytes = rest;
        }
    }

    pub(crate) fn get(&self, key: &Key, width: usize) -> Option<Arc<[f32]>> {
        self.store().known.get(key).filter(|vector| vector.len() == width).cloned()
    }

    pub(crate) fn insert(&self, key: Key, vector: Arc<[f32]>) {
        if vector.iter().all(|value| value.is_finite()) {
            let mut store = self.store();
            if store.known.insert(key, vector).is_none() {
                store.new.push(key);
            }
        }
    }

    /// Adds a row for each key, which [`get`](Self::get) finds after [`settle`](Self::settle).
    pub(crate) fn insert_later(&self, keys: Vec<Key>, rows: Tensor<2>) {
        self.store().unread.push((keys, rows));
    }

    pub(crate) async fn settle(&self) -> Result<()> {
        let unread = std::mem::take(&mut self.store().unread);
        for (keys, rows) in unread {
            let rows = Values::read(rows).await?;
            keys.into_iter()
                .enumerate()
                .for_each(|(at, key)| self.insert(key, rows.row(at).into()));
        }
        Ok(())
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl std::fmt::Debug for Encodings {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Encodings({} texts)", self.len())
    }
}
